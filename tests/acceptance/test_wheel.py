"""The wheel, unpacked away from the checkout. Its dependencies are those of the tests."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution

import pytest

from tests.support.shared import ROOT

PACKAGES = (ROOT / "bot" / "greenroom", ROOT / "agents" / "greenroom_agents")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


@pytest.fixture
def installed(unpacked, tmp_path):
    [script] = PathDistribution(next(unpacked.glob("*.dist-info"))).entry_points.select(name="greenroom")
    start = f"from {script.module} import {script.attr} as main; main()"
    libraries = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    places = os.pathsep.join([str(unpacked), *libraries])

    def run(*arguments):
        # -S leaves out the .pth file that points at the checkout.
        done = subprocess.run(
            [sys.executable, "-S", "-c", start, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": places, "TMPDIR": str(tmp_path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_wheel_holds_every_module_and_data_file(unpacked):
    sources = {
        path.relative_to(package.parent)
        for package in PACKAGES
        for path in package.rglob("*.*")
        if "__pycache__" not in path.parts and not path.name.startswith(".")
    }

    assert {path.suffix for path in sources} > {".py", ".md", ".json", ".txt"}
    assert {path for path in sources if not (unpacked / path).is_file()} == set()


def test_init_sets_up_a_show_that_the_other_commands_accept(installed, tmp_path):
    installed("init", "--yes")

    assert (tmp_path / "preferences.md").exists()
    assert "shadow" in installed("mode")


def test_the_demo_judges_its_inbox_even_on_a_disk_that_is_wiped(installed, monkeypatch):
    monkeypatch.setenv("DYNO", "run.1")

    assert "declined" in installed("demo").partition("Summary")[2]

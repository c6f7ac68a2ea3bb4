"""How the suite is run: in what order, with what record of failures, and its quick tier."""

import gc
import socket
import subprocess
from datetime import UTC, datetime

import pytest

from greenroom_agents.embeddings import LocalEmbedder

# Their tests take long and mostly wait, so others should run beside them.
_FIRST = ("faults", "acceptance")


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="skip each test that starts a server or a process, or runs a model",
    )


def pytest_configure(config):
    if not _is_worker(config):
        config.pluginmanager.register(_FailureLog(config))


def pytest_collection_modifyitems(config, items):
    """Workers take a file at a time, and end together if the short files come last."""
    if _is_worker(config):
        items.sort(key=lambda item: (_rank(item.path.parent.name), -item.path.stat().st_size, item.path))


def pytest_collection_finish():
    # Nothing that was imported will become garbage, and searching it again and again is slow.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def quick_tier(request, shared_start_up):
    """A test is left out by what it does, so there is no list or mark to keep up."""

    def leave_out(*_, **__):
        pytest.skip("not in the quick tier")

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr(socket.socket, "listen", leave_out)
            patch.setattr(subprocess.Popen, "__init__", leave_out)
            patch.setattr(LocalEmbedder, "embed", leave_out)
            patch.setattr("onnxruntime.InferenceSession", leave_out)
        yield


class _FailureLog:
    """Names a failure at once and adds it to a file, since a run may be cut off or its output lost."""

    def __init__(self, config):
        self._config = config

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self._config.get_terminal_writer().line(f"\nFAILED {report.nodeid}")
            with (self._config.rootpath / "test-failures.log").open("a", errors="replace") as log:
                log.write(f"{datetime.now(UTC):%F %T} FAILED {report.nodeid}\n{report.longreprtext}\n\n")


def _is_worker(config):
    return hasattr(config, "workerinput")


def _rank(folder):
    return _FIRST.index(folder) if folder in _FIRST else len(_FIRST)

"""Names may be added freely. One that a release had must go on working."""

import pytest

from tests.frozen.freeze import RELEASES
from tests.frozen.interface import interface


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def test_every_name_of_a_release_is_still_offered(release, tmp_path):
    released = set((release / "interface.txt").read_text().splitlines())

    assert sorted(released - interface(release, tmp_path)) == []

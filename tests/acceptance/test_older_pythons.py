import re

from tests.support.shared import ROOT

POSSESSIVE_GROUP = re.compile(r"\)(?:[*+?]|\{[\w,{}]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches `(?:a)*+` wrongly. Write `(?>(?:a)*)`."""
    found = [
        f"{path.name}: {line.strip()}"
        for root in ("bot", "agents")
        for path in (ROOT / root).rglob("*.py")
        for line in path.read_text(encoding="utf-8").splitlines()
        if POSSESSIVE_GROUP.search(line)
    ]

    assert found == []

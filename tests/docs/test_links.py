"""Whatever the manual points at is there."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import DOCS, PAGES, ROOT, anchors_of, links_of


def leads_somewhere(page, link):
    parts = urlsplit(link)
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    return target.exists() and (not parts.fragment or unquote(parts.fragment) in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    relative = [link for link in links_of(page) if not urlsplit(link).scheme]

    assert [link for link in relative if not leads_somewhere(page, link)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / urlsplit(link).path for link in links_of(ROOT / "README.md")}

    missing = [page.name for page in DOCS.glob("*.md") if page not in linked]

    assert not missing, f"Add to the table under Manual in README.md: {missing}"


def test_every_page_that_the_code_names_exists():
    sources = [path for folder in ("bot", "agents") for path in (ROOT / folder).rglob("*.py")]

    named = {name for path in sources for name in re.findall(r"docs/([\w-]+\.md)", path.read_text("utf-8"))}

    assert named and named <= {page.name for page in PAGES}

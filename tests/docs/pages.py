"""The manual, read as a Markdown renderer reads it."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def rows_under(page, heading):
    """The rows of every table whose first column has that heading. A cell is the list of its code spans."""
    rows, is_wanted, tokens = [], False, tokens_of(page)
    for at, token in enumerate(tokens):
        if token.type == "table_open":
            first = next(each for each in tokens[at:] if each.type == "inline")
            is_wanted = first.content == heading
        elif is_wanted and token.type == "td_open":
            if tokens[at - 1].type == "tr_open":
                rows.append([])
            rows[-1].append([each.content for each in tokens[at + 1].children if each.type == "code_inline"])
    return rows


def links_of(page):
    for token in tokens_of(page):
        for part in (token, *(token.children or ())):
            if part.type in ("link_open", "image"):
                yield part.attrs.get("href") or part.attrs["src"]
            elif part.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:src|href)="([^"]+)"', part.content)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    headings = (
        "".join(part.content for part in tokens[at + 1].children)
        for at, token in enumerate(tokens)
        if token.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

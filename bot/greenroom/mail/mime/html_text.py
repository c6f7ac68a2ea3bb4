"""Renders HTML mail as the text that its reader would see, with link targets and quoting kept."""

import re

from inscriptis.html_engine import Inscriptis  # type: ignore[import-untyped, unused-ignore]
from lxml.etree import ParserError  # type: ignore[import-untyped, unused-ignore]
from lxml.html import HtmlElement, HTMLParser, document_fromstring  # type: ignore[import-untyped, unused-ignore]

from greenroom.base.saved_text import clean_text
from greenroom.mail.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_CHARS, MAX_HTML_TAGS
from greenroom.mail.mime.hidden_html import drop_hidden_text

# Private-use characters carry the extent of a quotation through the renderer.
_QUOTE_OPENS, _QUOTE_CLOSES = "\ue000", "\ue001"
# The renderer decodes entities a second time, which would turn a link's "&region=" into "®ion=".
_AMPERSAND = "\ue002"
_EMBEDDED_DATA = re.compile(r"base64,[A-Za-z0-9+/=\s]{200,}+")
# Browsers show what follows these, and the parser would drop it.
_EARLY_END = re.compile(r"</(?:body|html)\s*+>", re.IGNORECASE)
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?"""
_TAG = re.compile(rf"<[a-zA-Z][^\s/>]*+(?:{_ATTRIBUTE}){{0,{MAX_HTML_ATTRIBUTES}}}(?P<excess>{_ATTRIBUTE})?")
_MAX_DEPTH = 200


def html_to_text(html: str) -> str:
    html = clean_text(_EMBEDDED_DATA.sub("", html)[:MAX_HTML_CHARS])
    html = _EARLY_END.sub("", html.replace(_QUOTE_OPENS, "").replace(_QUOTE_CLOSES, ""))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = document_fromstring(_within_limits(html).encode(), parser=parser)
    except ParserError:
        return ""
    _flatten_depths(root)
    drop_hidden_text(root)
    for row in root.iter("tr"):
        _label_first_cell(row)
    for element in list(root.iter()):
        _simplify(element)
    _shield_ampersands(root)
    return _mark_quotations(clean_text(Inscriptis(root).get_text()).replace(_AMPERSAND, "&"))


def _within_limits(html: str) -> str:
    """Parsing takes quadratic time in a tag's attributes, and rendering in the number of tags."""
    for number, tag in enumerate(_TAG.finditer(html), 1):
        if number > MAX_HTML_TAGS or tag["excess"]:
            return html[: tag.start()]
    return html


def _flatten_depths(root: HtmlElement) -> None:
    """Unclosed tags nest without end, and the renderer recurses."""
    level = [root]
    for _ in range(_MAX_DEPTH):
        level = [child for element in level for child in element]
    for element in level:
        text = clean_text(" ".join(element.itertext()))
        del element[:]
        element.text = text


def _label_first_cell(row: HtmlElement) -> None:
    """A form's table row reads as `Email: jo@example.org`."""
    if len(row) == 2 and len(row[0]) <= 1 and row[0].find(".//table") is None:
        label = " ".join(clean_text(row[0].text_content()).split())
        if 0 < len(label) <= 40 and label[-1].isalpha():
            del row[0][:]
            row[0].text = f"{label}:"


def _simplify(element: HtmlElement) -> None:
    """Mail uses tables and margins for layout, which as text would scatter sentences across columns."""
    tag, style = element.tag, element.get("style", "")
    if tag == "a":
        _show_link_target(element)
    elif tag == "blockquote" and (element.get("type") == "cite" or "quote" in element.get("class", "")):
        element.text = _QUOTE_OPENS + clean_text(element.text or "")
        _append(element, _QUOTE_CLOSES)
    elif tag in ("td", "th"):
        element.tag = "span"
        _append(element, " ")
    elif tag in ("table", "tbody", "thead", "tfoot", "tr"):
        element.tag = "div"
    elif tag == "p" and "MsoNormal" in element.get("class", ""):
        element.tag = "div"  # Outlook writes each line as a paragraph without margins.
    if tag in ("div", "p", "td") and re.search(r"white-space:\s*pre", style):
        element.tag = "pre"
    element.attrib.clear()


def _show_link_target(link: HtmlElement) -> None:
    target = "".join(clean_text(link.get("href", "")).split())
    label = link.text_content().strip()
    if target.lower().startswith("mailto:"):
        target = target[7:].partition("?")[0]
    elif not target.lower().startswith(("http://", "https://")):
        return
    if target and target.rstrip("/") not in label:
        _append(link, f" <{target}>")


def _append(element: HtmlElement, text: str) -> None:
    if len(element):
        element[-1].tail = clean_text(element[-1].tail or "") + text
    else:
        element.text = clean_text(element.text or "") + text


def _shield_ampersands(root: HtmlElement) -> None:
    for element in root.iter():
        for place in ("text", "tail"):
            if "&" in (text := getattr(element, place) or ""):
                setattr(element, place, clean_text(text).replace("&", _AMPERSAND))


def _mark_quotations(text: str) -> str:
    lines, depth = [], 0
    for line in text.split("\n"):
        depth += line.count(_QUOTE_OPENS)
        words = " ".join(line.replace(_QUOTE_OPENS, "").replace(_QUOTE_CLOSES, "").split())
        lines.append("> " * min(depth, 10) + words)
        depth = max(0, depth - line.count(_QUOTE_CLOSES))
    return "\n".join(lines)

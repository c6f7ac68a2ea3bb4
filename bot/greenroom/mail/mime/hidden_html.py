"""Removes text that a person would not see: preview lines, and words meant only for a screening model."""

import re
from dataclasses import dataclass

from lxml.html import HtmlElement  # type: ignore[import-untyped, unused-ignore]

_NEVER_SHOWN = {"title", "script", "style", "template", "xml"}
_WHITE = {"#fff", "#ffffff", "white", "rgb(255,255,255)"}
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,9})([a-z%]*)")

_Style = dict[str, str]


@dataclass(frozen=True)
class _Ink:
    """What a child inherits and may override: templates set `font-size: 0` on wrappers of visible text."""

    tiny: bool = False
    invisible: bool = False
    colour: str = "black"
    background: str = "white"

    @property
    def shows(self) -> bool:
        return not (self.tiny or self.invisible or self.colour in ("transparent", self.background))

    def under(self, style: _Style) -> "_Ink":
        background = style.get("background-image") or style.get("background-color") or style.get("background")
        return _Ink(
            tiny=_is_tiny(style["font-size"]) if "font-size" in style else self.tiny,
            invisible=style["visibility"] != "visible" if "visibility" in style else self.invisible,
            colour=_colour(style.get("color")) or self.colour,
            background=self.background if background in (None, "transparent") else _colour(background),
        )


def drop_hidden_text(root: HtmlElement) -> None:
    rules, has_other_backgrounds = _simple_rules("".join(sheet.text or "" for sheet in root.iter("style")))
    pending = [(root, _Ink(background="unknown" if has_other_backgrounds else "white"))]
    while pending:
        element, inherited = pending.pop()
        style = _style_of(element, rules)
        if element.tag in _NEVER_SHOWN or "hidden" in element.attrib or _is_removed(style):
            element.clear(keep_tail=True)
            continue
        ink = inherited.under(style)
        if not ink.shows:
            element.text = None
            for child in element:
                child.tail = None
        pending += [(child, ink) for child in element]


def _simple_rules(sheet: str) -> tuple[dict[str, _Style], bool]:
    """Rules by selector, leaving out those inside @media; and whether any rule paints a background."""
    rules: dict[str, _Style] = {}
    depth = 0
    for block in sheet.split("}"):
        *selectors, declarations = block.split("{")
        if depth == 0 and len(selectors) == 1:
            style = _declarations(declarations[:1000])
            for selector in selectors[0].rpartition("*/")[2].split(",")[:50]:
                rules.setdefault(selector.strip(), {}).update(style)
        depth = max(0, depth + len(selectors) - 1)
    return rules, "background" in sheet


def _style_of(element: HtmlElement, rules: dict[str, _Style]) -> _Style:
    attributes = {"bgcolor": "background-color", "background": "background-image", "color": "color"}
    style = {name: element.get(old).lower() for old, name in attributes.items() if element.get(old)}
    if rules:
        selectors = [f".{name}" for name in element.get("class", "").split()[:20]] + [f"#{element.get('id')}"]
        for selector in selectors:
            style |= rules.get(selector, {}) | rules.get(f"{element.tag}{selector}", {})
    return style | _declarations(element.get("style", ""))


def _declarations(text: str) -> _Style:
    pairs = (each.partition(":") for each in "".join(text.lower().split()).split(";"))
    return {name: value.removesuffix("!important") for name, _, value in pairs if value}


def _is_removed(style: _Style) -> bool:
    def at_most(limit: float, *names: str) -> bool:
        lengths = (_LENGTH.match(style.get(name, "")) for name in names)
        return any(length and float(length[1]) <= limit for length in lengths)

    return (
        style.get("display") == "none"
        or at_most(0.05, "opacity")
        or at_most(-999, "left", "top", "text-indent", "margin-left")
        or (style.get("overflow") == "hidden" and at_most(0, "height", "max-height", "width", "max-width"))
    )


def _is_tiny(size: str) -> bool:
    length = _LENGTH.match(size)
    smallest = {"em": 0.15, "rem": 0.15, "%": 15}.get(length[2], 2) if length else 0
    return length is not None and float(length[1]) <= smallest


def _colour(value: str | None) -> str:
    return "white" if value in _WHITE else value or ""

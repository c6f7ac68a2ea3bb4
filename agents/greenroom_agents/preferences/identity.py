"""The show's and the host's names, where the file states them. The host's may sign mail, so no guessing."""

import re
from collections.abc import Sequence

from greenroom_agents.preferences.blocks import Block

_WORD = r"\b[A-ZÀ-ÖØ-ÞĀ-Ž][\w'’-]{0,40}\w"
_TITLE = rf"({_WORD}(?: (?:(?:&|and|of|the|in|on) ){{0,3}}{_WORD}){{0,8}})"
_PERSON = (
    rf"((?:(?:Dr|Prof)\.? )?{_WORD}(?: (?:(?:van|von|de|der|da|di|del|al|bin|la|[A-Z]\.) )*{_WORD}){{0,3}})"
)
_HOST = [
    re.compile(pattern, re.M)
    for pattern in (
        rf"(?:^|[.|·,(] ?)(?i:(?:your )?(?:hosts?|presenter)(?: name)?)\s*(?::|\s[-–—]| is)\s*\"?{_PERSON}",
        rf"(?i:\b(?:hosted|presented) by):? {_PERSON}",
        rf"{_PERSON}(?:,| \()\s?(?:your |the )?(?:host|presenter)\b",
        rf"(?:I'm|I am|[Mm]y name is) {_PERSON},? (?:(?:and I |who )(?:host|present|make|run)|.{{0,50}}my podcast)",
        rf"[Mm]y name is {_PERSON}",
    )
]
_SHOW = [
    re.compile(pattern, re.M)
    for pattern in (
        r"^(?i:(?:show|podcast)(?: name| title)?|title)\s*:\s*\"?([^\n.|\"]{2,60})\"?\s*(?:$|[.|])",
        rf"\b(?:I host|I present|host of) \"?{_TITLE}",
        rf"^\"?{_TITLE}\"? is an? [\w ,-]{{0,40}}(?:podcast|show)\b",
        rf"({_WORD}(?: {_WORD}){{0,8}}) is (?:my|our) (?:podcast|show)\b",
    )
]
_DOCUMENT_WORDS = re.compile(
    r"\b(preferences?|guests?|guidelines|booking|notes|criteria|brief|policy|pitch\w*|topics?|wanted|about|"
    r"audience|what|who|I|we|my|our|yes|no|not|interests?|overview|readme|memo\w*|faq|avoid|want|unwanted|likes)\b",
    re.I,
)
_NOT_A_NAME = re.compile(r"\b(The|Our|Your|This|Me|Name|TBD|TBA|Team|Staff|Media|Network|Radio|Studios?)\b")


def host_name(blocks: Sequence[Block]) -> str:
    text = _as_lines(blocks)
    names = (found[1] for pattern in _HOST for found in pattern.finditer(text))
    return next((name for name in names if not _NOT_A_NAME.search(name)), "")


def show_name(blocks: Sequence[Block]) -> str:
    text = _as_lines(blocks)
    stated, *implied = (found[1].strip() if (found := pattern.search(text)) else "" for pattern in _SHOW)
    return stated or _from_title(blocks) or next((n for n in implied if n not in ("", "This", "It")), "")


def _from_title(blocks: Sequence[Block]) -> str:
    if not blocks or blocks[0].kind != "label" or blocks[0].text.endswith(":"):
        return ""
    has_peers = any(b.kind == "label" and b.depth == blocks[0].depth for b in blocks[1:])
    if has_peers and any(b.kind == "item" and not host_name([b]) for b in blocks[1:2]):
        return ""  # It heads a list, not the file.
    title = re.sub(r"(?i)\s+(?:guest |booking )*(?:preferences|guidelines|criteria)$", "", blocks[0].text)
    parts = (
        re.sub(r"^\W+|[^\w!?]+$", "", part) for part in re.split(r":|\s[-–—|]\s|\(|\)| for (?=[A-Z])", title)
    )
    names = (part for part in parts if 0 < len(part.split()) <= 6 and not _DOCUMENT_WORDS.search(part))
    return next((name for name in names if name.lower() not in ("podcast", "show", "the show")), "")


def _as_lines(blocks: Sequence[Block]) -> str:
    lines = (": ".join(cell for _, cell in block.cells) or block.text for block in blocks)
    return re.sub(r"(?im)^(host|presenter):?\n", r"\1: ", "\n".join(lines))

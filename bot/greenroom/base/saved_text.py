"""Text as editors, spreadsheets and mail clients really save it."""

import json
import re
import unicodedata
from math import inf

_SIGNATURES = (
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "a Word, Excel or zip file"),
    (b"\xd0\xcf\x11\xe0", "a Word, Excel or Outlook file"),
    (b"\x1f\x8b", "a gzip archive"),
)
# With more Latin code pages to choose from, English with a few accents is often taken for another language.
_NARROW = "utf_8 utf_16 cp1252 cp1251 koi8_r cp1253 cp1255 cp1256 cp874 cp932 gb18030 big5 cp949".split()
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Tidying takes up to forty times the text's size in memory.
_LONGEST_HAND_EDITED = 2 * 1024 * 1024
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Terminal colours, controls, surrogates, zero-width padding, direction overrides, and tag characters.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff\U000e0000-\U000e007f]"
)
# Normalising an endless run of combining accents takes quadratic time, so it is done in pieces.
_ACCENTED_RUN = re.compile("[\x00-\x7f]?[^\x00-\x7f]{1,100}")
# Strings come first, so that a comma or a slash inside one is left alone.
_JSON_STRING = r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)*"?)'
_JSON_COMMENT = re.compile(_JSON_STRING + r"|(?://|```)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)")
_JSON_TRAILING_COMMA = re.compile(_JSON_STRING + r"|,(?=\s*+[\]}])")
_NOT_A_GAP = re.compile(r"[^\s\ufeff\x1a]")


def name_non_text(head: bytes) -> str | None:
    """What a file that begins like this is, or None if it is text."""
    for signature, name in _SIGNATURES:
        if head.startswith(signature):
            return name
    sample = narrowed(head[:4096])
    controls = sum(byte < 9 or 14 <= byte < 26 for byte in sample)
    return "a binary file" if controls > max(2, len(sample) // 50) else None


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    is_wide = _is_wide(data)
    found = from_bytes(
        data, cp_isolation=_WIDE if is_wide else _NARROW, threshold=inf, preemptive_behaviour=False
    )
    names = [name for match in found for name in match.could_be_from_charset] or ["utf_8"]
    # The library may rank another encoding above valid UTF-8, which is never valid by chance.
    return "utf_8_sig" if "utf_8" in names[: 1 if is_wide else None] else names[0]


def decoded(data: bytes) -> str:
    return data.decode(encoding_of(data), "replace")


def narrowed(data: bytes) -> bytes:
    """For parsers of bytes, which cannot read UTF-16 or UTF-32."""
    return decoded(data).encode() if _is_wide(data) else data


def _is_wide(data: bytes) -> bool:
    return b"\0" in data[:64]


def clean_text(text: str) -> str:
    """Text that is safe to store, print and encode, and hides nothing from a person reading it."""
    text = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    return (
        text if text.isascii() else _ACCENTED_RUN.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    )


def one_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def plain_key(label: str) -> str:
    """A column or key name without its spelling: `Guest Name`, `guest_name` and `guestName` are one."""
    return "".join(filter(str.isalnum, label.casefold()))


def tidy_json(text: str) -> str:
    """Blanks out the comments, Markdown fences and trailing commas of hand editing. Positions do not move."""
    if len(text) > _LONGEST_HAND_EDITED:
        return text
    for pattern in (_JSON_COMMENT, _JSON_TRAILING_COMMA):
        text = pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    return text


def json_values(text: str) -> list[object]:
    """The values that stand one after another, as `jq` prints them. Raises as `json.loads` does."""
    text = tidy_json(text)
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    while start := _NOT_A_GAP.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        values.append(value)
    return values

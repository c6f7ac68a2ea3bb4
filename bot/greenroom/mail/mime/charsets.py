"""Decodes bytes whose declared charset may be missing, misspelt or wrong."""

import codecs
from contextlib import suppress

from greenroom.base.saved_text import guess_encoding

_ALIASES = {
    "iso-8859-8-i": "iso-8859-8",
    "sjis": "cp932",
    "windows-31j": "cp932",
    "windows-874": "cp874",
    "unicode-1-1-utf-7": "utf-7",
}
# Clients name the standard and then send their vendor's extension of it.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
# Python knows these names, but they are not charsets.
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}


def decode(data: bytes, declared: str | None = None) -> str:
    codec = _find_codec(declared)
    if data.isascii() and b"\x1b$" in data and not codec.startswith("iso2022"):
        codec = "iso2022_jp_ext"
    is_wide = codec.startswith(("utf-16", "utf-32"))
    if is_wide and b"\0" not in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        codec, is_wide = "utf-8", False
    if not data.isascii() and not is_wide:
        # Valid UTF-8 is UTF-8, whatever the label says.
        with suppress(UnicodeError):
            return data.decode("utf-8")
    with suppress(UnicodeError, LookupError):
        return data.decode(codec)
    if codec not in ("utf-8", "ascii"):
        with suppress(UnicodeError, LookupError):
            text = data.decode(codec, "replace")
            if text.count("\ufffd") <= max(1, len(text) // 50):
                return text
    return data.decode(guess_encoding(data), "replace")


def _find_codec(declared: str | None) -> str:
    name = (declared or "").strip(" \"'").lower().partition("*")[0].removeprefix("x-")
    try:
        codec = codecs.lookup(_ALIASES.get(name, name)).name
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if codec in _NOT_CHARSETS else _SUPERSETS.get(codec, codec)

"""Decodes a mail's bytes by its declared charset, which may be missing, misspelt or wrong."""

import codecs
from contextlib import suppress

from greenroom.base.saved_text import decoded

# Clients name the standard and then send their vendor's extension of it, or use a name that Python lacks.
_MEANT = {
    **{"iso8859-1": "cp1252", "iso8859-9": "cp1254", "iso-8859-8-i": "iso8859-8", "tis-620": "cp874"},
    **{"windows-874": "cp874", "gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "euc_kr": "cp949"},
    **{"shift_jis": "cp932", "windows-31j": "cp932", "iso2022_jp": "iso2022_jp_ext"},
    # Python knows these names, but they are not charsets.
    **dict.fromkeys(
        ("ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"), "utf-8"
    ),
}


def decode(data: bytes, declared: str | None = None) -> str:
    codec = "iso2022_jp_ext" if data.isascii() and b"\x1b$B" in data else codec_for(declared)
    as_utf8 = data.decode("utf-8", "replace")
    # Other charsets are almost never valid UTF-8 by chance, whatever the label says.
    if 2 * as_utf8.count("\ufffd") < len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
        return as_utf8
    with suppress(UnicodeError, LookupError):
        if b"\0" in data or not codec.startswith(("utf-16", "utf-32")):
            return data.decode(codec, "strict" if codec == "utf-8" else "replace")
    return decoded(data)


def codec_for(declared: str | None, unknown: str = "utf-8") -> str:
    name = (declared or "").strip(" \"'").lower().partition("*")[0].removeprefix("x-")
    with suppress(LookupError, ValueError):
        name = codecs.lookup(_MEANT.get(name, name)).name
        return _MEANT.get(name, name)
    return unknown

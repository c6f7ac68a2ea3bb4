"""Text as editors, spreadsheets and mail clients really save it."""

import codecs
import json
import re
import unicodedata

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = (
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"%PDF-", "a PDF"),
    (b"PK\x03\x04", "a Word, Excel or zip file"),
    (b"\xd0\xcf\x11\xe0", "a Word, Excel or Outlook file"),
    (b"\x1f\x8b", "a gzip archive"),
)
_OTHER_LEGACY_ENCODINGS = (
    *("cp1250", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
_SAMPLE_BYTES = 65_536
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
    sample = head[:4096]
    if wide_encoding(sample):
        return None
    controls = sum(byte < 9 or 14 <= byte < 26 for byte in sample)
    return "a binary file" if controls > max(2, len(sample) // 50) else None


def guess_encoding(data: bytes) -> str:
    """The encoding of `data`, which may be cut in the middle of a character."""
    if wide := wide_encoding(data):
        return wide
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    broken = as_utf8.count("\ufffd")
    beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    # Legacy text is almost never valid UTF-8 by chance, so a few bad bytes are damage, not another encoding.
    if broken * 2 <= beyond_ascii:
        return "utf-8"
    first_high_byte = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first_high_byte.start()) + 1 if first_high_byte else 0
    return _legacy_encoding(data[start : start + _SAMPLE_BYTES])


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


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, with or without a byte order mark."""
    head = data[:4096]
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) * 0.3 and min(even, odd) <= len(head) * 0.02:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy_encoding(sample: bytes) -> str:
    # Detectors often mistake English with a few accents for something exotic, so Western text is tried first.
    oddities = {name: _count_oddities(sample.decode(name, "replace")) for name in ("cp1252", "mac_roman")}
    western = min(oddities, key=oddities.__getitem__)
    high_bytes = len(sample) - len(sample.decode("ascii", "ignore"))
    if oddities[western] * 5 <= high_bytes or high_bytes < 4:
        return western

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["cp1252", *_OTHER_LEGACY_ENCODINGS]).best()
    return best.encoding if best else western


def _count_oddities(text: str) -> int:
    """How many characters stand where no Western European writer would put them."""
    rare = re.findall("[^\x00-\x7fÀ-ÏÑ-ÖØ-Üß-ïñ-öø-üœŒšŠžŽ‘’“”„–—…•€£©®™°«»¿¡·\xa0]", text)
    capital_inside_a_word = re.findall("(?<=[a-z])[À-ÜŠŽŒ]|[À-ÜŠŽŒß-ü](?=[A-Z][a-z])", text)
    mark_inside_a_word = re.findall("(?<=[a-z])[‘“”„•€£©®™°«»¿¡](?=[a-z])", text)
    in_a_run = re.findall("(?<=[^\x00-\x7f]{2})[^\x00-\x7f]", text)
    return len(rare) + len(capital_inside_a_word) + len(mark_inside_a_word) + len(in_a_run)

"""Parses MIME within the limits, and separates a mail's body from its attachments."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from itertools import accumulate

from greenroom.base.saved_text import clean_text, name_non_text, narrowed
from greenroom.mail.limits import (
    MAX_HEADER_CHARS,
    MAX_HEADERS,
    MAX_HTML_CHARS,
    MAX_LINES,
    MAX_NAME_CHARS,
    MAX_NESTING,
    MAX_PARTS,
    MAX_TEXT_CHARS,
    Refusal,
)
from greenroom.mail.mime.charsets import decode
from greenroom.mail.mime.headers import decode_words
from greenroom.mail.mime.signed import signed_content, without_pgp_armour

_HEADER_LINE = re.compile(rb"([A-Za-z][!-9;-~]{0,80})[ \t]{0,20}:")
_MAIL_HEADERS = {
    b"from",
    b"to",
    b"subject",
    b"date",
    b"message-id",
    b"received",
    b"return-path",
    b"content-type",
}
_BLANK_LINE = re.compile(rb"\n\r?\n")
_HTML_START = re.compile(r"\s*+<(?:!doctype html|html|body)\b", re.IGNORECASE)
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}+(?![:@])")
_PASTED_PICTURE = re.compile(rb"base64,[A-Za-z0-9+/=\s]{200,}+")
_LONGEST_STUB = 400
_MOST_SIGNED_PARTS = 3
_MAX_HEAD_BYTES = 256 * 1024


class _RawHeaders(Compat32):
    """Keeps 8-bit headers as they came, and cuts overlong ones: parsing parameters takes quadratic time."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        limit = 2_000 if name.lower().startswith("content-") else MAX_HEADER_CHARS
        if name.lower() == "references" and len(value) > limit:
            return name, f"{value[: limit // 2]} {value[-limit // 2 :]}"
        return name, value[:limit]

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


@dataclass
class Content:
    text: str = ""
    files: list[Message] = field(default_factory=list)


def looks_like_mail(head: bytes) -> bool:
    """Whether a file begins with a block of headers that includes some of a mail's."""
    lines = _BLANK_LINE.split(plain_bytes(head[:_MAX_HEAD_BYTES]), maxsplit=1)[0].splitlines()
    if not lines or not (_HEADER_LINE.match(lines[0]) or lines[0].startswith((b"From ", b">From "))):
        return False
    names = {match[1].lower() for line in lines if (match := _HEADER_LINE.match(line))}
    return b"from" in names or len(names & _MAIL_HEADERS) >= 2 or b"x-greenroom" in names


def parse(raw: bytes) -> Message:
    if not raw.strip():
        raise Refusal("It is empty.")
    if not looks_like_mail(raw):
        what = name_non_text(raw) or "text without mail headers such as From and Subject"
        raise Refusal(f"It is not a mail, but {what}.")
    _check_lines(raw)
    parts_seen = 0

    class BoundedPart(Message):
        depth = 0

        def attach(self, payload: Message | str) -> None:
            nonlocal parts_seen
            parts_seen += 1
            if self.depth >= MAX_NESTING:
                raise Refusal(f"Its parts are nested more than {MAX_NESTING} deep.")
            if parts_seen > MAX_PARTS:
                raise Refusal(f"It has more than {MAX_PARTS} parts.")
            if isinstance(payload, BoundedPart):
                payload.depth = self.depth + 1
            super().attach(payload)

        def set_raw(self, name: str, value: str) -> None:
            if len(self) >= MAX_HEADERS:
                raise Refusal(f"It has more than {MAX_HEADERS:,} headers.")
            super().set_raw(name, value)

    parser = BytesParser(BoundedPart, policy=_RawHeaders())
    message = parser.parsebytes(_mend_headers(plain_bytes(raw)))
    for part in [part for part in message.walk() if _may_be_signed(part)][:_MOST_SIGNED_PARTS]:
        if content := signed_content(part_bytes(part)):
            _check_lines(content)
            del part["content-type"]
            part["Content-Type"] = "multipart/mixed"
            part.set_payload([parser.parsebytes(content)])
    return message


def _check_lines(raw: bytes) -> None:
    if max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise Refusal(f"It has more than {MAX_LINES:,} lines.")


def _may_be_signed(part: Message) -> bool:
    is_smime = part.get_content_subtype().endswith("pkcs7-mime") or file_name(part).lower() == "smime.p7m"
    return is_smime and not part.is_multipart()


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def own_parts(part: Message) -> Iterator[Message]:
    """Every part but those inside an enclosed mail."""
    yield part
    if part.get_content_maintype() == "multipart":
        for child in children(part):
            yield from own_parts(child)


def part_bytes(part: Message) -> bytes:
    if encoding := part.get("content-transfer-encoding"):
        # The standard library leaves the part encoded unless the name is spelt exactly.
        tidied = encoding.strip(" \t\r\n\"';").replace(" ", "-").replace("_", "-")
        part.replace_header("content-transfer-encoding", tidied)
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def file_name(part: Message) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    if isinstance(name, tuple):
        name = collapse_rfc2231_value(("latin-1", *name[1:]))  # gives back the bytes, whatever their charset
        return decode_words(decode(name.encode("latin-1", "replace")))[:MAX_NAME_CHARS]
    return decode_words(decode(name.encode("utf-8", "surrogateescape")))[:MAX_NAME_CHARS]


def part_text(part: Message) -> str:
    is_html = part.get_content_subtype() == "html"
    data = _without_pictures(part)[: 8 * (MAX_HTML_CHARS if is_html else MAX_TEXT_CHARS)]
    text = decode(data, part.get_content_charset() or (_meta_charset(data) if is_html else None))
    if is_html or _HTML_START.match(text):
        from greenroom.mail.mime.html_text import html_to_text

        return html_to_text(text)
    text = without_pgp_armour(clean_text(text))
    if str(part.get_param("format", "")).lower() == "flowed":
        return _unflow(text, delete_space=str(part.get_param("delsp", "")).lower() == "yes")
    return text


def _without_pictures(part: Message) -> bytes:
    """Those that are pasted into HTML take megabytes."""
    return (
        _PASTED_PICTURE.sub(b"", part_bytes(part))
        if "html" in part.get_content_subtype()
        else part_bytes(part)
    )


def read_content(message: Message) -> Content:
    bodies = [part for part in own_parts(message) if _is_body(part)]
    # Apple Mail starts a new part at every picture, but only a crafted mail has many large ones.
    spent = accumulate((len(_without_pictures(part)) for part in bodies), initial=0)
    affordable = [part for part, before in zip(bodies, spent, strict=False) if before <= MAX_HTML_CHARS]
    return _read_part(message, affordable)


def _read_part(part: Message, affordable: list[Message]) -> Content:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        if part.get_content_subtype() == "alternative":
            return _best_alternative(children(part), affordable)
        contents = [_read_part(child, affordable) for child in children(part)]
        text = "\n\n".join(content.text for content in contents if content.text.strip())
        return Content(text, [file for content in contents for file in content.files])
    return Content(text=part_text(part)) if part in affordable else Content(files=[part])


def _is_body(part: Message) -> bool:
    # A multipart whose boundary never appears is all one text.
    is_text = part.get_content_type() in ("text/plain", "text/html", "text/enriched")
    if part.is_multipart() or not (is_text or part.get_content_maintype() == "multipart"):
        return False
    disposition = part.get_content_disposition()
    return disposition != "attachment" and (disposition == "inline" or not file_name(part))


def _best_alternative(alternatives: list[Message], affordable: list[Message]) -> Content:
    """The plain text, unless it is a stub that stands in for the HTML."""
    alternatives = sorted(alternatives, key=lambda part: part.get_content_type() != "text/plain")
    best = Content()
    for part in alternatives:
        is_calendar = part.get_content_subtype() == "calendar" and bool(best.text.strip())
        if len(best.text.strip()) < _LONGEST_STUB and not is_calendar:
            content = _read_part(part, affordable)
            if _stands_in_for(best.text, content.text):
                best = Content(content.text, best.files + content.files)
            else:
                best.files += filter(file_name, content.files)
        else:
            best.files += [
                each
                for each in own_parts(part)
                if each.get_content_maintype() != "multipart" and not _is_body(each) and file_name(each)
            ]
    return best


def _stands_in_for(stub: str, text: str) -> bool:
    """A true alternative says the same as the other. A stub says something else, or only its first line."""
    few, many = (_WORD.findall(each.casefold()) for each in (stub, text))
    if not stub.strip():
        return True
    says_something_else = len(set(few) & set(many)) <= len(set(few)) / 2
    return len(many) > (len(few) / 2 if says_something_else else 2 * len(few) + 10)


def _unflow(text: str, *, delete_space: bool) -> str:
    """Joins the soft line breaks of RFC 3676."""
    lines: list[tuple[int, list[str]]] = []
    continues = False
    for line in text.split("\n"):
        unquoted = line.lstrip(">")
        depth, words = len(line) - len(unquoted), unquoted.removeprefix(" ")
        if not (continues and lines[-1][0] == depth and words not in ("", "-- ")):
            lines.append((depth, []))
        continues = words.endswith(" ") and words != "-- "
        lines[-1][1].append(words[:-1] if continues and delete_space else words)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(pieces) for depth, pieces in lines)


def _meta_charset(html: bytes) -> str | None:
    match = re.search(rb"charset=[\"']?([\w-]{1,30})", html[:4096], re.IGNORECASE)
    return match[1].decode() if match else None


def plain_bytes(raw: bytes) -> bytes:
    """Undoes what saving a mail in an editor can do: UTF-16, a byte order mark, old Mac line ends."""
    raw = narrowed(raw)
    if b"\n" not in raw[:4096]:
        raw = raw.replace(b"\r", b"\n")
    return raw.removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r\r\n", b"\r\n")


def _mend_headers(raw: bytes) -> bytes:
    """The standard parser takes the first malformed header for the body, and so loses all that follow."""
    blank = _BLANK_LINE.search(raw, 0, _MAX_HEAD_BYTES)
    end = blank.start() if blank else min(len(raw), _MAX_HEAD_BYTES)
    lines = raw[:end].split(b"\n")
    matches = [_HEADER_LINE.match(line) for line in lines]
    known = [index for index, match in enumerate(matches) if match and match[1].lower() in _MAIL_HEADERS]
    for index in range(max(known, default=-1) + 1):
        line, match = lines[index], matches[index]
        if match:
            lines[index] = match[1] + b":" + line[match.end() :]
        elif index == 0:
            lines[index] = line.removeprefix(b">")
        elif not line.startswith((b" ", b"\t")):
            lines[index] = b" " + line
    return b"\n".join(lines) + raw[end:]

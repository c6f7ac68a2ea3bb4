"""Reads the attachments that might hold a pitch."""

import html
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Sequence
from email.message import Message
from io import BytesIO
from pathlib import Path

from greenroom.base.saved_text import clean_text, name_non_text, one_line
from greenroom.domain.mail import Attachment
from greenroom.mail.limits import (
    MAX_ATTACHMENT_CHARS,
    MAX_ATTACHMENTS_READ,
    MAX_HTML_CHARS,
    MAX_PDF_BYTES,
    MAX_PDF_PAGES,
    MAX_PDF_SECONDS,
    Refusal,
)
from greenroom.mail.mime import structure
from greenroom.mail.mime.headers import Headers
from greenroom.mail.reading.quoting import tidy

_NEVER_A_PITCH = re.compile(r"signature|vcard|pgp-keys|applefile|^message/(?:delivery|disposition|feedback)")
_NEVER_A_PITCH_SUFFIXES = (".vcf", ".p7s", ".asc", ".sig")
_DECORATION_NAME = re.compile(r"logo|icon|signature|banner|spacer|headshot|^outlook-", re.IGNORECASE)
# A page of text as a picture is larger than this; logos and social icons are smaller.
_SMALL_PICTURE_BYTES = 30_000
_LARGE_PICTURE_BYTES = 150_000


def read_attachments(files: Sequence[Message], *, has_text: bool) -> tuple[Attachment, ...]:
    wanted = [part for part in files if _might_hold_a_pitch(part, has_text=has_text)]
    # Pictures are never read, so they do not use up the allowance.
    readable = [part for part in wanted if part.get_content_maintype() != "image"][:MAX_ATTACHMENTS_READ]
    return tuple(
        Attachment(
            name=structure.file_name(part) or "unnamed",
            content_type=one_line(part.get_content_type())[:100],
            text=(tidy(_read_text(part))[:MAX_ATTACHMENT_CHARS] or None) if part in readable else None,
        )
        for part in wanted
    )


def enclosed_mail(part: Message) -> Message | None:
    """The mail that this attachment is, if it is one."""
    is_mail = part.get_content_type() in ("message/rfc822", "message/global")
    try:
        if is_mail and (inner := structure.children(part)):
            # The standard forbids encoding an enclosed mail; some clients do it anyway.
            if part.get("content-transfer-encoding", "").strip().lower() == "base64" and not len(inner[0]):
                inner[0]["Content-Transfer-Encoding"] = "base64"
                return structure.parse(structure.part_bytes(inner[0]))
            return inner[0]
        if structure.file_name(part).lower().endswith(".eml"):
            return structure.parse(structure.part_bytes(part))
    except Refusal:
        return None
    return None


def _might_hold_a_pitch(part: Message, *, has_text: bool) -> bool:
    name = structure.file_name(part)
    if _NEVER_A_PITCH.search(part.get_content_type()) or name.lower().endswith(_NEVER_A_PITCH_SUFFIXES):
        return False
    if part.get_content_maintype() != "image":
        # Apple Mail leaves an empty part where it keeps the attachment in another file.
        is_kept_apart = "x-apple-content-length" in part
        return part.is_multipart() or is_kept_apart or bool(structure.part_bytes(part).strip())
    if not has_text:
        return True
    is_embedded = "content-id" in part and part.get_content_disposition() != "attachment"
    smallest = _LARGE_PICTURE_BYTES if is_embedded else _SMALL_PICTURE_BYTES
    return len(structure.part_bytes(part)) > smallest and not _DECORATION_NAME.search(name)


def _read_text(part: Message) -> str:
    if (inner := enclosed_mail(part)) is not None:
        return f"{Headers(inner).text('subject')}\n\n{structure.read_content(inner).text}"
    data, name = structure.part_bytes(part), structure.file_name(part).lower()
    if b"%PDF-" in data[:1024]:
        return _pdf_text(data)
    if name.endswith(".docx") or "wordprocessingml" in part.get_content_type():
        return _docx_text(data)
    is_prose = part.get_content_type() in ("text/plain", "text/html", "text/markdown")
    if (is_prose or name.endswith((".txt", ".md"))) and not name_non_text(data):
        return structure.part_text(part)
    return ""


def _pdf_text(data: bytes) -> str:
    if len(data) > MAX_PDF_BYTES:
        return ""
    script = str(Path(__file__).with_name("pdf_text.py"))
    # -P keeps this folder off the child's import path, where its modules would shadow others.
    command = [sys.executable, "-P", script, str(MAX_PDF_PAGES), str(MAX_ATTACHMENT_CHARS)]
    try:
        result = subprocess.run(
            command,
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=MAX_PDF_SECONDS,
            check=True,
        )
    except (subprocess.SubprocessError, OSError):
        return ""
    return clean_text(result.stdout.decode("utf-8", "replace"))


def _docx_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            entry = archive.getinfo("word/document.xml")
            # Word only deflates, and the other methods cannot be unpacked a piece at a time.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                return ""
            with archive.open(entry) as document:
                xml = document.read(4 * MAX_HTML_CHARS).decode("utf-8", "replace")
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ValueError, EOFError, OSError):
        return ""
    runs = re.finditer(r"<w:t(?: [^<>]*+)?>([^<]*+)|</w:p>|<w:br/>|<w:tab/>", xml)
    return clean_text(html.unescape("".join("\n" if run[1] is None else run[1] for run in runs)))

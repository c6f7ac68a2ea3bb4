"""Request bodies: read up to a limit, and never before the caller is known."""

import json
from typing import Any
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request

from greenroom.mail.files.json_size import check_json_size
from greenroom.mail.limits import MAX_FIELDS, MAX_JSON_VALUES, Refusal
from greenroom.mail.mime import structure

SMALL_BODY_BYTES = 1024 * 1024


async def read_body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"The body is over the limit of {limit // 2**20} MB.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def json_object(body: bytes) -> dict[str, Any]:
    try:
        check_json_size(body.decode(json.detect_encoding(body), "replace"))
        parsed = json.loads(body)
    except Refusal as reason:
        raise HTTPException(413, str(reason)) from None
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not JSON: {error}") from error
    # n8n wraps even a single item in a list.
    if isinstance(parsed, list) and len(parsed) == 1:
        parsed = parsed[0]
    if not isinstance(parsed, dict):
        raise HTTPException(422, "Send one JSON object in each request.")
    return parsed


def encoded_form(body: bytes) -> dict[str, str]:
    if body.count(b"&") >= MAX_FIELDS or body.count(b"%") > MAX_JSON_VALUES:
        limits = f"{MAX_FIELDS} fields or {MAX_JSON_VALUES:,} escaped bytes"
        raise HTTPException(413, f"The form is over the limit of {limits}.")
    return dict(parse_qsl(body.decode(errors="replace").strip()))


def multipart_form(body: bytes, content_type: str) -> dict[str, str]:
    """How Jotform posts. A file would be lost without a word, so it is refused."""
    try:
        parts = structure.children(
            structure.parse(f"From: form\nContent-Type: {content_type}\n\n".encode() + body)
        )
    except Refusal as reason:
        raise HTTPException(413, str(reason)) from None
    if not parts or any(part.get_filename() for part in parts):
        raise HTTPException(415, "Send a form's fields without files, or the mail as message/rfc822.")
    return {
        str(part.get_param("name", "", "content-disposition")): structure.part_bytes(part).decode(
            errors="replace"
        )
        for part in parts
    }

"""Request bodies: read up to a limit, and never before the caller is known."""

import json
from typing import Any

from fastapi import HTTPException, Request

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
        parsed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not JSON: {error}") from error
    # n8n wraps even a single item in a list.
    if isinstance(parsed, list) and len(parsed) == 1:
        parsed = parsed[0]
    if not isinstance(parsed, dict):
        raise HTTPException(422, "Send one JSON object in each request.")
    return parsed

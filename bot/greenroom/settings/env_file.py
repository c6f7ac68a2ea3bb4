"""The .env file, however an editor saved it."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from greenroom.base.disk import keep_private, save
from greenroom.base.errors import UserError
from greenroom.base.saved_text import clean_text
from greenroom.base.user_files import KB, read_text

MAX_ENV_BYTES = 100 * KB
MAX_ENV_LINE_CHARS = 10_000


def read_env_file(path: Path) -> dict[str, tuple[str, int]]:
    """Each value with its line number."""
    if not os.path.lexists(path):
        return {}
    keep_private(path)
    text = clean_text(read_text(path, MAX_ENV_BYTES))
    # The parser takes quadratic time over a long line.
    for number, written in enumerate(text.split("\n"), 1):
        if len(written) > MAX_ENV_LINE_CHARS:
            raise UserError(
                f"{path}, line {number}, is longer than the limit of {MAX_ENV_LINE_CHARS:,} characters; shorten it."
            )
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        if binding.error or (binding.key and binding.value is None):
            raise UserError(f"{path}, line {line}, is not a setting; write NAME=value, and close any quote.")
        if binding.key:
            values[binding.key.upper()] = (_without_curly_quotes(binding.value or ""), line)
    return values


def _without_curly_quotes(value: str) -> str:
    """Some editors curl quotation marks as they are typed."""
    return value[1:-1] if re.fullmatch("[“”][^“”]*[“”]|[‘’][^‘’]*[‘’]", value) else value


def add_to_env_file(path: Path, values: Mapping[str, str]) -> None:
    if path.exists() and not values:
        return
    lines = clean_text(read_text(path, MAX_ENV_BYTES)).splitlines() if path.exists() else []
    for name, value in values.items():
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'{name}="{escaped}"')
    save(path, "".join(f"{line}\n" for line in lines).encode())

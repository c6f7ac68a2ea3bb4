"""Reads preferences.md and recent_guests.json as people really save them."""

import datetime as dt
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from greenroom.base.errors import UserError
from greenroom.base.saved_text import clean_text, json_values, one_line, plain_key
from greenroom.base.user_files import KB, MB, read_text
from greenroom.show.dates import UnreadableDate, possible_orders, read_date
from greenroom_agents.contracts import RecentGuest

MAX_PREFERENCES_BYTES = 100 * KB
MAX_GUESTS_BYTES = 5 * MB
MAX_GUESTS = 10_000

_NAME = ("name", "guest", "guestname", "fullname")
_DATE = (
    "date",
    "episodedate",
    "airdate",
    "aired",
    "published",
    "publishdate",
    "pubdate",
    "releasedate",
    "recorded",
)
_TOPICS = ("topics", "topic", "tags", "subjects", "themes", "keywords")
_SUMMARY = ("summary", "description", "notes")
_TITLE = ("title", "episodetitle")
_EXAMPLE = '[{"name": "Ada Lovelace", "date": "2026-03-25", "topics": ["computing"]}]'

_Entry = Mapping[str, object]


def read_preferences_file(path: Path) -> str:
    purpose = "describe the guests and topics that you want and do not want"
    text = _read_text(path, MAX_PREFERENCES_BYTES, purpose)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip() + "\n"


def read_guests_file(path: Path) -> tuple[RecentGuest, ...]:
    """Newest first. Guests without a date come last, in the order of the file."""
    text = _read_text(path, MAX_GUESTS_BYTES, "list your past guests, or write [] if there are none")
    items = _find_list(path, _load_json(path, text))
    if len(items) > MAX_GUESTS:
        raise UserError(f"{path} has more entries than the limit of {MAX_GUESTS:,}: remove the oldest.")
    entries = {
        number: entry for number, item in enumerate(items, 1) if (entry := _as_entry(path, number, item))
    }
    orders = possible_orders(_text(_pick(entry, _DATE)) for entry in entries.values())
    guests = [_as_guest(f"{path}, entry {number}", entry, orders) for number, entry in entries.items()]
    return tuple(sorted(guests, key=lambda guest: guest.date or dt.date.min, reverse=True))


def _read_text(path: Path, limit: int, purpose: str) -> str:
    text = clean_text(read_text(path, limit, if_missing=f"create it and {purpose}"))
    if not text.strip():
        raise UserError(f"{path} is empty: {purpose}.")
    return text


def _load_json(path: Path, text: str) -> object:
    """Several values in a row, as `guests list --json` prints them, make a list."""
    try:
        values = json_values(text)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + 1]
        if found and found in "“”‘’'":
            fix = 'use straight double quotes (")'
        elif error.doc[error.pos :].strip():
            fix = "check the commas, quotes and brackets there"
        else:
            fix = "it ends too early, so close its brackets"
        raise UserError(
            f"{path} is not valid JSON at line {error.lineno}, column {error.colno}: {fix}."
        ) from None
    except RecursionError:
        raise UserError(f"{path} is nested deeper than can be read: write it like {_EXAMPLE}.") from None
    except ValueError:
        raise _not_a_list(path) from None
    return values[0] if len(values) == 1 else values


def _find_list(path: Path, document: object) -> list[object]:
    """The list itself, one wrapped in an object, a lone guest, or an object with a key for each guest."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        raise _not_a_list(path)
    by_key = {plain_key(key): value for key, value in document.items()}
    lists = {key: value for key, value in by_key.items() if isinstance(value, list) and key not in _TOPICS}
    if len(lists) > 1:
        lists = {key: value for key, value in lists.items() if "guest" in key} or lists
    if len(lists) > 1:
        raise UserError(f"{path} holds several lists ({', '.join(lists)}): keep only the list of guests.")
    if lists and (_pick(by_key, _NAME) is None or _pick(by_key, _DATE) is None):
        return next(iter(lists.values()))
    if _pick(by_key, _NAME) is not None:
        return [document]
    if not all(isinstance(value, dict) for value in document.values()):
        raise _not_a_list(path)
    only = next(iter(document.values())) if len(document) == 1 else {}
    if only and not any(plain_key(key) in (*_TOPICS, *_DATE, *_NAME, *_SUMMARY) for key in only):
        return _find_list(path, only)
    return [value if _has_name(value) else {"name": key, **value} for key, value in document.items()]


def _has_name(item: Mapping[str, object]) -> bool:
    return any(plain_key(key) in _NAME for key in item)


def _not_a_list(path: Path) -> UserError:
    return UserError(f"{path} is not a list of guests: write it like {_EXAMPLE}.")


def _as_entry(path: Path, number: int, item: object) -> _Entry | None:
    if isinstance(item, str):
        item = {"name": item}
    if not item:
        return None
    if not isinstance(item, dict):
        raise UserError(f"{path}, entry {number}, is not a guest: write the list like {_EXAMPLE}.")
    entry = {plain_key(key): value for key, value in item.items() if _text(value)}
    return entry or None


def _as_guest(place: str, entry: _Entry, orders: set[bool]) -> RecentGuest:
    name = _text(_pick(entry, _NAME)) or _text([entry.get("firstname"), entry.get("lastname")], " ")
    title = _text(_pick(entry, _TITLE))
    # An episode without a guest, as `guests list --json` prints it, still has its title.
    if not name and not title:
        raise UserError(f'{place}, has no name: add "name": "..." or remove the entry.')
    written = _text(_pick(entry, _DATE))
    try:
        date = read_date(written, orders)
    except UnreadableDate as problem:
        raise UserError(f'{place} ({(name or title)[:60]}): the date "{written[:40]}" {problem}.') from None
    topics = _pick(entry, _TOPICS)
    listed = topics if isinstance(topics, list) else _split_topics(topics)
    return RecentGuest(
        name=name or None,
        date=date,
        topics=tuple(filter(None, map(_text, listed))),
        summary=_text(_pick(entry, _SUMMARY), " "),
        title=title,
    )


def _split_topics(value: object) -> list[str]:
    text = value if isinstance(value, str) else _text(value)
    return re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text)


def _pick(entry: _Entry, keys: Iterable[str]) -> object:
    return next((entry[key] for key in keys if key in entry), None)


def _text(value: object, separator: str = ", ") -> str:
    if isinstance(value, dict):
        value, separator = list(value.values()), " "
    parts = value if isinstance(value, list) else [value]
    scalars = (one_line(str(part)) for part in parts if isinstance(part, str | int | float))
    return separator.join(filter(None, scalars))

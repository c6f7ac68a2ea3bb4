"""Striking an address or a name out of stored text."""

import json
import re
from collections.abc import Collection
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Text, select, type_coerce

from greenroom.ledger.columns import Document

ERASED = "[erased]"


def address_pattern(address: str) -> str:
    return rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)"


def any_of(texts: Collection[str]) -> re.Pattern[str]:
    """Each as a whole, so that a longer address or name is left alone."""
    whole = (address_pattern(each) if "@" in each else rf"(?<!\w){re.escape(each)}(?!\w)" for each in texts)
    return re.compile("|".join(whole), re.IGNORECASE)


def strike(
    db: Connection, column: Column[Any], rows: ColumnElement[bool], texts: Collection[str]
) -> set[int]:
    """The first key of each row that was changed."""
    table, pattern, changed = column.table, any_of(texts), set()
    is_document = isinstance(column.type, Document)
    query = select(type_coerce(column, Text).label("stored"), *table.primary_key).where(
        rows, column.is_not(None)
    )
    for stored, *keys in db.execute(query).all():
        value = json.loads(stored) if is_document else stored
        if (struck := _struck(value, pattern)) != value:
            row = [key == each for key, each in zip(table.primary_key, keys, strict=True)]
            text = type_coerce(json.dumps(struck) if is_document else struck, Text)
            db.execute(table.update().where(*row).values({column: text}))
            changed.add(keys[0])
    return changed


def _struck(value: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {name: _struck(each, pattern) for name, each in value.items()}
    if isinstance(value, list):
        return [_struck(each, pattern) for each in value]
    return pattern.sub(ERASED, value) if isinstance(value, str) else value

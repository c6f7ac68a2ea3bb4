"""Takes the answers out of what form services and workflow tools wrap them in."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from greenroom.mail.files.json_size import check_json_size
from greenroom.mail.forms import labels
from greenroom.mail.forms.row import FormRow, as_mailbox, as_text
from greenroom.mail.limits import MAX_FIELDS

Fields = Mapping[str, object]

_ENVELOPES = (
    *("json", "body", "formresponse", "data", "payload", "fields", "answers", "questions", "formdata"),
    *("submission", "content", "message", "mail", "email"),
)
_QUESTION = ("label", "title", "question", "text", "name")
_MOST_ENVELOPES = 5


def unwrap(fields: Fields) -> Fields:
    """The date of the submission is kept, wherever it stood."""
    dates: dict[str, object] = {}
    for _ in range(_MOST_ENVELOPES):
        row = FormRow(fields)
        if any(as_mailbox(row.value(key)).address for key in labels.ADDRESS) or row.has(labels.SUBJECT):
            break
        inner = _typeform(row) or _jotform(row)
        inner = inner or next(filter(None, (_as_answers(row.value(key)) for key in _ENVELOPES)), {})
        if not inner:
            break
        dated = (row.left[key] for key in row.keys_where(labels.is_date_label))
        dates |= {label: value for label, value in dated if isinstance(value, str | int | float)}
        fields = inner
    return {**dates, **fields} if dates else fields


def objects_in(value: object) -> list[Fields]:
    return (
        [each for each in value[:MAX_FIELDS] if isinstance(each, Mapping)] if isinstance(value, list) else []
    )


def _typeform(row: FormRow) -> Fields:
    """An answer names its question by id, and keeps its value under the name of its type."""
    asked = objects_in(_inside(row.value("definition"), "fields"))
    asked += [part for group in asked for part in objects_in(_inside(group.get("properties"), "fields"))]
    titles = {as_text(each.get("id")): as_text(each.get("title")) for each in asked}
    pairs = []
    for answer in objects_in(row.value("answers")):
        kind, field = as_text(answer.get("type")), answer.get("field")
        if isinstance(field, Mapping):
            label = titles.get(as_text(field.get("id"))) or as_text(field.get("ref")) or kind
            value = answer.get(kind)
            chosen = [_inside(value, key) for key in ("label", "labels", "other")]
            pairs.append((re.sub(r"\{\{.*?\}\}|\*", "", label[:300]), chosen if any(chosen) else value))
    hidden = row.value("hidden")
    known = hidden.items() if pairs and isinstance(hidden, Mapping) else ()
    return _numbered(
        [*pairs, *((key, value) for key, value in known if key in (*labels.ADDRESS, *labels.NAME))]
    )


def _jotform(row: FormRow) -> Fields:
    """The answers are JSON inside a string, under keys such as `q3_yourName`."""
    request = row.value("rawrequest")
    if isinstance(request, str):
        check_json_size(request)
        with suppress(ValueError, RecursionError):
            request = json.loads(request)
    if not isinstance(request, Mapping):
        return {}
    return _numbered(
        (" ".join(labels.words_of(asked[1])).capitalize(), value)
        for key, value in request.items()
        if (asked := re.fullmatch(r"(?:q\d+_|(?=submitDate$))(.+?)\d*", key[:300]))
    )


def _as_answers(value: object) -> Fields:
    """An object of answers, or a list of objects that each hold a question and its answer."""
    entries = objects_in(list(value.values()) if isinstance(value, Mapping) else value)
    pairs = [
        (FormRow(each).take_text(_QUESTION), _chosen(each))
        for each in entries
        if ("value" in each or "answer" in each) and any(key in each for key in _QUESTION)
    ]
    if isinstance(value, Mapping) and (not pairs or len(entries) < len(value)):
        return value
    return _numbered(pairs)


def _chosen(entry: Fields) -> object:
    """Tally gives a choice as the id of its option."""
    value = entry.get("value", entry.get("answer"))
    options = {as_text(each.get("id")): each.get("text") for each in objects_in(entry.get("options"))}
    if options and isinstance(value, list):
        return [options.get(as_text(each), each) for each in value[:MAX_FIELDS]]
    return value


def _inside(value: object, key: str) -> object:
    return value.get(key) if isinstance(value, Mapping) else None


def _numbered(pairs: Iterable[tuple[str, object]]) -> Fields:
    """A form may ask the same question twice."""
    answers: dict[str, object] = {}
    for label, value in pairs:
        answers[f"{label} ({len(answers) + 1})" if label in answers else label] = value
    return answers

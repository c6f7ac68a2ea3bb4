"""The fields of a JSON object or a form's row, by their plain keys."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from greenroom.base.saved_text import clean_text, one_line, plain_key
from greenroom.mail.forms.typed_addresses import typed_mailbox
from greenroom.mail.limits import MAX_FIELDS, MAX_HTML_CHARS
from greenroom.mail.mime.addresses import Mailbox, safe_address, tidy_name

MAX_DEPTH = 4
_MAX_LABEL_CHARS = 300


class FormRow:
    """Taking a field removes it, and what is left are a form's other answers."""

    def __init__(self, fields: Mapping[str, object]) -> None:
        self.left: dict[str, tuple[str, object]] = {}
        for label, value in islice(fields.items(), MAX_FIELDS):
            label = one_line(str(label)[:_MAX_LABEL_CHARS])
            key = plain_key(label)
            while key in self.left:  # Two questions that differ only in punctuation.
                key += f"#{len(self.left)}"
            self.left[key] = (label, value)

    def has(self, keys: Iterable[str]) -> bool:
        return any(key in self.left for key in keys)

    def keys_where(self, label_fits: Callable[[str], bool]) -> list[str]:
        return [key for key, (label, _) in self.left.items() if label_fits(label)]

    def value(self, key: str) -> object:
        return self.left[key][1] if key in self.left else None

    def take(self, keys: Iterable[str]) -> object:
        for key in keys:
            if self.value(key) not in (None, "", [], {}):
                return self.left.pop(key)[1]
        return None

    def take_text(self, keys: Iterable[str]) -> str:
        return as_text(self.take(keys))


def as_text(value: object, depth: int = 0) -> str:
    if value is None or depth > MAX_DEPTH:
        return ""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return ", ".join(filter(None, (as_text(each, depth + 1) for each in value[:MAX_FIELDS])))
    return clean_text(str(value)[:MAX_HTML_CHARS]).strip()


def as_mailbox(value: object, depth: int = 0) -> Mailbox:
    if isinstance(value, str):
        is_local = value.endswith("@localhost")
        return Mailbox(safe_address(value)) if is_local else typed_mailbox(value)
    if depth < MAX_DEPTH and isinstance(value, list) and value:
        return as_mailbox(value[0], depth + 1)
    if depth < MAX_DEPTH and isinstance(value, Mapping):
        row = FormRow(value)
        box = as_mailbox(row.take(("address", "email", "emailaddress", "value", "text")), depth + 1)
        return Mailbox(box.address, tidy_name(row.take_text(("name", "displayname"))) or box.name)
    return Mailbox()

"""Who filled in a form. It may also ask for a referrer's, an assistant's or a guest's address."""

from collections.abc import Mapping
from dataclasses import dataclass

from greenroom.mail.forms import labels
from greenroom.mail.forms.row import FormRow, as_mailbox, as_text
from greenroom.mail.forms.typed_addresses import only_an_address
from greenroom.mail.mime.addresses import Mailbox, tidy_name


@dataclass(frozen=True)
class Author:
    mailbox: Mailbox
    is_sure: bool = True
    """False where the address was picked from several, or its heading does not say whose it is."""


def take_author(row: FormRow) -> Author:
    """Without an address, what was typed stays in the row, for a person to read."""
    asked = sorted(
        row.keys_where(labels.is_address_label), key=lambda key: labels.address_rank(row.left[key][0])
    )
    bare = {
        key: Mailbox(only_an_address(as_text(row.value(key))))
        for key in row.keys_where(labels.may_hold_the_writers_address)
    }
    boxes = {key: as_mailbox(row.value(key)) for key in asked} or bare
    usable = [key for key, box in boxes.items() if box.address]
    if not usable:
        return Author(Mailbox())
    key = usable[0]
    passed_over = any("@" in as_text(row.value(each)) for each in asked[: asked.index(key) if asked else 0])
    is_alone = len({box.address for box in (*boxes.values(), *bare.values())} - {""}) == 1
    is_asked_plainly = bool(asked) and labels.is_plainly_the_writers(row.left[key][0])
    is_sure = is_asked_plainly and not passed_over and (is_alone or key.startswith("from"))
    row.take([key])
    # Some tools give the sender's name under `from`, and the address apart.
    senders = [each for each in ("from", "sender") if each in boxes and not boxes[each].address]
    name = _take_name(row) or boxes[key].name or as_mailbox(row.take(senders)).name
    return Author(Mailbox(boxes[key].address, name), is_sure)


def _take_name(row: FormRow) -> str:
    whole = row.take([*labels.NAME, *row.keys_where(labels.is_name_label)])
    if whole is not None and not isinstance(whole, Mapping):
        return tidy_name(f"{as_text(whole)} {_surname_apart(row, as_text(whole))}")
    parts = row if whole is None else FormRow(whole)
    first, last = (
        parts.take_text(parts.keys_where(fits)) for fits in (labels.is_first_name, labels.is_last_name)
    )
    return tidy_name(f"{first} {last}".strip() or as_text(whole))


def _surname_apart(row: FormRow, name: str) -> str:
    return "" if " " in name else row.take_text(row.keys_where(labels.is_last_name))

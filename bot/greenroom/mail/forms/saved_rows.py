"""What a saved row says of its own age and folder. What cannot be explained is left to a person."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from itertools import islice

from greenroom.base.saved_text import plain_key
from greenroom.base.written_dates import readings_of
from greenroom.domain.mail import Unsettled
from greenroom.mail.forms import labels
from greenroom.mail.forms.fields import take_headers
from greenroom.mail.forms.row import MAX_DEPTH, FormRow, as_text
from greenroom.mail.forms.webhooks import unwrap
from greenroom.mail.limits import MAX_FIELDS
from greenroom.mail.reading.filing import Filing, filed_by_names

# In figures, with a month's name in any language, or as Unix time.
_LIKE_A_DATE = re.compile(
    r"\b\d{1,4}([./-])\w{1,9}\1\d{1,4}(?!\d)|\b\d\d?\b\D{1,20}\b20\d\d\b|20\d\d\D{1,3}\d\d?\D{1,3}\d"
    r"|^1\d{9}(?:\d{3}|\d{6}|\.\d+)?$|^20\d{6}(?!\d)"
)
_LONGEST_DATE = 60
_ZONES_DIFFER = timedelta(days=1)
_ABOUT_TIME = frozenset("date datetime time timestamp ts when age".split())
_ABOUT_FILING = frozenset("status folder mailbox labels labelids flags".split())
_MARKS = frozenset("spam junk trash trashed deleted archived draft answered replied".split())
_LIVE = re.compile(
    r"|0|no|false|none|inbox|new|unread|read|seen|recent|open|active|pending|received|submitted|completed?|"
    r"important|starred|flagged|category\w+|ipaddress"
)
_SAID = (*labels.TEXT, *labels.HTML, *labels.SUBJECT, "snippet", "attachments")


def filing_of_row(fields: Mapping[str, object], *, is_a_table: bool) -> Filing | None:
    """None for JSON with `from`, a `body` and no trace of a date or a folder: a script is handing that over."""
    row = FormRow(unwrap(fields))
    cells = [
        cell
        for key, (label, value) in row.left.items()
        if key not in _SAID
        for cell in islice(_cells(label, value), MAX_FIELDS)
    ]
    is_plain = not is_a_table and "from" in fields and isinstance(fields.get("body"), str)
    filings = [(label, text) for label, text in cells if _tells_the_filing(label, text, is_plain=is_plain)]
    dated = [(label, text) for label, text in cells if _may_be_a_date(label, text, is_plain=is_plain)]
    if is_plain and not (filings or dated):
        return None
    found = {
        Unsettled.AGE: not _is_dated_beyond_doubt(row, dated),
        Unsettled.FOLDER: bool(filings),
    }
    filed_as = filed_by_names(text for label, text in filings if _is_about(label, _ABOUT_FILING))
    return Filing(None, filed_as, frozenset(filter(found.get, found)))


def _cells(label: str, value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    if depth < MAX_DEPTH and isinstance(value, Mapping | list):
        named = value.items() if isinstance(value, Mapping) else ((label, each) for each in value)
        for name, inner in islice(named, MAX_FIELDS):
            yield from _cells(str(name), inner, depth + 1)
    elif text := as_text(value):
        yield label, text


def _tells_the_filing(label: str, text: str, *, is_plain: bool) -> bool:
    """True unless the cell is about something else, or says that the mail is waiting."""
    if _LIVE.fullmatch(plain_key(text[:100])):
        return False
    is_a_mark = _is_about(label, _MARKS) and len(labels.words_of(label)) <= 3
    return (
        is_a_mark or _is_about(label, _ABOUT_FILING) or (not is_plain and bool(filed_by_names([text[:100]])))
    )


def _may_be_a_date(label: str, text: str, *, is_plain: bool) -> bool:
    if is_plain and (labels.is_date_label(label) or _is_about(label, _ABOUT_TIME)):
        return True
    return len(text) <= _LONGEST_DATE and "@" not in text and _LIKE_A_DATE.search(text) is not None


def _is_dated_beyond_doubt(row: FormRow, dated: list[tuple[str, str]]) -> bool:
    """A heading says when the mail came, and no other date in the row could be an earlier one."""
    headed = [as_text(row.value(key)) for key in row.keys_where(labels.is_date_label)]
    passed_on = take_headers(row).take_text(["date"])
    headed = headed if any(map(readings_of, headed)) else [passed_on]
    came = min((each for text in headed for each in readings_of(text)), default=None)
    if came is None:
        return not dated
    earliest = (min(readings_of(text), default=None) for _, text in dated)
    return all(each and each >= came - _ZONES_DIFFER for each in earliest)


def _is_about(label: str, words: frozenset[str]) -> bool:
    return plain_key(label) in words or not words.isdisjoint(labels.words_of(label)[-1:])

"""Bounds JSON before it is parsed: each `{}` is two bytes in a file and some eighty in memory."""

import re
from itertools import islice

from greenroom.mail.limits import MAX_JSON_VALUES, Refusal

_VALUE = re.compile(r'"[^"]*+"?|[\[{]|[^\s,:"\[\]{}]++')


def check_json_size(text: str) -> None:
    """Raises Refusal."""
    if len(text) <= MAX_JSON_VALUES:
        return
    values = _VALUE.finditer(text.replace("\\\\", "").replace('\\"', ""))
    if next(islice(values, MAX_JSON_VALUES, None), None):
        raise Refusal(
            f"The JSON has more than the limit of {MAX_JSON_VALUES:,} keys and values: "
            "give one mail a line, with the fields from, subject and body."
        )

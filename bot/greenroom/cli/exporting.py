"""`export`."""

import sys

from greenroom.cli.terminal import open_parts
from greenroom.digest.review_sheet import review_sheet


def export() -> None:
    parts = open_parts()
    # As bytes, so that neither the locale nor Windows changes the encoding or the line ends.
    sys.stdout.buffer.writelines(review_sheet(parts.ledger, parts.policy.hours.zone))
    sys.stdout.buffer.flush()

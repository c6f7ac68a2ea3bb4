"""Earned autonomy's share of the service."""

from functools import partial

from greenroom.autonomy.fall_back import FallBackMonitor
from greenroom.autonomy.track_record import sum_up_old_weeks
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.parts import Parts


def wire_autonomy(parts: Parts, assembly: Assembly) -> None:
    assembly.ticks += [
        FallBackMonitor(parts.ledger, parts.policy).tick,
        partial(sum_up_old_weeks, parts.ledger),
    ]

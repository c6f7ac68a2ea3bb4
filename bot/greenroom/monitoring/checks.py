"""Trying every configured service. A plain loop, so that one failure cannot hide another."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from greenroom.base.errors import UserError
from greenroom_agents.errors import Outage

Check = Callable[[], str]
"""Says what it found, or raises with the way to mend it."""


@dataclass(frozen=True)
class CheckOutcome:
    name: str
    ok: bool
    finding: str
    attempts: int = 1


def run_checks(checks: Mapping[str, Check], retry_after: Sequence[float] = ()) -> Iterator[CheckOutcome]:
    """A check that fails is tried again after each of those pauses, in seconds."""
    for name, check in checks.items():
        checked = _attempt(name, check)
        for seconds in retry_after:
            if not checked.ok:
                time.sleep(seconds)
                checked = replace(_attempt(name, check), attempts=checked.attempts + 1)
        yield checked


def _attempt(name: str, check: Check) -> CheckOutcome:
    try:
        return CheckOutcome(name, True, check())
    except (Outage, UserError) as problem:
        return CheckOutcome(name, False, str(problem))
    except Exception as error:
        return CheckOutcome(name, False, f"{type(error).__name__}: {error}")

"""The part of the service that `forget` runs itself, so that Slack stops showing a person at once."""

import threading

from greenroom.runtime.worker import Lane, Worker
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.digest import wire_digest
from greenroom.wiring.features import FEATURES
from greenroom.wiring.learning import wire_learning
from greenroom.wiring.parts import Parts
from greenroom.wiring.slack import wire_slack
from greenroom.wiring.upkeep import wire_lost_posts


def bring_slack_up_to_date(parts: Parts) -> bool:
    """Redraws without the service, and so without judging or sending. False if some of it is left over."""
    kinds = [kind for kind in FEATURES.task_kinds if kind.shows_cases]
    if parts.slack:
        assembly = Assembly(listening=False)
        wire_slack(parts, assembly)
        wire_learning(parts, assembly)
        wire_digest(parts, assembly)
        wire_lost_posts(parts, assembly)
        wanted = (
            {kind: run for kind, run in lane.handlers.items() if kind in kinds} for lane in assembly.lanes
        )
        lanes = [Lane(1, handlers) for handlers in wanted if handlers]
        Worker(parts.ledger, lanes, parts.settings.lease_seconds).run_until_idle(threading.Event())
    with parts.ledger.read() as books:
        is_behind = parts.slack is not None and books.tasks.due_kinds(kinds)
        return not is_behind and not books.erasure.posts_of_erased_cases()

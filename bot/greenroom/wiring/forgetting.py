"""The part of the service that `forget` runs itself, so that Slack stops showing a person at once."""

import threading

from greenroom.cases.tasks import CaseTask
from greenroom.digest.tasks import DigestTask
from greenroom.learning.tasks import LearningTask
from greenroom.runtime.tasks import NoticeTask
from greenroom.runtime.worker import Worker
from greenroom.upkeep.tasks import UpkeepTask
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.digest import wire_digest
from greenroom.wiring.learning import wire_learning
from greenroom.wiring.parts import Parts
from greenroom.wiring.slack import wire_slack
from greenroom.wiring.upkeep import wire_lost_posts

_SHOWS_CASES = (
    CaseTask.CARD,
    CaseTask.LISTING,
    NoticeTask.NOTICE,
    DigestTask.DIGEST,
    LearningTask.SUGGESTION,
    UpkeepTask.DELETE_ERASED_POSTS,
    UpkeepTask.FORGOTTEN,
)


def bring_slack_up_to_date(parts: Parts) -> bool:
    """Redraws without the service, and so without judging or sending. False if some of it is left over."""
    if parts.slack:
        assembly = Assembly(listening=False)
        wire_slack(parts, assembly)
        wire_learning(parts, assembly)
        wire_digest(parts, assembly)
        wire_lost_posts(parts, assembly)
        lanes = [lane for lane in assembly.lanes if set(lane.handlers) <= set(_SHOWS_CASES)]
        Worker(parts.ledger, lanes, parts.settings.lease_seconds).run_until_idle(threading.Event())
    with parts.ledger.read() as books:
        is_behind = parts.slack is not None and books.tasks.due_kinds(_SHOWS_CASES)
        return not is_behind and not books.erasure.posts_of_erased_cases()

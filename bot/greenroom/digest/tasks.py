"""Making and drawing a digest."""

from greenroom.ledger.running.tasks import SHOWS_CASES, Owner, TaskKind


class DigestTask(TaskKind):
    DIGEST = "digest", Owner.SHOW, SHOWS_CASES

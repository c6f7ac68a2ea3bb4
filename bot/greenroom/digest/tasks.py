"""Making and drawing a digest."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class DigestTask(TaskKind):
    DIGEST = "digest", Owner.SHOW

"""Following a refund that is under way."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class RefundTask(TaskKind):
    WATCH_REFUND = "watch-refund", Owner.CASE

"""Keeping a copy of a reply that has left."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class SendingTask(TaskKind):
    FILE_SENT = "file-sent", Owner.SHOW

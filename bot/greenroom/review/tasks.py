"""Bringing back a case that was put off."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class ReviewTask(TaskKind):
    WAKE = "wake", Owner.CASE

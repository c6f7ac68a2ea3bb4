"""Answering a “what if” that was asked in Slack."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class EvaluationTask(TaskKind):
    WHATIF = "whatif", Owner.SHOW

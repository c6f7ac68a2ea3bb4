"""Putting the reactions to tap on a new card."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class SlackTask(TaskKind):
    CARD_REACTIONS = "card-reactions", Owner.CASE

"""Reading the show's feed again."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class ShowTask(TaskKind):
    REFRESH_FEED = "refresh-feed", Owner.SHOW

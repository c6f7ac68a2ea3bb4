"""What Slack must do once a person is forgotten."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class UpkeepTask(TaskKind):
    DELETE_ERASED_POSTS = "delete-erased-posts", Owner.SHOW
    FORGOTTEN = "forgotten", Owner.SHOW

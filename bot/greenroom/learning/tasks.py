"""Finding suggestions, and drawing one."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class LearningTask(TaskKind):
    FIND_SUGGESTIONS = "find-suggestions", Owner.SHOW
    SUGGESTION = "suggestion", Owner.SHOW

"""Finding suggestions, and drawing one or the templates."""

from greenroom.ledger.running.tasks import Owner, TaskKind


class LearningTask(TaskKind):
    FIND_SUGGESTIONS = "find-suggestions", Owner.SHOW
    SUGGESTION = "suggestion", Owner.SHOW
    TEMPLATES = "templates", Owner.SHOW

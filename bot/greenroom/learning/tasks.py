"""Finding suggestions, and drawing one or the templates."""

from greenroom.ledger.running.tasks import SHOWS_CASES, Owner, TaskKind


class LearningTask(TaskKind):
    FIND_SUGGESTIONS = "find-suggestions", Owner.SHOW
    SUGGESTION = "suggestion", Owner.SHOW, SHOWS_CASES
    TEMPLATES = "templates", Owner.SHOW

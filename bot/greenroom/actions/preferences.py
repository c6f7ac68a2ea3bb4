"""The host's preferences: reading and editing them, and the edits that their overrides suggest."""

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, main_approvers, proposes, reads
from greenroom.base.errors import UserError
from greenroom.domain.records.suggestions import Suggestion, SuggestionStatus
from greenroom.evaluation.tasks import EvaluationTask
from greenroom.learning.preference_lines import with_line
from greenroom.learning.suggestions import apply_suggestion, open_suggestion, settle
from greenroom.ledger.records.show import PreferenceVersion
from greenroom.show.library import check_understood


@reads(main_approvers)
def in_force(context: Context) -> PreferenceVersion:
    return context.ports.library.preferences()


@reads(main_approvers)
def versions(context: Context, limit: int) -> list[PreferenceVersion]:
    with context.ledger.read() as books:
        return books.preferences.latest(limit)


@reads(main_approvers)
def version(context: Context, version_id: int) -> PreferenceVersion | None:
    with context.ledger.read() as books:
        return books.preferences.get(version_id)


@decides(main_approvers)
def edit(context: Context, text: str, *, based_on: int) -> PreferenceVersion:
    return context.ports.library.edit_preferences(text, context.actor, based_on=based_on)


@decides(main_approvers)
def add_line(context: Context, line: str, *, wanted: bool) -> PreferenceVersion:
    current = in_force(context)
    return edit(context, with_line(current.text, line, wanted=wanted), based_on=current.id)


@proposes(main_approvers)
def request_replay(context: Context, text: str, *, based_on: int) -> None:
    """The worker replays stored pitches under that text, and posts what would flip."""
    check_understood(text)
    with context.ledger.write() as books:
        books.tasks.request(EvaluationTask.WHATIF, books.learning.propose(text, based_on), urgent=True)


@decides(main_approvers)
def apply_replayed(context: Context, proposal_id: int) -> PreferenceVersion:
    with context.ledger.read() as books:
        proposal = books.learning.proposal(proposal_id)
    if in_force(context).id != proposal.based_on:
        raise UserError("The preferences have changed since this replay; try again with /greenroom whatif.")
    return edit(context, proposal.text, based_on=proposal.based_on)


@reads(main_approvers)
def suggestions(context: Context, *also: int | None) -> list[Suggestion]:
    """The open ones, and those with these ids."""
    with context.ledger.read() as books:
        return [
            each
            for each in books.learning.suggestions()
            if each.fate is SuggestionStatus.OPEN or each.id in also
        ]


@reads(main_approvers)
def try_suggestion(context: Context, suggestion_id: int) -> tuple[Suggestion, PreferenceVersion, str]:
    """The suggestion, the preferences in force, and their text with its line added."""
    with context.ledger.read() as books:
        suggestion = open_suggestion(books, suggestion_id)
    current = in_force(context)
    return suggestion, current, with_line(current.text, suggestion.line, wanted=suggestion.wanted)


@decides(main_approvers)
def accept_suggestion(context: Context, suggestion_id: int, line: str | None = None) -> PreferenceVersion:
    """`line` is the host's own wording of it."""
    with context.ledger.read() as books:
        suggested = open_suggestion(books, suggestion_id).line
    return apply_suggestion(
        context.ports.library, suggestion_id, suggested if line is None else line, context.actor
    )


@decides(main_approvers)
def dismiss_suggestion(context: Context, suggestion_id: int) -> None:
    with context.ledger.write() as books:
        settle(books, open_suggestion(books, suggestion_id).id, SuggestionStatus.DISMISSED, context.actor)

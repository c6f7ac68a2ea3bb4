"""`/greenroom report` and `whatif`, and the buttons and dialogs of suggested edits."""

import json
from collections.abc import Callable
from typing import Any

from slack_bolt import Ack, App

from greenroom.autonomy.trust import read_trust
from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor, Via
from greenroom.domain.records.suggestions import Fate
from greenroom.evaluation.tasks import EvaluationTask
from greenroom.learning.preference_lines import with_line
from greenroom.learning.suggestions import apply_suggestion, open_suggestion, settle
from greenroom.show.library import check_understood
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.listeners.dialogs import typed_in
from greenroom.slack.listeners.requests import Outcome, Reply, Request, Slow, Subcommand, TapHandler
from greenroom.slack.taps import Action, Tap
from greenroom.slack.views import trust as views
from greenroom.slack.views.blocks import Block, clip, modal, plain, section
from greenroom.slack.views.dialogs import typed_preferences
from greenroom.slack.views.show import source_of

_Submit = Callable[[ListenerContext, dict[str, str], dict[str, Any], Actor], str]


def _report(request: Request) -> list[Block]:
    with request.context.ledger.read() as books:
        return views.report_blocks(read_trust(books, request.context.policy))


def _whatif(request: Request) -> Reply:
    return views.whatif_dialog(request.context.library.preferences())


def _tap_suggestion(context: ListenerContext, tap: Tap, actor: Actor) -> Outcome:
    step, _, number = tap.choice.partition(":")
    with context.ledger.write() as books:
        suggestion = open_suggestion(books, int(number))
        if step == views.Step.DISMISS:
            settle(books, suggestion.id, Fate.DISMISSED, actor)
            return None
    in_force = context.library.preferences()
    edited = with_line(in_force.text, suggestion.line, wanted=suggestion.wanted)
    if step == views.Step.REPLAY:
        return _ask_for_replay(context, edited, in_force.id)
    return views.suggestion_dialog(suggestion, in_force.text, edited)


def _apply_proposal(context: ListenerContext, tap: Tap, actor: Actor) -> Outcome:
    with context.ledger.read() as books:
        proposal = books.learning.proposal(int(tap.choice.partition(":")[2]))
    if context.library.preferences().id != proposal.based_on:
        raise UserError("The preferences have changed since this replay; try again with /greenroom whatif.")
    saved = context.library.edit_preferences(proposal.text, actor, based_on=proposal.based_on)
    return f"Saved. New pitches are judged by {source_of(saved)}"


def _submit_whatif(context: ListenerContext, typed: dict[str, str], about: dict[str, Any], _: Actor) -> str:
    text = typed_preferences(typed, about)
    return _ask_for_replay(context, text, about["based_on"])


def _submit_suggestion(
    context: ListenerContext, typed: dict[str, str], about: dict[str, Any], actor: Actor
) -> str:
    saved = apply_suggestion(context.library, about["suggestion"], typed["line"], actor)
    return f"Saved. New pitches are judged by {source_of(saved)}"


def _ask_for_replay(context: ListenerContext, text: str, based_on: int) -> str:
    """A replay takes far longer than Slack waits, so the worker does it."""
    check_understood(text)
    with context.ledger.write() as books:
        books.tasks.request(EvaluationTask.WHATIF, books.learning.propose(text, based_on), urgent=True)
    return "Stored pitches are being replayed. The answer will appear with the cards, and nothing is changed."


SUBCOMMANDS: dict[str, Subcommand] = {
    "report": Subcommand("", "how far auto mode can be trusted", lambda _: Slow(_report)),
    "whatif": Subcommand("", "see what an edit of your preferences would flip", _whatif),
}
TAPS: dict[Action, TapHandler] = {Action.SUGGESTION: _tap_suggestion, Action.WHATIF: _apply_proposal}
_DIALOGS: dict[str, _Submit] = {
    views.WHATIF_DIALOG: _submit_whatif,
    views.SUGGESTION_DIALOG: _submit_suggestion,
}


def register_dialogs(app: App, context: ListenerContext) -> None:
    def on_submit(ack: Ack, body: dict[str, Any]) -> None:
        view = body["view"]
        typed = typed_in(view)
        about, actor = json.loads(view["private_metadata"]), Actor(body["user"]["id"], Via.BUTTON)
        try:
            said = _DIALOGS[view["callback_id"]](context, typed, about, actor)
        except UserError as refusal:
            ack(response_action="errors", errors={next(iter(typed)): clip(str(refusal), 1000)})
        else:
            ack(response_action="update", view=modal("Preferences", [section(plain(said))]))

    for callback_id in _DIALOGS:
        app.view(callback_id)(on_submit)

"""What past mail teaches, and the backtest. Each answer names people, so only whoever asked sees it."""

from greenroom.actions import history, preferences
from greenroom.base.errors import UserError
from greenroom.slack.listeners.requests import Command, Listeners, Outcome, Press, Reply, Slow, Submission
from greenroom.slack.views import history as views
from greenroom.slack.views.blocks import Block, modal, plain, section
from greenroom_agents.contracts import Outcome as PastOutcome

listeners = Listeners()


@listeners.subcommand("history [list, or correct ID OUTCOME]", "what your past mail has taught")
def _history(command: Command) -> Reply:
    match command.words.lower().split():
        case []:
            return Slow(lambda: views.lessons_blocks(history.summary(command), history.lessons(command)))
        case ["list"]:
            return Slow(lambda: views.threads_blocks(history.threads(command), command.policy.hours))
        case ["backtest"]:
            return _backtest(command)
        case ["correct", number, outcome] if number.isdecimal() and outcome in tuple(PastOutcome):
            thread = history.correct(command, int(number[:12]), PastOutcome(outcome))
            return f"Thread {thread.id} is now {outcome}. No later import changes that."
    raise UserError(
        "Type history, history list, or history correct with a thread's number and invited, declined, "
        "unanswered or other. Importing and clearing are done at the terminal."
    )


@listeners.subcommand("backtest", "how much of your past mail would have been handled alone")
def _backtest(command: Command) -> Reply:
    return Slow(
        lambda: views.backtest_blocks(*history.backtest(command)),
        meanwhile="Judging your past pitches again. That can take some minutes.",
    )


@listeners.button(views.OFFERED_LINE)
def _preview_line(press: Press) -> Outcome:
    side, _, text = press.tap.choice.partition(":")
    return views.line_dialog(text, wanted=side == views.WANTED)


@listeners.dialog(views.OFFERED_LINE)
def _accept_line(form: Submission) -> Block:
    preferences.add_line(form, form.typed["line"], wanted=form.about["wanted"])
    return modal("Preferences", [section(plain("Added. New pitches are judged by it."))])

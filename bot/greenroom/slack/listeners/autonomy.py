"""The mode, pausing, and the report on trust."""

from greenroom.actions import autonomy, history, listing
from greenroom.base.errors import UserError
from greenroom.domain.mode import Mode
from greenroom.slack.listeners.requests import Command, Listeners, Outcome, Press, Reply, Slow
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import Block, actions, button, literal
from greenroom.slack.views.history import backtest_beside_report
from greenroom.slack.views.overview import LINES, mode_blocks
from greenroom.slack.views.trust import report_blocks

listeners = Listeners()


@listeners.subcommand("report", "how far auto mode can be trusted")
def _report(command: Command) -> Reply:
    return Slow(
        lambda: (
            report_blocks(autonomy.report(command)) + backtest_beside_report(history.latest_backtest(command))
        )
    )


@listeners.subcommand("mode [shadow, review or auto]", "show or switch the mode")
def _mode(command: Command) -> Reply:
    if not command.words:
        return mode_blocks(listing.overview(command, LINES))
    if command.words.lower() not in tuple(Mode):
        raise UserError("The modes are shadow, review and auto.")
    mode = Mode(command.words.lower())
    return (
        Slow(lambda: _offer_auto(command)) if mode is Mode.AUTO else str(autonomy.switch_mode(command, mode))
    )


def _offer_auto(command: Command) -> list[Block]:
    record, warning = autonomy.case_against_auto(command)
    confirm = button(
        "Switch to auto", Tap(TapKind.SWITCH_MODE, Mode.AUTO), "danger" if warning else "primary"
    )
    return [*literal("\n".join(record)), *literal(warning or ""), actions(confirm)]


@listeners.button(TapKind.SWITCH_MODE)
def _switch_mode(press: Press) -> Outcome:
    return str(autonomy.switch_mode(press, Mode(press.tap.choice), confirmed=True))


@listeners.subcommand("pause", "let no reply leave")
def _pause(command: Command) -> Reply:
    return autonomy.set_paused(command, True)


@listeners.subcommand("resume", "let replies leave again")
def _resume(command: Command) -> Reply:
    return autonomy.set_paused(command, False)

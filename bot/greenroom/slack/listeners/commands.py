"""/greenroom and its subcommands. Every answer is seen only by the person who asked."""

import difflib
from functools import partial
from typing import Any

import structlog
from slack_bolt import Ack

from greenroom.autonomy import modes
from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor, Via
from greenroom.domain.cases.contacts import Standing
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.mode import Mode
from greenroom.review import recovery, senders
from greenroom.slack.listeners import digest, trust
from greenroom.slack.listeners.buttons import preferences_dialog
from greenroom.slack.listeners.context import FAILED, ListenerContext
from greenroom.slack.listeners.requests import Reply, Request, Slow, Subcommand
from greenroom.slack.taps import Action, Tap
from greenroom.slack.views import overview, show
from greenroom.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    clip,
    formatted,
    literal,
    section,
)
from greenroom.slack.views.card import card
from greenroom.slack.views.dialogs import pitch_dialog
from greenroom.slack.views.lines import case_lines, open_button
from greenroom.slack.views.people import people_dialog

log = structlog.get_logger()

_PREFERENCE_VERSIONS_SHOWN = 6


def _help(_: Request) -> Reply:
    lines = [
        f"`{name} {each.takes}`".replace(" `", "`") + f"  {each.does}" for name, each in SUBCOMMANDS.items()
    ]
    reactions = (
        "On a card, ✅ invites the guest, ❌ declines, and 🤔 leaves it to you. Take a reaction off to undo."
    )
    return [
        section(formatted(reactions)),
        section(formatted("\n".join(["Type `/greenroom` and then:", *lines]))),
    ]


def _queue(request: Request) -> Reply:
    now = request.context.overview()
    return [
        *overview.mode_blocks(now),
        *overview.queue_blocks(now),
        *overview.held_blocks(now, request.context.policy.hours),
    ]


def _show(request: Request) -> Reply:
    dossier = request.context.dossier(request.case_id)
    read_it = section(formatted("Read the mail itself:"), open_button(dossier.case))
    return [*card(dossier, request.context.policy.hours).blocks, read_it]


def _search(request: Request) -> list[Block]:
    if not request.words:
        raise UserError("Give some words to look for: a guest, a sender or a topic.")
    with request.context.ledger.read() as books:
        return case_lines(
            books.cases.search(request.words, overview.LINES), 0, "No case has all those words."
        )


def _ignored(request: Request) -> Reply:
    with request.context.ledger.read() as books:
        return case_lines(
            books.cases.latest({State.IGNORED, State.REFUSED}, overview.LINES), 0, "Nothing was skipped."
        )


def _stats(request: Request) -> Reply:
    now = request.context.overview()
    return [*overview.mode_blocks(now), *overview.week_blocks(now)]


def _prefs(request: Request) -> Reply:
    context = request.context
    if request.words.lower() == "edit":
        return preferences_dialog(context, None)
    in_force = context.library.preferences()
    with context.ledger.read() as books:
        history = books.preferences.latest(_PREFERENCE_VERSIONS_SHOWN)
    return show.preferences_blocks(in_force, history, context.policy.hours)


def _mode(request: Request) -> Reply | Slow:
    context = request.context
    if not request.words:
        return overview.mode_blocks(context.overview())
    if request.words.lower() not in tuple(Mode):
        raise UserError("The modes are shadow, review and auto.")
    mode = Mode(request.words.lower())
    if mode is Mode.AUTO:
        return Slow(_offer_auto)
    with context.ledger.write() as books:
        return str(modes.switch_mode(books, context.policy, mode, request.actor))


def _offer_auto(request: Request) -> list[Block]:
    with request.context.ledger.read() as books:
        record, warning = modes.case_against_auto(books, request.context.policy)
    confirm = button("Switch to auto", Tap(Action.SWITCH_MODE, Mode.AUTO), "danger" if warning else "primary")
    return [*literal("\n".join(record)), *literal(warning or ""), actions(confirm)]


def _pause(paused: bool, request: Request) -> Reply:
    with request.context.ledger.write() as books:
        return modes.set_paused(books, paused, request.actor)


def _retry(request: Request) -> Reply:
    request.context.check_may(request.actor.name, request.case_id)
    return recovery.retry(
        request.context.ledger,
        request.context.policy,
        request.context.read_mail,
        request.case_id,
        request.actor,
    )


def _set_standing(standing: Standing, request: Request) -> Reply:
    with request.context.ledger.write() as books:
        if request.words:
            return senders.set_standing(
                books, request.context.policy, request.address, standing, request.actor
            )
        listed = [pattern for pattern, rule in books.contacts.rules().items() if rule is standing]
    return literal(clip(f"{standing.capitalize()}: {', '.join(listed) or 'nobody'}", 9000))


def _remove_standing(standing: Standing, request: Request) -> Reply:
    with request.context.ledger.write() as books:
        return senders.remove_standing(books, request.address, standing, request.actor)


SUBCOMMANDS = {
    "queue": Subcommand("", "what waits for you, best first", _queue),
    "show": Subcommand("CASE", "one case", _show),
    "people": Subcommand(
        "CASE",
        "who is who on a case; split or merge it",
        lambda request: people_dialog(request.context.dossier(request.case_id), from_view=False),
    ),
    "search": Subcommand("WORDS", "find a case", lambda _: Slow(_search)),
    "ignored": Subcommand("", "what was skipped, and why", _ignored),
    "stats": Subcommand("", "the last seven days", _stats),
    **digest.SUBCOMMANDS,
    **trust.SUBCOMMANDS,
    "prefs": Subcommand("[edit]", "your preferences and their history", _prefs),
    "guests": Subcommand(
        "", "recent guests", lambda request: show.guests_blocks(request.context.library.show())
    ),
    "pitch": Subcommand("", "paste a pitch that came another way", lambda _: pitch_dialog()),
    "mode": Subcommand("[shadow, review or auto]", "show or switch the mode", _mode),
    "pause": Subcommand("", "let no reply leave", partial(_pause, True)),
    "resume": Subcommand("", "let replies leave again", partial(_pause, False)),
    "retry": Subcommand("CASE", "try a stuck case again, or rescue a skipped one", _retry),
    "block": Subcommand(
        "[ADDRESS or DOMAIN]", "ignore a sender, or list them", partial(_set_standing, Standing.BLOCKED)
    ),
    "unblock": Subcommand(
        "ADDRESS or DOMAIN", "take a block back", partial(_remove_standing, Standing.BLOCKED)
    ),
    "trust": Subcommand(
        "[ADDRESS or DOMAIN]", "always see a sender's pitches", partial(_set_standing, Standing.TRUSTED)
    ),
    "untrust": Subcommand(
        "ADDRESS or DOMAIN", "take trust back", partial(_remove_standing, Standing.TRUSTED)
    ),
    "help": Subcommand("", "this list", _help),
}


def handle_command(context: ListenerContext, ack: Ack, body: dict[str, Any]) -> None:
    name, *rest = body.get("text", "").split() or ["help"]
    request = Request(context, Actor(body["user_id"], Via.COMMAND), " ".join(rest))
    try:
        reply = _subcommand(name.lower()).run(request)
    except UserError as refusal:
        reply = str(refusal)
    if isinstance(reply, Slow):
        ack()
        context.afterwards(lambda: context.respond(body, _message(context, name, _read(reply, request))))
    elif isinstance(reply, dict):
        ack()
        context.afterwards(lambda: context.api.call("views.open", trigger_id=body["trigger_id"], view=reply))
    else:
        ack(_message(context, name, reply).payload | {"response_type": "ephemeral"})


def _read(slow: Slow, request: Request) -> str | list[Block]:
    """Bolt's error handler is past by now, and a failure must not leave the person waiting."""
    try:
        return slow.read(request)
    except UserError as refusal:
        return str(refusal)
    except Exception:
        log.exception("a Slack request failed")
        return FAILED


def _message(context: ListenerContext, name: str, reply: str | list[Block]) -> Message:
    return context.saying(reply) if isinstance(reply, str) else Message(f"Greenroom: {name}", reply)


def _subcommand(name: str) -> Subcommand:
    if name in SUBCOMMANDS:
        return SUBCOMMANDS[name]
    guess = "".join(
        f" Did you mean {close}?" for close in difflib.get_close_matches(name[:20], SUBCOMMANDS, 1)
    )
    raise UserError(f"There is no subcommand “{name[:40]}”.{guess} /greenroom help lists them all.")

"""Pasting a pitch, and blocking or trusting senders."""

import re
from functools import partial

from greenroom.actions import inbox, senders
from greenroom.domain.cases.contacts import Standing
from greenroom.slack.listeners.requests import Command, Listeners, Reply, Submission
from greenroom.slack.views.blocks import Block, clip, literal, modal_saying
from greenroom.slack.views.dialogs import Dialog, pitch_dialog

listeners = Listeners()


@listeners.subcommand("pitch", "paste a pitch that came another way")
def _pitch(_: Command) -> Reply:
    return pitch_dialog()


@listeners.dialog(Dialog.PITCH)
def _paste(form: Submission) -> Block:
    stored = inbox.paste_pitch(form, form.typed["sender"], form.typed["subject"], form.typed["body"])
    news = "is being judged, and its card will follow" if stored.is_new else "has this very mail already"
    return modal_saying("Paste a pitch", f"Case {stored.case_id} {news}.")


def _set(standing: Standing, command: Command) -> Reply:
    if command.words:
        return senders.set_standing(command, _address(command), standing)
    listed = ", ".join(senders.with_standing(command, standing)) or "nobody"
    return literal(clip(f"{standing.capitalize()}: {listed}", 9000))


def _remove(standing: Standing, command: Command) -> Reply:
    return senders.remove_standing(command, _address(command), standing)


def _address(command: Command) -> str:
    """Slack may wrap an address or domain as <mailto:a@b.c|a@b.c>."""
    return re.sub(r"^<(?:[^|>]*\|)?(?:mailto:)?([^>]*)>$", r"\1", command.words)


listeners.subcommand("block [ADDRESS or DOMAIN]", "ignore a sender, or list them")(
    partial(_set, Standing.BLOCKED)
)
listeners.subcommand("unblock ADDRESS or DOMAIN", "take a block back")(partial(_remove, Standing.BLOCKED))
listeners.subcommand("trust [ADDRESS or DOMAIN]", "always see a sender's pitches")(
    partial(_set, Standing.TRUSTED)
)
listeners.subcommand("untrust ADDRESS or DOMAIN", "take trust back")(partial(_remove, Standing.TRUSTED))

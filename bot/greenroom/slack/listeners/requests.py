"""What a subcommand or a tap is given, and what it gives back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.taps import Tap
from greenroom.slack.views.blocks import Block

Reply = str | list[Block] | Block
"""Words, a message's blocks, or a dialog."""
Outcome = str | Block | None
"""Words for the person, a dialog to show them, or None where the redrawn message is the answer."""
TapHandler = Callable[[ListenerContext, Tap, Actor], Outcome]


def read_case_id(typed: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,12}", typed):
        raise UserError("Give the number of a case, which is at the foot of its card.")
    return int(typed.removeprefix("#"))


@dataclass(frozen=True)
class Request:
    context: ListenerContext
    actor: Actor
    words: str

    @property
    def case_id(self) -> int:
        return read_case_id(self.words)

    @property
    def address(self) -> str:
        """Slack may wrap an address or domain as <mailto:a@b.c|a@b.c>."""
        return re.sub(r"^<(?:[^|>]*\|)?(?:mailto:)?([^>]*)>$", r"\1", self.words)


class Slow(NamedTuple):
    """A reply that reads the whole record, which may take longer than Slack waits for an acknowledgement."""

    read: Callable[[Request], str | list[Block]]


class Subcommand(NamedTuple):
    takes: str
    does: str
    run: Callable[[Request], Reply | Slow]

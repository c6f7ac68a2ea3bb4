"""Showing the host their invitation and decline, and keeping what they make of them."""

from dataclasses import dataclass

from greenroom.domain.cases.approval import Actor
from greenroom.domain.replies.templates import Template
from greenroom.domain.replies.wording import template_of
from greenroom.learning.tasks import LearningTask
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.records.past_replies import REVISION
from greenroom.show.library import text_hash
from greenroom.show.voice import TEMPLATES, save_template
from greenroom_agents.contracts import Show

_DRAWN_FOR = "templates-drawn-for"


@dataclass(frozen=True)
class ShownTemplate:
    which: Template
    text: str
    is_saved: bool
    is_learnt: bool

    @property
    def source(self) -> str:
        if self.is_saved:
            return "as you saved it"
        return "from your past replies" if self.is_learnt else "in Greenroom's words"

    @property
    def version(self) -> str:
        return text_hash(self.text)[:16]


def shown_templates(show: Show) -> list[ShownTemplate]:
    saved, is_learnt = show.voice.saved, show.voice.is_learnt
    return [ShownTemplate(which, template_of(which, show), which in saved, is_learnt) for which in Template]


def change_template(books: Books, which: Template, text: str, actor: Actor) -> None:
    """An empty text resets it."""
    save_template(books, which, text)
    books.audit.record(None, "template-saved" if text else "template-reset", actor.name, template=which)


def redraw_when_changed(ledger: Ledger) -> None:
    """The message in Slack follows every import, erasure and edit."""
    with ledger.read() as books:
        revision, drawn_for = books.controls.get(REVISION), books.controls.get(_DRAWN_FOR)
        state = text_hash(repr((revision, books.controls.get(TEMPLATES))))
    if drawn_for == state or (revision is None and drawn_for is None):
        return
    with ledger.write() as books:
        books.controls.set(_DRAWN_FOR, state)
        books.tasks.request(LearningTask.TEMPLATES, "all")

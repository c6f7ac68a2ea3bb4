"""Submitted dialogs. A refusal leaves the dialog open, so that nothing typed is lost."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from email.utils import parseaddr
from typing import Any

from slack_bolt import Ack

from greenroom.actions import people
from greenroom.actions.context import Context
from greenroom.base.errors import UserError
from greenroom.base.saved_text import clean_text
from greenroom.conversations import host_questions
from greenroom.domain.cases.approval import Actor, Draft, Verdict, Via
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.contacts import is_address
from greenroom.domain.replies.drafts import why_unsendable
from greenroom.inbox.intake import store
from greenroom.ledger.books import Books
from greenroom.review import verdicts
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.listeners.requests import read_case_id
from greenroom.slack.views.blocks import Block, clip, formatted, modal, plain, section
from greenroom.slack.views.dialogs import Dialog, case_view, typed_preferences
from greenroom.slack.views.people import typed_changes
from greenroom.slack.views.show import source_of


class FieldError(UserError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class DialogHandler:
    context: ListenerContext

    def handle(self, ack: Ack, body: dict[str, Any]) -> None:
        view, actor = body["view"], Actor(body["user"]["id"], Via.BUTTON)
        typed = typed_in(view)
        about = json.loads(view.get("private_metadata") or "{}")
        try:
            following = self._submit(Dialog(view["callback_id"]), typed, about, actor)
        except UserError as refusal:
            field = refusal.field if isinstance(refusal, FieldError) else next(iter(typed))
            ack(response_action="errors", errors={field: clip(str(refusal), 1000)})
            return
        if following:
            ack(response_action="update", view=following)
        else:
            ack()

    def _submit(
        self, dialog: Dialog, typed: dict[str, str], about: dict[str, Any], actor: Actor
    ) -> Block | None:
        if dialog is Dialog.PITCH:
            return self._paste_pitch(typed, actor)
        if dialog is Dialog.PREFERENCES:
            return self._save_preferences(typed, about, actor)
        policy, case_id, version = self.context.policy, about["case"], about["version"]
        if dialog in (Dialog.PEOPLE, Dialog.SPLIT, Dialog.MERGE):
            return modal("Greenroom", [section(plain(self._correct(dialog, typed, case_id, version, actor)))])
        self.context.check_may(actor.name, case_id)
        with self.context.ledger.write() as books:
            if dialog is Dialog.TIME:
                start = datetime.fromisoformat(f"{typed['day']}T{typed['clock']}").replace(
                    tzinfo=policy.hours.zone
                )
                host_questions.pick_time(books, policy, case_id, start.astimezone(UTC), actor)
            elif dialog is Dialog.LATER:
                verdicts.put_off(
                    books, policy, case_id, date.fromisoformat(typed["day"]), actor, version=version
                )
            else:
                self._save_reply(books, dialog, books.cases.get(case_id), version, typed, actor)
        return case_view(self.context.dossier(case_id), policy.hours) if about["from_view"] else None

    def _correct(
        self, dialog: Dialog, typed: dict[str, str], case_id: int, version: int, actor: Actor
    ) -> str:
        asking = Context(self.context.ports, actor), case_id
        if dialog is Dialog.SPLIT:
            mail_id = int(typed["mail"]) if typed.get("mail") else None
            return f"Case {people.split(*asking, mail_id=mail_id, guest=typed['guest']).id} is being judged."
        if dialog is Dialog.MERGE:
            return f"Case {case_id} joined case {people.merge(*asking, read_case_id(typed['into'])).id}."
        changes = typed_changes(typed, people.of_case(*asking))
        case = people.correct(*asking, changes, guest_name=typed.get("guest") or None, version=version)
        return f"Saved. Replies go to {case.correspondent}."

    def _save_reply(
        self, books: Books, dialog: Dialog, case: Case, version: int, typed: dict[str, str], actor: Actor
    ) -> None:
        policy, drafts = self.context.policy, books.drafts.current(case.id)
        verdicts.check_open(books, policy, case, version, also_decided=dialog is Dialog.EDIT)
        if dialog is Dialog.EDIT:
            edited = {
                each: _typed_draft(draft, typed, each) for each, draft in drafts.items() if each in typed
            }
            verdicts.edit(books, policy, case.id, edited, actor, version=version)
        else:
            written = _typed_draft(drafts[Verdict.ASK], typed, "body")
            verdicts.decide(books, policy, case.id, Verdict.ASK, actor, version=version, written=written)

    def _paste_pitch(self, typed: dict[str, str], actor: Actor) -> Block:
        if not is_address(parseaddr(typed["sender"])[1]):
            raise FieldError("sender", "Give an address, such as Jo Lee <jo@example.com>.")
        fields = {"from": typed["sender"], "subject": typed["subject"], "body": typed["body"]}
        incoming = self.context.read_fields(fields, f"pasted in Slack by {actor.name}")
        if incoming.refusal:
            raise FieldError("body", incoming.refusal)
        with self.context.ledger.write() as books:
            stored = store(books, incoming, self.context.policy, pasted_by=actor)
        news = "is being judged, and its card will follow" if stored.is_new else "has this very mail already"
        return modal("Paste a pitch", [section(plain(f"Case {stored.case_id} {news}."))])

    def _save_preferences(self, typed: dict[str, str], about: dict[str, Any], actor: Actor) -> Block:
        text = typed_preferences(typed, about)
        saved = self.context.library.edit_preferences(text, actor, based_on=about["based_on"])
        return modal(
            "Preferences", [section(formatted(f"Saved. New pitches are judged by {source_of(saved)}"))]
        )


def _typed_draft(original: Draft, typed: dict[str, str], body_field: str) -> Draft:
    draft = replace(original, recipient=typed["recipient"].lower(), body=typed[body_field])
    for field, problem in why_unsendable(draft).items():
        raise FieldError(body_field if field == "body" else field, problem)
    return draft


def typed_in(view: dict[str, Any]) -> dict[str, str]:
    return {
        block_id: clean_text(_value_of(entry)).strip()
        for block_id, entries in view["state"]["values"].items()
        for entry in entries.values()
    }


def _value_of(entry: dict[str, Any]) -> str:
    return str(
        entry.get("value")
        or entry.get("selected_date")
        or (entry.get("selected_option") or {}).get("value", "")
    )

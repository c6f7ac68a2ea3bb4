"""Correcting who is who, and splitting or merging cases."""

from greenroom.actions import people, viewing
from greenroom.slack.listeners.requests import (
    Command,
    Listeners,
    Outcome,
    Press,
    Reply,
    Submission,
    read_case_id,
)
from greenroom.slack.taps import TapKind
from greenroom.slack.views.blocks import Block, modal_saying
from greenroom.slack.views.dialogs import Dialog
from greenroom.slack.views.people import merge_dialog, people_dialog, split_dialog, typed_changes

listeners = Listeners()


@listeners.subcommand("people CASE", "who is who on a case; split or merge it")
def _people(command: Command) -> Reply:
    return people_dialog(viewing.dossier(command, read_case_id(command.words)), from_view=False)


@listeners.button(TapKind.PEOPLE)
def _open_people(press: Press) -> Outcome:
    return people_dialog(viewing.before_changing(press, press.tap.case_id), from_view=press.in_a_dialog)


@listeners.dialog(Dialog.PEOPLE)
def _correct(form: Submission) -> Block:
    case_id, guest = form.about["case"], form.typed.get("guest") or None
    changes = typed_changes(form.typed, people.of_case(form, case_id))
    case = people.correct(form, case_id, changes, guest_name=guest, version=form.about["version"])
    return modal_saying("Greenroom", f"Saved. Replies go to {case.correspondent}.")


@listeners.button(TapKind.ACCEPT)
def _accept(press: Press) -> None:
    people.accept(press, press.tap.case_id, int(press.tap.choice), version=press.tap.number)


@listeners.button(TapKind.SPLIT)
def _split_button(press: Press) -> Outcome:
    case_id, mail = press.tap.case_id, press.tap.choice
    if mail:
        return f"That mail is case {people.split(press, case_id, mail_id=int(mail), guest=None).id} now."
    return split_dialog(
        viewing.before_changing(press, case_id), press.policy.hours, from_view=press.in_a_dialog
    )


@listeners.dialog(Dialog.SPLIT)
def _split(form: Submission) -> Block:
    mail_id = int(form.typed["mail"]) if form.typed.get("mail") else None
    new = people.split(form, form.about["case"], mail_id=mail_id, guest=form.typed["guest"])
    return modal_saying("Greenroom", f"Case {new.id} is being judged.")


@listeners.button(TapKind.MERGE)
def _open_merge(press: Press) -> Outcome:
    return merge_dialog(viewing.before_changing(press, press.tap.case_id), from_view=press.in_a_dialog)


@listeners.dialog(Dialog.MERGE)
def _merge(form: Submission) -> Block:
    into = people.merge(form, form.about["case"], read_case_id(form.typed["into"]))
    return modal_saying("Greenroom", f"Case {form.about['case']} joined case {into.id}.")

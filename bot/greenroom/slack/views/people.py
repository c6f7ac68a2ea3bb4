"""The dialogs in which the host corrects who is who, and what they say once they are filled in."""

import re

from greenroom.cases.presenting.dossier import Dossier
from greenroom.conversations.corrections import PersonChange
from greenroom.conversations.regrouping import can_be_split_off
from greenroom.domain.cases.people import CasePeople, Person, PersonRole
from greenroom.domain.times.hours import Hours
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import Block, actions, button, context, formatted
from greenroom.slack.views.dialogs import Dialog, case_dialog, choice_field, text_field
from greenroom_agents.contracts import Kind

_DROPPED = "dropped"
_STANDINGS = {
    PersonRole.GUEST: "The guest",
    PersonRole.REPRESENTATIVE: "Speaks for them",
    PersonRole.NOMINATOR: "Only suggested them",
    PersonRole.REQUESTER: "Made the request",
    PersonRole.COPIED: "Copied, with no say",
    _DROPPED: "Dropped: gets nothing more",
}
_OPTIONAL = {"optional": True}
_MAILS_LISTED = 20


def people_dialog(dossier: Dossier, *, from_view: bool) -> Block:
    case, cast = dossier.case, dossier.cast
    blocks = [text_field("correspondent", "Replies go to", case.correspondent)]
    if case.kind is Kind.PITCH:
        added = ", ".join(each.address for each in cast.present if each.added)
        blocks += [
            text_field("guest", "The guest's name", case.guest_name or "") | _OPTIONAL,
            text_field("added", "Also on the calendar invitation (addresses)", added) | _OPTIONAL,
        ]
    blocks += [
        choice_field(f"person-{each.id}", each.label, _STANDINGS, _standing(each)) for each in cast.people
    ]
    blocks += [
        context(formatted("Saving sends nothing. It takes back a verdict that has not been carried out.")),
        actions(
            button("Split this case…", Tap.on(TapKind.SPLIT, case.id)),
            button("Merge it into another…", Tap.on(TapKind.MERGE, case.id)),
        ),
    ]
    return case_dialog(Dialog.PEOPLE, "People", "Save", blocks, dossier, from_view)


def typed_changes(typed: dict[str, str], cast: CasePeople) -> list[PersonChange]:
    """The new correspondent comes first, so that the old one can be dropped in the same breath."""
    changes = []
    if typed["correspondent"].lower() != cast.correspondent:
        changes.append(PersonChange(typed["correspondent"], gets_replies=True))
    wanted = re.findall(r"[^\s,;]+", typed.get("added", "").lower())
    before = [each.address for each in cast.present if each.added and "added" in typed]
    changes += [PersonChange(each, attends=True) for each in wanted if each not in before]
    changes += [PersonChange(each, attends=False) for each in before if each not in wanted]
    for person in cast.people:
        chosen = typed.get(f"person-{person.id}") or _standing(person)
        if chosen != _standing(person):
            role = None if chosen == _DROPPED else PersonRole(chosen)
            changes.append(PersonChange(person.address, role=role, dropped=role is None))
    return changes


def split_dialog(dossier: Dossier, hours: Hours, *, from_view: bool) -> Block:
    mails = {
        str(each.id): f"{hours.spell(each.received_at)}, from {each.said.sender}"
        for each in can_be_split_off(dossier.mails)[-_MAILS_LISTED:]
    }
    blocks = [text_field("guest", "A further guest whom its mail offers") | _OPTIONAL]
    if mails:
        blocks.append(choice_field("mail", "Or a mail that belongs elsewhere", mails) | _OPTIONAL)
    return case_dialog(Dialog.SPLIT, "Split", "Split off", blocks, dossier, from_view)


def merge_dialog(dossier: Dossier, *, from_view: bool) -> Block:
    likely = next((str(each.id) for each in dossier.namesakes), "")
    blocks = [
        text_field("into", "The number of the case that it belongs to", likely),
        context(formatted("Its mail and people move there. Replies go where that case's go now.")),
    ]
    return case_dialog(Dialog.MERGE, "Merge", "Merge", blocks, dossier, from_view)


def _standing(person: Person) -> str:
    return _DROPPED if person.dropped else person.role

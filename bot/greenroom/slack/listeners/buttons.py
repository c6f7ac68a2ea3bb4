"""Buttons and menus, wherever they are: on a card, in a list, in a dialog or on the Home tab."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from slack_bolt import Ack

from greenroom.actions import people
from greenroom.actions.context import Context
from greenroom.autonomy.modes import switch_mode
from greenroom.base.errors import UserError
from greenroom.cases.dossier import Dossier
from greenroom.conversations import host_questions
from greenroom.domain.cases.approval import Actor, DeclineReason, Verdict, Via
from greenroom.domain.mode import Mode
from greenroom.refunds.drafting import choose_cancelling
from greenroom.review import recovery, verdicts
from greenroom.slack.listeners import digest, trust
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.listeners.reactions import NOT_AN_APPROVER
from greenroom.slack.listeners.requests import Outcome
from greenroom.slack.taps import Action, Tap
from greenroom.slack.views import dialogs
from greenroom.slack.views.blocks import DIVIDER, Block, modal
from greenroom.slack.views.card import card
from greenroom.slack.views.people import merge_dialog, people_dialog, split_dialog
from greenroom.triage import desks
from greenroom_agents.contracts import Kind

_ELSEWHERE = digest.TAPS | trust.TAPS
_BLOCKS = (Verdict.BLOCK_SENDER, Verdict.BLOCK_DOMAIN)
_USUAL_DELAY = timedelta(days=7)


@dataclass(frozen=True)
class ButtonHandler:
    context: ListenerContext

    def handle(self, ack: Ack, body: dict[str, Any]) -> None:
        chosen = body["actions"][0]
        value = chosen.get("value") or (chosen.get("selected_option") or {}).get("value", "")
        try:
            tap = Tap.from_value(value)
        except ValueError:
            ack()
            self.context.afterwards(lambda: self.answer(body, None, "I do not know that button any more."))
            return
        try:
            self._check_may(body["user"]["id"], tap)
        except UserError as refusal:
            ack()
            self.context.afterwards(partial(self.answer, body, None, str(refusal)))
            return
        try:
            outcome = self._act(tap, Actor(body["user"]["id"], Via.BUTTON), _is_in_a_dialog(body))
        except UserError as refusal:
            outcome = str(refusal)
        ack()
        self.context.afterwards(lambda: self.answer(body, tap, outcome))

    def answer(self, body: dict[str, Any], tap: Tap | None, outcome: Outcome) -> None:
        context, hours = self.context, self.context.policy.hours
        if isinstance(outcome, dict):
            if _is_in_a_dialog(body):
                context.api.call("views.update", view_id=body["view"]["id"], view=outcome)
            else:
                context.api.call("views.open", trigger_id=body["trigger_id"], view=outcome)
            return
        banner = [*context.saying(outcome).blocks, DIVIDER] if outcome else []
        if "view" in body:
            if _is_in_a_dialog(body):
                about_a_case = (
                    tap and tap.targets and dialogs.case_view(context.dossier(tap.case_id), hours, banner)
                )
                view = about_a_case or modal("Greenroom", banner or context.saying("Done.").blocks)
                context.api.call("views.update", view_id=body["view"]["id"], view=view)
            context.publish_home(body["user"]["id"], [] if _is_in_a_dialog(body) else banner)
        elif outcome:
            context.respond(body, context.saying(outcome))
        elif tap and body.get("container", {}).get("is_ephemeral"):
            context.respond(body, card(context.dossier(tap.case_id), hours), replace=True)

    def _check_may(self, user: str, tap: Tap) -> None:
        if tap.targets and tap.action not in _ELSEWHERE:
            self.context.check_may(user, tap.case_id, only_reading=tap.action is Action.OPEN)
        # A block reaches every desk, so it is not one desk's to make.
        is_for_a_desk = tap.targets and tap.action not in _ELSEWHERE and tap.choice not in _BLOCKS
        if not is_for_a_desk and user not in self.context.policy.staffing.main.approvers:
            raise UserError(NOT_AN_APPROVER)

    def _act(self, tap: Tap, actor: Actor, from_view: bool) -> Outcome:
        context, policy = self.context, self.context.policy
        if handler := _ELSEWHERE.get(tap.action):
            return handler(context, tap, actor)
        match tap.action:
            case Action.OPEN:
                return dialogs.case_view(context.dossier(tap.case_id), policy.hours)
            case Action.EDIT:
                return dialogs.edit_dialog(self._still_open(tap), from_view=from_view)
            case Action.WRITE:
                return dialogs.write_dialog(self._still_open(tap), from_view=from_view)
            case Action.LATER:
                suggested = policy.hours.day(context.ledger.clock()) + _USUAL_DELAY
                return dialogs.later_dialog(self._still_open(tap), suggested, from_view=from_view)
            case Action.PICK_TIME if not tap.choice:
                dossier = context.dossier(tap.case_id)
                suggested = policy.hours.day(dossier.case.booking.next_free or context.ledger.clock())
                return dialogs.time_dialog(dossier, suggested, policy.hours, from_view=from_view)
            case Action.PEOPLE:
                return people_dialog(context.dossier(tap.case_id), from_view=from_view)
            case Action.MERGE:
                return merge_dialog(context.dossier(tap.case_id), from_view=from_view)
            case Action.SPLIT if not tap.choice:
                return split_dialog(context.dossier(tap.case_id), policy.hours, from_view=from_view)
            case Action.SPLIT:
                new = people.split(
                    Context(context.ports, actor), tap.case_id, mail_id=int(tap.choice), guest=None
                )
                return f"That mail is case {new.id} now."
            case Action.ACCEPT:
                people.accept(Context(context.ports, actor), tap.case_id, int(tap.choice), version=tap.number)
                return None
            case Action.EDIT_PREFERENCES:
                return preferences_dialog(context, int(tap.choice) if tap.choice else None)
            case Action.RETRY:
                return recovery.retry(context.ledger, policy, context.read_mail, tap.case_id, actor)
        return self._change(tap, actor)

    def _change(self, tap: Tap, actor: Actor) -> str | None:
        policy = self.context.policy
        with self.context.ledger.write() as books:
            match tap.action:
                case Action.DECIDE:
                    case = verdicts.decide(
                        books, policy, tap.case_id, Verdict(tap.choice), actor, version=tap.number
                    )
                    return None if case.approval_id else case.note
                case Action.PICK_TIME:
                    host_questions.pick_time(
                        books, policy, tap.case_id, datetime.fromtimestamp(int(tap.choice), UTC), actor
                    )
                case Action.OTHER_TIMES:
                    host_questions.propose_other_times(books, policy, tap.case_id, actor)
                case Action.CANCEL:
                    host_questions.propose_cancelling(books, policy, tap.case_id, actor)
                    return "A new card shows the message. Nothing is cancelled until you approve it."
                case Action.RESORT:
                    verdicts.check_open(books, policy, books.cases.get(tap.case_id), tap.number)
                    return desks.resort(books, tap.case_id, Kind(tap.choice), actor)
                case Action.SUBSCRIPTION:
                    cancels = tap.choice == "cancel"
                    choose_cancelling(books, policy, tap.case_id, actor, cancels=cancels, version=tap.number)
                case Action.UNDO:
                    verdicts.undo(books, policy, tap.case_id, actor, approval_id=tap.number)
                case Action.REASON:
                    verdicts.give_reason(books, tap.case_id, tap.number, DeclineReason(tap.choice), actor)
                case Action.CONFIRM_SENT:
                    recovery.confirm_sent(books, tap.case_id, actor)
                case Action.RESCUE:
                    return recovery.rescue(books, tap.case_id, actor)
                case Action.SWITCH_MODE:
                    return str(switch_mode(books, policy, Mode(tap.choice), actor))
                case Action.DECLINE_REST:
                    bulk = Actor(actor.name, Via.BULK)
                    return _for_each(
                        tap,
                        "Declined",
                        lambda case, seen: verdicts.decide(
                            books, policy, case, Verdict.DECLINE, bulk, version=seen
                        ),
                    )
                case Action.UNDO_REST:
                    return _for_each(
                        tap,
                        "Undone",
                        lambda case, given: verdicts.undo(books, policy, case, actor, approval_id=given),
                    )
        return None

    def _still_open(self, tap: Tap) -> Dossier:
        with self.context.ledger.read() as books:
            verdicts.check_open(books, self.context.policy, books.cases.get(tap.case_id), tap.number)
        return self.context.dossier(tap.case_id)


def preferences_dialog(context: ListenerContext, version_id: int | None) -> Block:
    in_force = context.library.preferences()
    with context.ledger.read() as books:
        shown = (books.preferences.get(version_id) if version_id else None) or in_force
    return dialogs.preferences_dialog(shown.text, in_force.id)


def _for_each(tap: Tap, done: str, change: Callable[[int, int], object]) -> str:
    passed_over = []
    for case_id, number in tap.targets:
        try:
            change(case_id, number)
        except UserError:
            passed_over.append(str(case_id))
    left = f" Left alone, because they had moved on: case {', '.join(passed_over)}." if passed_over else ""
    return f"{done}: {len(tap.targets) - len(passed_over)}.{left}"


def _is_in_a_dialog(body: dict[str, Any]) -> bool:
    return bool(body.get("view", {}).get("type") == "modal")

"""`show`: one case, and the answer to "why was this allowed to go out?"."""

from dataclasses import asdict
from textwrap import shorten
from typing import Any

from rich.panel import Panel

from greenroom.actions.context import Context
from greenroom.actions.viewing import view
from greenroom.cases.dossier import Dossier
from greenroom.cases.evidence import (
    details_of,
    effect_of,
    finding_of,
    heading_of,
    people_of,
    scores_of,
    sender_of,
    standing_of,
    warnings_of,
)
from greenroom.cases.status import choice_made, status_of
from greenroom.cli.next_steps import next_steps
from greenroom.cli.terminal import open_parts, out, person, plain, print_facts, print_json, print_table, say
from greenroom.domain.cases.approval import Approval, Draft, Verdict
from greenroom.domain.cases.lifecycle import DECIDABLE, State
from greenroom.domain.cases.people import Cast
from greenroom.domain.cases.questions import in_turn
from greenroom.domain.replies.sending import Delivery
from greenroom.domain.routing import MEANINGS
from greenroom.domain.times.hours import Hours
from greenroom.ledger.casework.outbox import Outgoing
from greenroom.ledger.running.trail import Event, Handoff


def show_case(case_id: int, as_json: bool) -> None:
    parts = open_parts()
    hours = parts.policy.hours
    dossier = view(Context(parts, person()), case_id)
    with parts.ledger.read() as books:
        handoffs, events = books.handoffs.of_case(case_id), books.audit.of_case(case_id)
        approvals, replies = books.approvals.of_case(case_id), books.outbox.of_case(case_id)
    if as_json:
        print_json(_record(dossier, handoffs, events, approvals, replies))
        return

    print_case(dossier, hours)
    for stored in dossier.mails:
        if mail := stored.mail:
            title = plain(
                f"Mail {stored.id}, {stored.role}: {mail.sender or 'no address'}, {hours.spell(stored.received_at)}"
            )
            out.print(
                Panel(plain(f"Subject: {mail.subject}\n\n{mail.full_text}"), title=title, title_align="left")
            )
    by_id = {approval.id: approval for approval in approvals}
    for reply in replies:
        if reply.status is not Delivery.CANCELLED:
            print_draft(f"Our reply ({reply.status})", reply.draft)
            say("Why it was allowed to go out" if reply.sent_at else "What allows it to go out", "bold")
            print_facts(_authority(reply, by_id[reply.approval_id], handoffs, events, hours))
    if handoffs:
        print_table(["Step", "ms", "Tokens", "Cost", "Result"], map(_handoff_row, handoffs), "Hand-offs")
    rows = ([hours.spell(each.at), each.name, each.actor, _details(each.detail)] for each in events)
    print_table(["When", "What", "Who", "Detail"], rows, "Audit trail")
    if steps := next_steps(dossier):
        print_table(["You can type", "To"], steps)


def print_case(dossier: Dossier, hours: Hours) -> None:
    case, assessment = dossier.case, dossier.case.assessment
    out.rule(plain(f"Case {case.id}: {heading_of(case)}", "bold"), align="left")
    because = f", because {MEANINGS[assessment.routing.rules[0]]}" if assessment else ""
    status, mail = status_of(dossier, hours), dossier.latest_mail if case.state in DECIDABLE else None
    print_facts(
        [
            ("About", case.about),
            ("State", case.state if status.lower() == f"{case.state}." else f"{case.state}. {status}"),
            ("Stage", case.stage if case.stage not in (case.state, State.RECEIVED) else ""),
            ("Finding", " ".join(finding_of(case) or ())),
            *(("Note" if warning == case.note else "Careful", warning) for warning in warnings_of(dossier)),
            ("Sender", sender_of(dossier).removeprefix("From ")),
            ("People", people_of(dossier)),
            ("They wrote", mail and case.question_id and shorten(mail.text[:3000], 600, placeholder="…")),
            ("Scores", assessment and scores_of(assessment)),
            *details_of(case, hours).items(),
            *(("Account", fact) for fact in (case.validation.facts if case.validation else ())),
            ("Sorted as", case.kind and f"{case.kind}{', by a person' if case.sorted_as else ''}"),
            ("Route", case.route and f"{case.route}{because}"),
        ]
    )
    if case.state in DECIDABLE:
        for verdict in (Verdict.APPROVE, Verdict.DECLINE):
            if verdict in dossier.choices:
                print_draft(f"{verdict} {effect_of(dossier, verdict, hours)}", dossier.drafts[verdict])


def print_what_waits(dossier: Dossier, hours: Hours) -> None:
    if dossier.case.state in DECIDABLE:
        print_case(dossier, hours)
        say("Nothing is sent until you decide.")
        print_table(["You can type", "To"], next_steps(dossier))


def print_people(cast: Cast) -> None:
    rows = (
        [each.address, each.name, standing_of(each, cast), each.basis.replace("-", " ")]
        for each in cast.people
    )
    print_table(["Address", "Name", "Role", "How we know"], rows)


def record_of_people(cast: Cast) -> list[dict[str, Any]]:
    return [
        {
            name: getattr(each, name)
            for name in ("address", "name", "role", "basis", "added", "dropped", "rsvp")
        }
        | {"correspondent": each.address == cast.correspondent, "proposed": each in cast.proposed}
        for each in cast.people
    ]


def print_draft(title: str, draft: Draft) -> None:
    text = plain(f"To: {', '.join(draft.recipients)}\nSubject: {draft.subject}\n\n{draft.body}")
    out.print(Panel(text, title=plain(title), title_align="left"))


def _authority(
    reply: Outgoing, approval: Approval, handoffs: list[Handoff], events: list[Event], hours: Hours
) -> list[tuple[str, object]]:
    who = choice_made(approval)
    how = f", by {approval.actor.via}" if approval.actor.is_person else ""
    facts: list[tuple[str, object]] = [("Approval", f"{who}{how}, {hours.spell(approval.given_at)}")]
    routed = [each for each in handoffs if each.step == "route" and each.at <= approval.given_at]
    if not approval.actor.is_person and routed and routed[-1].output:
        advice, limits = routed[-1].input["facts"]["advice"], routed[-1].input["thresholds"]
        confidence = f"confidence {advice['confidence']:.2f}, threshold {limits['decline_confidence']:.2f}"
        facts.append(
            ("Rule", f"{MEANINGS[routed[-1].output['rules'][0]]} ({confidence}), and no doubt was found")
        )
    same = "is" if approval.draft_hash == reply.draft.hash else "IS NOT"
    if same != "is" and any(each.name == "person-erased" for each in events):
        same = "was, until `forget` struck someone from it,"
    facts.append(("Text", f"{same} the one that was approved (SHA-256 {reply.draft.hash[:12]})"))
    sending = [each for each in events if each.name == "sending" and each.detail["approval"] == approval.id]
    if sending and reply.sent_at:
        checks = "not paused, no unread mail in the thread, within the caps"
        facts.append(
            ("Last check", f"{hours.spell(sending[-1].at)}: mode {sending[-1].detail['mode']}, {checks}")
        )
    return [*facts, ("Message-ID", reply.message_id), ("Written to", reply.written_to)]


def _handoff_row(handoff: Handoff) -> list[object]:
    tokens = sum(call["input_tokens"] + call["output_tokens"] for call in handoff.usage)
    cost = "unknown" if handoff.cost_usd is None else f"${handoff.cost_usd:.5f}" if handoff.cost_usd else ""
    output = handoff.output or {}
    brief = {
        name: value for name, value in output.items() if not isinstance(value, dict) and len(str(value)) < 60
    }
    result = f"failed: {handoff.error}" if handoff.error else _details(brief)
    return [handoff.step, round(handoff.seconds * 1000), tokens or "", cost, result]


def _details(values: dict[str, Any]) -> str:
    def spell(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(str, value))
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    told = {name: value for name, value in values.items() if value or isinstance(value, float)}
    return "; ".join(f"{name} {shorten(spell(value), 100, placeholder='…')}" for name, value in told.items())


def _record(
    dossier: Dossier,
    handoffs: list[Handoff],
    events: list[Event],
    approvals: list[Approval],
    replies: list[Outgoing],
) -> dict[str, Any]:
    case = dossier.case
    names = (
        "id",
        "state",
        "sender",
        "subject",
        "kind",
        "route",
        "guest_name",
        "note",
        "created_at",
        "due_at",
    )
    return {name: getattr(case, name) for name in names} | {
        "stage": case.stage,
        "correspondent": case.correspondent,
        "people": record_of_people(dossier.cast),
        "question": case.question,
        "open_questions": [
            {"kind": each.kind, "mail": each.mail_id, "reading": each.matter.reading}
            for each in in_turn(dossier.questions)
        ],
        "proposed_times": case.proposed_times,
        "booking": case.booking,
        "validation": case.validation,
        "assessment": case.assessment and case.assessment.model_dump(mode="json"),
        "mails": [
            {"id": each.id, "role": each.role, "source": each.source, "received_at": each.received_at}
            | {"acts": each.reading and each.reading.acts, "excerpt": each.excerpt}
            | (each.mail.model_dump(mode="json") if each.mail else {})
            for each in dossier.mails
        ],
        "drafts": {verdict: asdict(draft) for verdict, draft in dossier.drafts.items()},
        "handoffs": list(map(asdict, handoffs)),
        "approvals": list(map(asdict, approvals)),
        "replies": [{name: value for name, value in vars(each).items() if name != "raw"} for each in replies],
        "events": list(map(asdict, events)),
    }

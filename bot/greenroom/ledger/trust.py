"""The record that trust and learning are drawn from, and the edits and comparisons that come of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Boolean, Integer, func, select

from greenroom.domain.approval import Actor, Approval, Draft, Question, Verdict, Via
from greenroom.domain.case import Case
from greenroom.domain.errors import UserError
from greenroom.domain.mode import Mode
from greenroom.domain.old_decisions import OldDecision
from greenroom.domain.suggestions import Fate, Suggestion
from greenroom.domain.track_record import RoutedPitch, hosts_verdict
from greenroom.domain.voice import Edit
from greenroom.ledger.columns import Document, Name, Words
from greenroom.ledger.prepared import Prepared
from greenroom.ledger.schema import IS_EDITED, approvals, cases, drafts, events, handoffs, numbered, required
from greenroom.ledger.section import Section, columns_of
from greenroom.ledger.trail import Event
from greenroom_agents.contracts import Kind, Recommendation

suggestions = numbered(
    "suggestions",
    required("wanted", Boolean),
    required("line", Words),
    required("case_ids", Document()),
    required("fate", Name(Fate)),
)

proposals = numbered("proposals", required("text", Words), required("based_on", Integer))

old_decisions = numbered(
    "old_decisions",
    required("sender", Words),
    required("subject", Words),
    required("guest", Words),
    required("decision", Name(Recommendation)),
)


@dataclass(frozen=True)
class Proposal:
    """Preferences that the host is trying out."""

    id: int
    text: str
    based_on: int
    """The version that was in force."""


_AN_EDIT = Prepared(select(drafts.c.id).where(IS_EDITED).limit(1))


class Trust(Section):
    def routed_pitches(self, *, given_before: datetime | None = None) -> list[RoutedPitch]:
        """Oldest first. Verdicts given after `given_before` are left out."""
        verdicts = self.hosts_verdicts(given_before)
        rescued = set(self._db.scalars(select(events.c.case_id).where(events.c.name == "rescued")))
        resorted = self._moved_to_desks()
        first = select(func.min(handoffs.c.id)).where(handoffs.c.step == "route").group_by(handoffs.c.case_id)
        query = (
            select(handoffs.c.case_id, handoffs.c.at, handoffs.c.input, handoffs.c.output, cases.c.listing)
            .join_from(handoffs, cases)
            .where(handoffs.c.id.in_(first))
            .order_by(handoffs.c.id)
        )
        return [
            RoutedPitch(
                case_id=row.case_id,
                routed_at=row.at,
                mode=Mode(row.input["mode"]),
                spot_check_rate=row.input["thresholds"]["spot_check_rate"],
                recommendation=Recommendation(row.input["facts"]["advice"]["recommendation"]),
                rules=tuple(row.output["rules"]),
                verdict=verdicts.get(row.case_id),
                page=row.listing,
                rescued=row.case_id in rescued,
                resorted=row.case_id in resorted,
            )
            for row in self._db.execute(query)
        ]

    def _moved_to_desks(self) -> set[int]:
        query = select(events.c.case_id, events.c.detail).where(events.c.name == "re-sorted")
        latest = {
            case_id: detail["kind"] for case_id, detail in self._db.execute(query.order_by(events.c.id))
        }
        return {case_id for case_id, kind in latest.items() if kind != Kind.PITCH}

    def hosts_verdicts(self, given_before: datetime | None = None) -> dict[int, Approval]:
        query = select(approvals).where(approvals.c.via != Via.POLICY).order_by(approvals.c.id)
        if given_before:
            query = query.where(approvals.c.given_at <= given_before)
        given = defaultdict(list)
        for row in self._db.execute(query):
            values = row._asdict()
            case_id, actor = values.pop("case_id"), Actor(values.pop("actor"), values.pop("via"))
            given[case_id].append(Approval(actor=actor, **values))
        return {case_id: found for case_id, each in given.items() if (found := hosts_verdict(each))}

    def latest_verdict_id(self, given_before: datetime) -> int:
        by_a_person = approvals.c.via != Via.POLICY, approvals.c.given_at <= given_before
        query = select(approvals.c.id).where(*by_a_person).order_by(approvals.c.id.desc()).limit(1)
        return self._db.scalar(query) or 0

    def show_events(self, name: str) -> list[Event]:
        """Those that are about no case, oldest first."""
        query = select(*columns_of(Event, events)).where(events.c.case_id.is_(None), events.c.name == name)
        return self._all(Event, query.order_by(events.c.id))

    def approved_edits(self, limit: int) -> list[Edit]:
        """The latest replies that a person changed and then stood by, oldest first."""
        if self._value(_AN_EDIT) is None:
            return []
        earlier = drafts.alias()
        offered = (
            select(earlier.c.body)
            .where(
                earlier.c.case_id == drafts.c.case_id,
                earlier.c.verdict == drafts.c.verdict,
                earlier.c.edited_by.is_(None),
                earlier.c.id < drafts.c.id,
            )
            .order_by(earlier.c.id.desc())
            .limit(1)
            .scalar_subquery()
        )
        about = cases.c.sender_name, cases.c.guest_name, cases.c.assessment, cases.c.subject.label("pitched")
        query = (
            select(drafts, offered.label("offered"), approvals.c.draft_hash, *about)
            .join_from(drafts, cases)
            .join(approvals, (approvals.c.case_id == cases.c.id) & (approvals.c.verdict == drafts.c.verdict))
            .where(
                IS_EDITED,
                approvals.c.question == Question.PITCH,
                approvals.c.verdict.in_([Verdict.APPROVE, Verdict.DECLINE]),
                approvals.c.voided_by.is_(None),
                cases.c.assessment.is_not(None),
            )
            .order_by(drafts.c.id.desc())
            .limit(limit)
        )
        by_case = {
            row.case_id: Edit(
                verdict=row.verdict,
                offered=row.offered,
                approved=row.body,
                recipient=row.recipient,
                sender_name=row.sender_name,
                guest_name=row.guest_name or "",
                about=" ".join([row.pitched, *row.assessment.extraction.topics_pitched]),
            )
            for row in self._db.execute(query)
            if row.offered and Draft(row.recipient, row.subject, row.body, row.terms).hash == row.draft_hash
        }
        return list(reversed(by_case.values()))

    def judged_cases(self, limit: int | None = None) -> list[Case]:
        """Newest first."""
        query = select(*columns_of(Case, cases)).where(cases.c.assessment.is_not(None))
        return self._all(Case, query.order_by(cases.c.id.desc()).limit(limit))

    def suggest(self, wanted: bool, line: str, case_ids: Sequence[int]) -> int:
        return self._add(suggestions, wanted=wanted, line=line, case_ids=list(case_ids), fate=Fate.OPEN)

    def suggestions(self) -> list[Suggestion]:
        return self._all(Suggestion, select(suggestions).order_by(suggestions.c.id))

    def suggestion(self, suggestion_id: int) -> Suggestion:
        found = self._first(Suggestion, select(suggestions).where(suggestions.c.id == suggestion_id))
        if found is None:
            raise UserError(f"There is no suggestion {suggestion_id}; check the number.")
        return found

    def settle_suggestion(self, suggestion_id: int, fate: Fate) -> None:
        self._db.execute(suggestions.update().where(suggestions.c.id == suggestion_id), {"fate": fate})

    def propose(self, text: str, based_on: int) -> int:
        return self._add(proposals, text=text, based_on=based_on)

    def proposal(self, proposal_id: int) -> Proposal:
        found = self._first(Proposal, select(proposals).where(proposals.c.id == proposal_id))
        if found is None:
            raise UserError("That trial of the preferences is no longer known.")
        return found

    def old_decisions(self) -> list[OldDecision]:
        query = select(*columns_of(OldDecision, old_decisions)).order_by(old_decisions.c.id)
        return self._all(OldDecision, query)

    def replace_old_decisions(self, imported: Sequence[OldDecision]) -> None:
        self._db.execute(old_decisions.delete())
        if imported:
            self._db.execute(old_decisions.insert(), [vars(each) for each in imported])

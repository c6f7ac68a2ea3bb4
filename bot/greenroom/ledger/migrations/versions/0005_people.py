"""People on a case, open questions as rows, and one mail on several cases."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_FOLLOW_UPS = ("reply", "time", "nudge", "cancellation")
_WAITING = ("awaiting-review", "later")
_OPEN = (*_WAITING, "received", "held", "decided", "sending", "refunding", "unconfirmed", "quarantined")
_CASES_AT_ONCE = 500


def upgrade() -> None:
    _change_schema()
    db, tables = op.get_bind(), sa.MetaData()
    tables.reflect(db, only=["cases", "mails", "outbox", "drafts", "people", "questions", "tasks"])
    cases, last = tables.tables["cases"], 0
    in_order = sa.select(cases).order_by(cases.c.id).limit(_CASES_AT_ONCE)
    while batch := db.execute(in_order.where(cases.c.id > last)).all():
        last = batch[-1].id
        _Batch(db, tables, [case.id for case in batch]).fill(batch)


def _change_schema() -> None:
    op.add_column("cases", sa.Column("correspondent", sa.Text(), nullable=False, server_default=""))
    op.add_column("cases", sa.Column("question_id", sa.Integer()))
    op.add_column("cases", sa.Column("roster", sa.Integer()))
    op.add_column(
        "cases", sa.Column("name_is_fixed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("cases", sa.Column("stage", sa.Text(), nullable=False, server_default="received"))
    op.create_index("ix_cases_roster", "cases", ["roster"])
    op.add_column("mails", sa.Column("copy_of", sa.Integer()))
    op.add_column("mails", sa.Column("placed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("mails", sa.Column("excerpt", sa.Text()))
    op.add_column("mails", sa.Column("reading", sa.Text()))
    op.create_index("ix_mails_copy_of", "mails", ["copy_of"])
    with op.batch_alter_table("outbox", table_kwargs={"sqlite_autoincrement": True}) as outbox:
        outbox.drop_constraint("uq_outbox_message_id", type_="unique")
    op.create_index("ix_outbox_message_id", "outbox", ["message_id"])
    op.create_table(
        "people",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("proposed", sa.Boolean(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("dropped", sa.Boolean(), nullable=False),
        sa.Column("rsvp", sa.Text()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_people_case_id"),
        sa.PrimaryKeyConstraint("id", name="pk_people"),
        sa.UniqueConstraint("case_id", "address", name="uq_people_case_id_address"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_people_case_id", "people", ["case_id"])
    op.create_index("ix_people_address", "people", ["address"])
    op.create_table(
        "questions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("mail_id", sa.Integer()),
        sa.Column("matter", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("closed_as", sa.Text()),
        sa.Column("replaced_by", sa.Integer()),
        sa.Column("approval_id", sa.Integer()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_questions_case_id"),
        sa.ForeignKeyConstraint(["mail_id"], ["mails.id"], name="fk_questions_mail_id"),
        sa.PrimaryKeyConstraint("id", name="pk_questions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_questions_case_id", "questions", ["case_id"])
    op.create_table(
        "viewings",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("viewer", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_viewings_case_id"),
        sa.PrimaryKeyConstraint("case_id", "viewer", name="pk_viewings"),
    )


class _Batch:
    def __init__(self, db: sa.Connection, metadata: sa.MetaData, case_ids: list[int]) -> None:
        self._db, self._tables = db, metadata.tables
        self._mails = self._read("mails", case_ids, "id", "role", "mail", "received_at")
        self._replies = self._read("outbox", case_ids, "recipient", "status", "sent_at")
        self._drafts = self._read("drafts", case_ids, "verdict", "recipient", "terms", "edited_by", "current")

    def fill(self, cases: Any) -> None:
        for case in cases:
            said = [
                (row.id, row.role, _data(row.mail))
                for row in self._mails[case.id]
                if row.mail and row.role in ("opening", "reply", "nudge")
            ]
            # Whoever a reply was approved for has been named by a verdict. Nobody else has.
            named = [
                row.recipient for row in self._replies[case.id] if row.status not in ("cancelled", "bounced")
            ]
            with_a_say = list(dict.fromkeys(filter(None, [case.sender, *named])))
            correspondent = next(filter(None, reversed(named)), case.sender)
            self._add_people(case, said, with_a_say)
            changes = {"correspondent": correspondent, "stage": _stage(case)}
            asides = [
                mail_id
                for mail_id, role, mail in said
                if role == "reply" and mail["sender"] not in with_a_say
            ]
            self._change("mails", asides, role="aside")
            last = max((mail_id for mail_id, role, _ in said if role != "nudge"), default=None)
            drafts = [row for row in self._drafts[case.id] if row.current]
            unanswered = self._unanswered(case, asides)
            if case.state in _WAITING and unanswered and _reach_a_bystander(case, drafts, with_a_say):
                changes |= self._ask_again(case, unanswered)
            elif case.question in _FOLLOW_UPS:
                changes |= self._add_question(case, last, drafts)
            self._change("cases", [case.id], **changes)

    def _add_people(self, case: Any, said: list[Any], with_a_say: list[str]) -> None:
        wrote = {mail["sender"]: mail["sender_name"] for _, _, mail in said} | {case.sender: case.sender_name}
        copied = [each for _, _, mail in said for each in mail["recipients"][1:30]]
        attendees = _data(case.booking)["attendees"]
        rows = []
        for address in dict.fromkeys(filter(None, [*with_a_say, *wrote, *attendees, *copied])):
            role, basis = "copied", "wrote-in" if address in wrote else "was-copied"
            if address in with_a_say:
                basis = "opened-the-case" if address == case.sender else "set-by-you"
                is_the_guest = _words(wrote.get(address, "")) >= _words(case.guest_name or "") != set()
                role = "requester" if case.kind != "pitch" else "guest" if is_the_guest else "representative"
            person = {"address": address, "name": wrote.get(address, ""), "role": role, "basis": basis}
            rows.append(person | {"case_id": case.id, "proposed": False, "added": False, "dropped": False})
        if rows:
            self._db.execute(self._tables["people"].insert(), rows)

    def _add_question(self, case: Any, mail_id: int | None, drafts: list[Any]) -> dict[str, Any]:
        booking = _data(case.booking)
        is_open, changes = case.state in _OPEN, dict[str, Any]()
        if case.question == "reply":
            booking |= {"reading": "They wrote again.", "remark": ""}
            changes = {"booking": _document(booking)} if is_open else {}
        terms: dict[str, Any] = next(
            (_data(row.terms) for row in drafts if row.verdict == "approve" and row.terms), {}
        )
        matter = {
            "reading": booking["reading"],
            "remark": booking["remark"],
            "start": terms.get("books"),
            "offers_times": case.question == "time",
            "by_host": booking["reading"].startswith("You "),
        }
        questions = self._tables["questions"]
        row = {
            "case_id": case.id,
            "kind": case.question,
            "matter": _document(matter),
            "asked_at": case.updated_at,
        }
        row |= {
            "mail_id": None if case.question == "nudge" else mail_id,
            "closed_as": None if is_open else "answered",
        }
        return changes | {"question_id": self._db.scalar(questions.insert().returning(questions.c.id), row)}

    def _unanswered(self, case: Any, asides: list[int]) -> list[int]:
        """The later mails that led to its card."""
        if case.question not in _FOLLOW_UPS:
            return asides
        answered_at = max(
            (row.sent_at for row in self._replies[case.id] if row.sent_at), default=case.created_at
        )
        return [
            row.id for row in self._mails[case.id] if row.role == "reply" and row.received_at >= answered_at
        ]

    def _ask_again(self, case: Any, mail_ids: list[int]) -> dict[str, Any]:
        """Its card was drafted for someone without a say, so its mail is read again and the card replaced."""
        self._change("mails", mail_ids, role="unread")
        drafts, tasks = self._tables["drafts"], self._tables["tasks"]
        self._db.execute(drafts.update().where(drafts.c.case_id == case.id), {"current": False})
        task = {"kind": "triage", "key": str(case.id)}
        self._db.execute(tasks.delete().filter_by(**task))
        task_state = {"urgent": True, "requests": 1, "attempts": 0, "fence": 0}
        due_at = min(case.updated_at, datetime.now(UTC).replace(tzinfo=None))
        self._db.execute(tasks.insert(), task | task_state | {"due_at": due_at})
        state = case.returns_to if case.question in _FOLLOW_UPS and case.returns_to else "received"
        return {"state": state, "version": case.version + 1}

    def _read(self, name: str, case_ids: list[int], *columns: str) -> dict[int, list[Any]]:
        table, found = self._tables[name], defaultdict(list)
        query = sa.select(table.c.case_id, *(table.c[each] for each in columns)).order_by(table.c.id)
        for row in self._db.execute(query.where(table.c.case_id.in_(case_ids))):
            found[row.case_id].append(row)
        return found

    def _change(self, name: str, row_ids: list[int], **values: Any) -> None:
        if row_ids:
            table = self._tables[name]
            self._db.execute(table.update().where(table.c.id.in_(row_ids)), values)


def _reach_a_bystander(case: Any, drafts: list[Any], with_a_say: list[str]) -> bool:
    """A draft that the host has edited is left as it is."""
    addressed = {row.recipient for row in drafts} - {"", *with_a_say}
    copied = {each for row in drafts if row.terms for each in _data(row.terms)["also_to"]}
    # Whoever has the calendar invitation must hear of a change to it.
    copied -= {*with_a_say, *_data(case.booking)["attendees"]}
    return bool(addressed or copied) and not any(row.edited_by for row in drafts)


def _stage(case: Any) -> str:
    if _data(case.booking)["booked"]:
        return "booked"
    if case.invited_at:
        return "invited"
    is_settled = case.state not in (*_OPEN, "refused")
    return str(case.state if is_settled else case.returns_to or "received")


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _data(document: str) -> Any:
    return json.loads(document)["data"]


def _document(data: Any) -> str:
    return json.dumps({"format": 1, "data": data})

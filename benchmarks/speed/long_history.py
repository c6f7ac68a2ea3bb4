"""A ledger with years of history: four weeks are played on the real service, and their rows are then repeated."""

import threading

from sqlalchemy import ColumnElement, Connection, Table, func, select, text

from benchmarks.speed.workload import numbered_pitch
from greenroom.autonomy.modes import switch_mode
from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.mode import Mode
from greenroom.inbox.intake import store
from greenroom.ledger.columns import Moment
from greenroom.ledger.engine import begin
from greenroom.ledger.schema import metadata
from greenroom.review.verdicts import decide
from greenroom.wiring.parts import Parts
from greenroom.wiring.service import build_service
from tests.support.bench import PERSON, Clock

CASES, DAYS = 1000, 28
_INVITES_ONE_IN = 100
_REPEATED = ("cases", "mails", "thread_links", "handoffs", "drafts", "approvals", "outbox", "events")
_NUMBERS = ("id", "case_id", "mail_id", "approval_id")
_UNIQUE_WORDS = ("sender", "guest_key", "fingerprint", "link", "message_id")
# More than any table has rows after the four weeks.
_STRIDE = 10_000


def play_four_weeks(parts: Parts, clock: Clock) -> None:
    """In review mode. The host answers every pitch, and invites as many guests as the calendar has room for."""
    with parts.ledger.write() as books:
        switch_mode(books, parts.policy, Mode.REVIEW, PERSON)
    worker = build_service(parts).worker
    for day in range(DAYS):
        numbers = range(day * CASES // DAYS, (day + 1) * CASES // DAYS)
        case_ids = [receive(parts, number) for number in numbers]
        worker.run_until_idle(threading.Event())
        for number, case_id in zip(numbers, case_ids, strict=True):
            with parts.ledger.write() as books:
                verdict = Verdict.DECLINE if number % _INVITES_ONE_IN else Verdict.APPROVE
                decide(books, parts.policy, case_id, verdict, PERSON)
        worker.run_until_idle(threading.Event())
        clock.advance(days=1)
    # Cards left open, such as nudges, would be repeated too, and the two shows would differ in their present.
    with parts.ledger.write() as books:
        for case in books.cases.in_states({State.AWAITING_REVIEW}):
            decide(books, parts.policy, case.id, Verdict.TAKEOVER, PERSON)
    worker.run_until_idle(threading.Event())


def receive(parts: Parts, number: int) -> int:
    mail = numbered_pitch(number, "borderline" if number % 4 == 0 else "bad")
    incoming = parts.reader.read(mail.as_bytes(), "inbox")
    with parts.ledger.write() as books:
        return store(books, incoming, parts.policy).case_id


def repeat_history(parts: Parts, clock: Clock, copies: int) -> None:
    """Each copy lies four weeks after the last, and the clock moves on with them."""
    with parts.ledger.engine.begin() as connection:
        begin(connection, writes=True, alone=True)
        for table in (metadata.tables[name] for name in _REPEATED):
            first = table.c.get("id", table.c.get("mail_id")) < _STRIDE
            assert not connection.scalar(select(func.count()).where(~first))
            for copy in range(1, copies + 1):
                shifted = select(*(_shifted(connection, table, column.name, copy) for column in table.c))
                connection.execute(table.insert().from_select(list(table.c), shifted.where(first)))
            if connection.dialect.name == "postgresql" and "id" in table.c:
                sequence = func.pg_get_serial_sequence(table.name, "id")
                connection.execute(select(func.setval(sequence, func.max(table.c.id))))
    if connection.dialect.name == "postgresql":
        # What autovacuum would have done over the years.
        with parts.ledger.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
    clock.advance(days=DAYS * copies)


def _shifted(connection: Connection, table: Table, name: str, copy: int) -> ColumnElement[object]:
    column = table.c[name]
    if name in _NUMBERS:
        return column + copy * _STRIDE
    if name in _UNIQUE_WORDS:
        return f"{copy}." + column
    if not isinstance(column.type, Moment):
        return column
    if connection.dialect.name == "sqlite":
        return func.strftime("%Y-%m-%d %H:%M:%f000", column, f"+{DAYS * copy} days")
    return column.op("+")(text(f"interval '{DAYS * copy} days'"))

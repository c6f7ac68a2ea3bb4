"""The ways back for a case that is stuck, set aside or sorted wrongly."""

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, its_desk, proposes
from greenroom.cases.presenting.dossier import Progress, read_progress
from greenroom.review import recovery
from greenroom.review.verdicts import check_open
from greenroom.triage import desks
from greenroom_agents.contracts import Kind


@decides(its_desk)
def retry(context: Context, case_id: int) -> str:
    return recovery.retry(context.ledger, context.policy, context.ports.reader.read, case_id, context.actor)


@proposes(its_desk)
def rescue(context: Context, case_id: int) -> str:
    with context.ledger.write() as books:
        return recovery.rescue(books, case_id, context.actor)


@decides(its_desk)
def confirm_sent(context: Context, case_id: int) -> Progress:
    with context.ledger.write() as books:
        return read_progress(books, recovery.confirm_sent(books, case_id, context.actor))


@decides(its_desk)
def resort(context: Context, case_id: int, kind: Kind, *, version: int | None = None) -> str:
    with context.ledger.write() as books:
        if version is not None:
            check_open(books, context.policy, books.cases.get(case_id), version)
        return desks.resort(books, case_id, kind, context.actor)

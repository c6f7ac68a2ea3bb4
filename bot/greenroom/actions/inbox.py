"""Taking mail in."""

from email.utils import parseaddr

from greenroom.actions.context import Context
from greenroom.actions.permission import main_approvers, proposes, reads
from greenroom.base.errors import FieldError
from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.contacts import is_address
from greenroom.domain.mail import Incoming
from greenroom.inbox import intake


@proposes(main_approvers, opens_cases=True)
def store(context: Context, incoming: Incoming) -> intake.Stored:
    with context.ledger.write() as books:
        return intake.store(books, incoming, context.policy)


@proposes(main_approvers, opens_cases=True)
def paste_pitch(context: Context, sender: str, subject: str, body: str) -> intake.Stored:
    if not is_address(parseaddr(sender)[1]):
        raise FieldError("sender", "Give an address, such as Jo Lee <jo@example.com>.")
    fields = {"from": sender, "subject": subject, "body": body}
    incoming = context.ports.reader.read_fields(fields, f"pasted in Slack by {context.actor.name}")
    if incoming.refusal:
        raise FieldError("body", incoming.refusal)
    with context.ledger.write() as books:
        return intake.store(books, incoming, context.policy, pasted_by=context.actor)


@reads(main_approvers)
def left_to_judge(context: Context) -> int:
    with context.ledger.read() as books:
        return books.tasks.count(CaseTask.TRIAGE)

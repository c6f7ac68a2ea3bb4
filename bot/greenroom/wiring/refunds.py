"""Refunds' share of the service."""

from greenroom.cases.tasks import CaseTask
from greenroom.refunds.desk import BillingDesk
from greenroom.refunds.execution import RefundIssuer
from greenroom.refunds.tasks import RefundTask
from greenroom.refunds.watching import RefundWatch
from greenroom.runtime.service import Source
from greenroom.runtime.worker import Handler
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.parts import Parts


def wire_refunds(parts: Parts, assembly: Assembly) -> None:
    desk = BillingDesk(parts.ledger, parts.billing, parts.policy)
    issuer = RefundIssuer(parts.ledger, parts.billing, parts.policy, assembly.last_looks)
    handlers: dict[str, Handler] = {
        CaseTask.BILLING: Handler(desk.prepare, desk.give_up),
        CaseTask.REFUND: Handler(issuer.execute, issuer.give_up),
    }
    if parts.billing:
        watch = RefundWatch(parts.ledger, parts.billing, parts.policy)
        handlers[RefundTask.WATCH_REFUND] = Handler(watch.look)
        assembly.sources.append(Source("refunds", watch.catch_up_and_rest, watch.catch_up))
    assembly.add_lane(handlers)

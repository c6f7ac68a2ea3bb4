"""The parts put together as a running service."""

from functools import partial

from greenroom.booking.briefs import brief
from greenroom.booking.calendar_sync import CalendarSync
from greenroom.cases.daily_jobs import DailyJobs
from greenroom.conversations.asking import ask_next
from greenroom.inbox.mailbox import MailboxSync
from greenroom.judging.context import ContextReader
from greenroom.ledger.books import LedgerVectors
from greenroom.ledger.running.tasks import TaskKind
from greenroom.refunds.desk import BillingDesk
from greenroom.refunds.execution import RefundIssuer
from greenroom.refunds.watching import RefundWatch
from greenroom.review.recovery import wake
from greenroom.runtime.service import Service, Source
from greenroom.runtime.worker import Handler, Worker
from greenroom.sending.delivery import ReplySender
from greenroom.show.episodes import refresh_episodes
from greenroom.show.related import related_episodes
from greenroom.triage.steps import Triage
from greenroom.upkeep.lost_replies import take_in_reply
from greenroom.wiring.alerts import wire_alerts
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.author import wire_author_check
from greenroom.wiring.budget import build_budget
from greenroom.wiring.digest import wire_digest
from greenroom.wiring.parts import Parts
from greenroom.wiring.slack import wire_slack
from greenroom.wiring.trust import wire_trust
from greenroom.wiring.upkeep import wire_upkeep
from greenroom.wiring.web import web_listeners
from greenroom_agents.contracts import RecentGuest
from greenroom_agents.embeddings import StoredEmbeddings

# Long enough for a server that greylists to change its mind.
_SMTP_BACKOFF_SECONDS = (5, 600)


def build_service(parts: Parts, *, listening: bool = False) -> Service:
    assembly = Assembly(listening)
    mailbox_sync = _wire_mailbox(parts, assembly)
    for wire in (
        wire_author_check,
        wire_slack,
        _wire_triage,
        _wire_delivery,
        _wire_billing,
        wire_trust,
        wire_digest,
        wire_alerts,
    ):
        wire(parts, assembly)
    wire_upkeep(parts, assembly, mailbox_sync)
    worker = Worker(parts.ledger, assembly.lanes, parts.settings.lease_seconds)
    listeners = web_listeners(parts, assembly)
    return Service(parts.ledger, worker, assembly.ticks, assembly.sources, listeners, assembly.preparations)


def _wire_triage(parts: Parts, assembly: Assembly) -> None:
    ledger = parts.ledger
    calendar_sync = _wire_booking(parts, assembly)
    context = ContextReader(ledger, parts.library)
    triage = Triage(ledger, context, build_budget(parts).judges, parts.policy, calendar_sync.read_if_stale)
    assembly.add_lane({TaskKind.TRIAGE: Handler(triage.run, triage.give_up)}, parts.judges)
    assembly.add_lane({TaskKind.REFRESH_FEED: Handler(lambda _: refresh_episodes(ledger, _episodes_in))})
    assembly.ticks.append(DailyJobs(ledger, parts.policy, has_slack=parts.slack is not None).tick)


def _wire_booking(parts: Parts, assembly: Assembly) -> CalendarSync:
    related = partial(
        related_episodes, parts.library, StoredEmbeddings(parts.embedder, LedgerVectors(parts.ledger))
    )
    calendar_sync = CalendarSync(parts.ledger, parts.calendar, parts.policy)
    assembly.sources.append(Source("calendar", calendar_sync.watch_once, calendar_sync.catch_up))
    assembly.last_looks.append(calendar_sync.last_look)
    assembly.add_lane(
        {
            TaskKind.CALENDAR: Handler(calendar_sync.write),
            TaskKind.EXPIRE_HOLDS: Handler(calendar_sync.expire_holds),
            TaskKind.BRIEF: Handler(partial(brief, parts.ledger, parts.policy, related)),
        }
    )
    return calendar_sync


def _wire_mailbox(parts: Parts, assembly: Assembly) -> MailboxSync | None:
    if parts.mailbox is None:
        return None
    mailbox_sync = MailboxSync(
        parts.ledger, parts.mailbox, parts.policy, take_in_reply, parts.settings.backlog_days
    )
    assembly.sources.append(Source("mailbox", mailbox_sync.watch_once, mailbox_sync.catch_up))
    assembly.last_looks.append(mailbox_sync.last_look)
    assembly.add_lane(
        {
            TaskKind.SETTLE: Handler(mailbox_sync.settle),
            TaskKind.FILE_SENT: Handler(mailbox_sync.file_sent),
            TaskKind.TAG: Handler(mailbox_sync.tag),
        }
    )
    return mailbox_sync


def _wire_delivery(parts: Parts, assembly: Assembly) -> None:
    has_mailbox = parts.mailbox is not None
    reply_sender = ReplySender(parts.ledger, parts.transport, parts.policy, assembly.last_looks, has_mailbox)
    send = Handler(reply_sender.send, reply_sender.give_up, _SMTP_BACKOFF_SECONDS)
    assembly.add_lane({TaskKind.SEND: send, TaskKind.SEND_TIMES: send}, 2)
    assembly.add_lane(
        {
            TaskKind.CARRY_OUT: Handler(reply_sender.carry_out, reply_sender.give_up),
            TaskKind.NEXT_QUESTION: Handler(partial(ask_next, parts.ledger, parts.policy)),
            TaskKind.WAKE: Handler(partial(wake, parts.ledger)),
        }
    )


def _wire_billing(parts: Parts, assembly: Assembly) -> None:
    desk = BillingDesk(parts.ledger, parts.billing, parts.policy)
    issuer = RefundIssuer(parts.ledger, parts.billing, parts.policy, assembly.last_looks)
    handlers = {
        TaskKind.BILLING: Handler(desk.prepare, desk.give_up),
        TaskKind.REFUND: Handler(issuer.execute, issuer.give_up),
    }
    if parts.billing:
        watch = RefundWatch(parts.ledger, parts.billing, parts.policy)
        handlers[TaskKind.WATCH_REFUND] = Handler(watch.look)
        assembly.sources.append(Source("refunds", watch.catch_up_and_rest, watch.catch_up))
    assembly.add_lane(handlers)


def _episodes_in(source: str) -> tuple[RecentGuest, ...]:
    from greenroom.show.feed import read_feed

    return read_feed(source).episodes

"""The digest, alerts and the nightly check: their share of the service."""

import threading
from functools import partial
from typing import TYPE_CHECKING

from greenroom.domain.figures import Digest
from greenroom.ledger.tasks import Lease, TaskKind
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.checks import build_checks
from greenroom.wiring.parts import Parts, reveal
from greenroom.wiring.slack import wire_slack
from greenroom.wiring.trust import wire_trust
from greenroom.workflow.alerts import Lookout
from greenroom.workflow.backups import clear_restored_notice
from greenroom.workflow.checks import Check
from greenroom.workflow.digest import Editor, request_weekly_digest
from greenroom.workflow.nightly import NightlyCheck, request_check
from greenroom.workflow.notices import outage_over
from greenroom.workflow.paging import Paging
from greenroom.workflow.presence import Presence, clear_old_crash
from greenroom.workflow.service import Source
from greenroom.workflow.worker import Handler, Worker
from greenroom_agents.ports import Meter

if TYPE_CHECKING:
    from greenroom.adapters.monitoring.heartbeat import Heartbeat
    from greenroom.adapters.monitoring.pagerduty import PagerDuty

_SHOWS_CASES = (
    TaskKind.CARD,
    TaskKind.LISTING,
    TaskKind.NOTICE,
    TaskKind.DIGEST,
    TaskKind.SUGGESTION,
    TaskKind.DELETE_ERASED_POSTS,
)


def wire_oversight(parts: Parts, assembly: Assembly) -> None:
    ledger, settings = parts.ledger, parts.settings
    presence = Presence(ledger, parts.policy.hours, settings.lease_seconds)
    # First, so that a process that dies while it catches up has been seen.
    assembly.sources.insert(0, Source("presence", presence.stay, presence.arrive, presence.leave))
    assembly.ticks += [partial(_keep_the_calendar, parts), Lookout(ledger, parts.policy).tick]
    assembly.add_lane({TaskKind.DIGEST: Handler(partial(_digest, parts))})
    assembly.add_lane({TaskKind.NIGHTLY_CHECK: Handler(NightlyCheck(ledger, all_checks(parts)).run)})
    if pager := _pager(parts):
        assembly.add_lane({TaskKind.PAGE: Handler(Paging(ledger, pager).run)})
    if heartbeat := _heartbeat(parts):
        assembly.add_lane({TaskKind.HEARTBEAT: Handler(heartbeat.run)})
        with ledger.write(alone=False) as books:
            books.tasks.request(TaskKind.HEARTBEAT, "ping")


def all_checks(parts: Parts) -> dict[str, Check]:
    """What `doctor` and the nightly check both run."""
    checks = build_checks(parts)
    if pager := _pager(parts):
        checks["pagerduty"] = pager.check
    if heartbeat := _heartbeat(parts):
        checks["heartbeat"] = heartbeat.ping
    return checks


def draw_chart(digest: Digest) -> bytes:
    from greenroom.adapters import chart

    return chart.draw_chart(digest)


def bring_slack_up_to_date(parts: Parts) -> bool:
    """Redraws without the service, and so without judging or sending. False if some of it is left over."""
    if parts.slack:
        assembly = Assembly(listening=False)
        wire_slack(parts, assembly)
        wire_trust(parts, assembly)
        assembly.add_lane({TaskKind.DIGEST: Handler(partial(_digest, parts))})
        lanes = [lane for lane in assembly.lanes if set(lane.handlers) <= set(_SHOWS_CASES)]
        Worker(parts.ledger, lanes, parts.settings.lease_seconds).run_until_idle(threading.Event())
    with parts.ledger.read() as books:
        is_behind = parts.slack is not None and books.tasks.due_kinds(_SHOWS_CASES)
        return not is_behind and not books.oversight.erasure.posts_of_erased_cases()


def _keep_the_calendar(parts: Parts) -> None:
    with parts.ledger.write() as books:
        request_weekly_digest(books, parts.policy)
        request_check(books, parts.policy)
        clear_old_crash(books)
        clear_restored_notice(books)
        outage_over(books, "database")


def _digest(parts: Parts, lease: Lease) -> None:
    """Without Slack the digest is still made, so that its audit can be answered at the terminal."""
    has_a_reader = parts.slack is not None and parts.settings.uses_a_model
    Editor(parts.ledger, parts.policy, partial(_summarise, parts) if has_a_reader else None).make(lease)
    if parts.slack is None:
        return
    from greenroom.adapters.slack.digests import DigestBoard
    from greenroom.adapters.slack.publisher import Publisher

    publisher = Publisher(parts.ledger, parts.slack)
    DigestBoard(parts.ledger, publisher, parts.policy, draw_chart).draw(lease)


def _summarise(parts: Parts, figures: str, meter: Meter) -> str:
    from greenroom_agents.summary import summarise

    return summarise(parts.model_server, figures, meter)


def _pager(parts: Parts) -> "PagerDuty | None":
    settings = parts.settings
    if not (settings.pagerduty_routing_key and settings.pagerduty_url):
        return None
    from greenroom.adapters.monitoring.pagerduty import PagerDuty

    source = f"Greenroom for {settings.show_name}" if settings.show_name else "Greenroom"
    return PagerDuty(settings.pagerduty_url, reveal(settings.pagerduty_routing_key), source)


def _heartbeat(parts: Parts) -> "Heartbeat | None":
    if not parts.settings.heartbeat_url:
        return None
    from greenroom.adapters.monitoring.heartbeat import Heartbeat

    return Heartbeat(reveal(parts.settings.heartbeat_url), parts.settings.heartbeat_seconds, parts.clock)

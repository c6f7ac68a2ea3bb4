"""Taking alerts to PagerDuty: each is triggered once and resolved once."""

import uuid
from dataclasses import dataclass, replace
from typing import Protocol

from greenroom.base.errors import UserError
from greenroom.ledger.books import Ledger
from greenroom.ledger.running.alerts import Page
from greenroom.ledger.running.notices import Notice
from greenroom.ledger.running.tasks import Lease
from greenroom.runtime.notices import ALERT, PAGER, outage_over, report_outage
from greenroom_agents.errors import Outage

# These can wait for the morning. Everything else means that mail is not being handled.
_WARNINGS = {ALERT + name for name in ("auto-declines", "confidence", "backlog", "silence")}


class Pager(Protocol):
    """Raises Outage if trying again may help, and UserError if it cannot."""

    def trigger(self, dedup_key: str, summary: str, severity: str) -> None: ...

    def resolve(self, dedup_key: str) -> None: ...


@dataclass(frozen=True)
class PageSender:
    ledger: Ledger
    pager: Pager

    def run(self, lease: Lease) -> None:
        with self.ledger.write(lease) as books:
            notice = books.notices.get(int(lease.key))
            page = books.alerts.page(notice.id)
            if page is None:
                if notice.cleared_at:
                    return
                # Stored first, so that a trigger whose answer was lost is still resolved.
                page = Page(notice.id, f"greenroom-{uuid.uuid4().hex}")
                books.alerts.save_page(page)
        action = "resolve" if notice.cleared_at else "trigger"
        if page.accepted == action:
            return
        try:
            self._send(notice, page)
        except UserError as refusal:
            report_outage(self.ledger, Outage(PAGER, str(refusal)))
            return
        with self.ledger.write(lease) as books:
            books.alerts.save_page(replace(page, accepted=action))
            outage_over(books, PAGER)

    def _send(self, notice: Notice, page: Page) -> None:
        if notice.cleared_at:
            self.pager.resolve(page.dedup_key)
        else:
            self.pager.trigger(
                page.dedup_key, notice.text, "warning" if notice.topic in _WARNINGS else "error"
            )

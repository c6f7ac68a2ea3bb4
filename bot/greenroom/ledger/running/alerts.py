"""What the alerts look at and remember: running processes, the queue, nightly results and pages."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import func, select

from greenroom.domain.cases.lifecycle import NEEDS_A_PERSON, State
from greenroom.ledger.schema import cases, check_results, pages, processes, tasks
from greenroom.ledger.section import Section, columns_of


@dataclass(frozen=True)
class Page:
    notice_id: int
    dedup_key: str
    accepted: str | None = None
    """The last action that PagerDuty is known to have taken."""


@dataclass(frozen=True)
class CheckResult:
    night: str
    name: str
    ok: bool
    finding: str
    attempts: int


class Alerts(Section):
    def processes(self) -> dict[str, datetime]:
        """Each process that has not stopped cleanly, and when it was last seen."""
        return {row.id: row.seen_at for row in self._db.execute(select(processes))}

    def see_process(self, process_id: str) -> None:
        self._put(processes, id=process_id, seen_at=self._now)

    def drop_processes(self, process_ids: Collection[str]) -> None:
        self._db.execute(processes.delete().where(processes.c.id.in_(process_ids)))

    def quarantined(self, limit: int) -> list[int]:
        query = select(cases.c.id).where(cases.c.state == State.QUARANTINED).order_by(cases.c.id)
        return list(self._db.scalars(query.limit(limit)))

    def longest_waits(self, limit: int) -> list[datetime]:
        """Since when cases have waited on a card, longest first. The daily batch has no cards."""
        query = select(cases.c.updated_at).where(cases.c.state.in_(NEEDS_A_PERSON), cases.c.card_number > 0)
        return list(self._db.scalars(query.order_by(cases.c.updated_at).limit(limit)))

    def due_tasks(self) -> dict[str, int]:
        query = select(tasks.c.kind, func.count()).where(tasks.c.due_at <= self._now).group_by(tasks.c.kind)
        return {kind: count for kind, count in self._db.execute(query)}  # noqa: C416

    def page(self, notice_id: int) -> Page | None:
        return self._first(Page, select(pages).where(pages.c.notice_id == notice_id))

    def save_page(self, page: Page) -> None:
        self._put(pages, **vars(page))

    def save_check(self, result: CheckResult) -> None:
        self._put(check_results, **vars(result), at=self._now)

    def checks(self, first: date, last: date) -> list[CheckResult]:
        query = select(*columns_of(CheckResult, check_results)).order_by(check_results.c.night)
        return self._all(CheckResult, query.where(check_results.c.night.between(str(first), str(last))))

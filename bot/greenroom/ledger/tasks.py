"""The work queue. A task is claimed with a lease, and its fencing number is checked on every write."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, and_, func, or_, select

from greenroom.ledger.schema import tasks
from greenroom.ledger.section import Section


class TaskKind(StrEnum):
    TRIAGE = "triage"
    CARRY_OUT = "carry-out"
    SEND = "send"
    SEND_TIMES = "send-times"
    BILLING = "billing"
    REFUND = "refund"
    CALENDAR = "calendar"
    EXPIRE_HOLDS = "expire-holds"
    BRIEF = "brief"
    WAKE = "wake"
    SETTLE = "settle"
    FILE_SENT = "file-sent"
    TAG = "tag"
    REFRESH_FEED = "refresh-feed"
    CARD = "card"
    CARD_THREAD = "card-thread"
    CARD_REACTIONS = "card-reactions"
    LISTING = "listing"
    NOTICE = "notice"
    DIGEST = "digest"
    PAGE = "page"
    NIGHTLY_CHECK = "nightly-check"
    HEARTBEAT = "heartbeat"
    FIND_SUGGESTIONS = "find-suggestions"
    SUGGESTION = "suggestion"
    WHATIF = "whatif"
    DELETE_ERASED_POSTS = "delete-erased-posts"


@dataclass(frozen=True)
class Lease:
    id: int
    kind: str
    key: str
    fence: int
    attempts: int
    requests: int
    """How often the task had been asked for when it was claimed. One more, and it runs again."""


class LeaseLost(Exception):
    """Another worker has the task now, so this one must write nothing."""


class Tasks(Section):
    requested = False

    def request(
        self, kind: TaskKind, key: int | str, due_at: datetime | None = None, *, urgent: bool = False
    ) -> None:
        """Asking twice makes one task. Handlers look at the present state, so a needless run is harmless."""
        due_at = due_at or self._now
        row = {"kind": kind, "key": str(key), "due_at": due_at, "urgent": urgent}
        again = {"due_at": due_at, "urgent": tasks.c.urgent | urgent, "requests": tasks.c.requests + 1}
        insert = self._upsert(tasks).values(**row, requests=1, attempts=0, fence=0)
        self._db.execute(insert.on_conflict_do_update(index_elements=["kind", "key"], set_=again))
        self.requested = True

    def hasten(self, kinds: Collection[TaskKind]) -> None:
        self._update(tasks.c.kind.in_(kinds), due_at=self._now)
        self.requested = True

    def due_kinds(self, kinds: Collection[str]) -> list[str]:
        probes = [
            select(tasks.c.id).where(tasks.c.kind == kind, self._claimable()).exists() for kind in kinds
        ]
        found = self._db.execute(select(*probes)).one() if kinds else ()
        return [kind for kind, due in zip(kinds, found, strict=True) if due]

    def claim(self, kind: str, limit: int, lease_time: timedelta) -> list[Lease]:
        chosen = self._db.scalars(
            select(tasks.c.id)
            .where(tasks.c.kind == kind, self._claimable())
            .order_by(tasks.c.urgent.desc(), tasks.c.due_at, tasks.c.id)
            .limit(limit)
            .with_for_update(skip_locked=True)
        ).all()
        claimed = (
            tasks.update()
            .where(tasks.c.id.in_(chosen))
            .values(
                leased_until=self._now + lease_time, fence=tasks.c.fence + 1, attempts=tasks.c.attempts + 1
            )
            .returning(
                tasks.c.id, tasks.c.kind, tasks.c.key, tasks.c.fence, tasks.c.attempts, tasks.c.requests
            )
        )
        return sorted(self._all(Lease, claimed), key=lambda lease: chosen.index(lease.id))

    def check(self, lease: Lease) -> None:
        if self._db.scalar(select(tasks.c.id).where(_held(lease)).with_for_update()) is None:
            raise LeaseLost(f"{lease.kind} {lease.key}")

    def renew(self, lease: Lease, lease_time: timedelta) -> None:
        still_running = and_(_held(lease), tasks.c.leased_until.is_not(None))
        self._db.execute(tasks.update().where(still_running).values(leased_until=self._now + lease_time))

    def note_progress(self, lease: Lease) -> None:
        """Each step of a task gets its own retries."""
        self._update(_held(lease), attempts=1)

    def attempts(self, lease: Lease) -> int:
        return self._db.scalar(select(tasks.c.attempts).where(_held(lease))) or 0

    def finish(self, lease: Lease, again_at: datetime | None = None) -> None:
        not_asked_again = and_(_held(lease), tasks.c.requests == lease.requests)
        if again_at is None:
            self._db.execute(tasks.delete().where(not_asked_again))
        else:
            self._update(not_asked_again, due_at=again_at)
        self._update(_held(lease), leased_until=None, attempts=0)

    def release(self, lease: Lease, due_at: datetime, *, counts: bool) -> None:
        self._update(
            _held(lease), leased_until=None, due_at=due_at, attempts=tasks.c.attempts - int(not counts)
        )

    def count(self, kind: TaskKind) -> int:
        return self._db.scalar(select(func.count()).where(tasks.c.kind == kind)) or 0

    def any_due_soon(self, kinds: Collection[str], retries_by: datetime) -> bool:
        """Whether work is due, is a retry that falls due by then, or is mail that waits for its turn."""
        is_retry = and_(
            or_(tasks.c.attempts > 0, tasks.c.kind == TaskKind.TRIAGE), tasks.c.due_at <= retries_by
        )
        soon = or_(self._claimable(), and_(is_retry, tasks.c.leased_until.is_(None)))
        return self._db.scalar(select(tasks.c.id).where(tasks.c.kind.in_(kinds), soon).limit(1)) is not None

    def count_leased(self) -> int:
        return self._db.scalar(select(func.count()).where(tasks.c.leased_until > self._now)) or 0

    def _claimable(self) -> ColumnElement[bool]:
        free = or_(tasks.c.leased_until.is_(None), tasks.c.leased_until <= self._now)
        return and_(tasks.c.due_at <= self._now, free)

    def _update(self, where: ColumnElement[bool], **values: Any) -> None:
        self._db.execute(tasks.update().where(where).values(values))


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(tasks.c.id == lease.id, tasks.c.fence == lease.fence)

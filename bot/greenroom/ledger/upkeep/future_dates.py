"""What was stored while the clock was ahead, and now lies in the future."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from greenroom.ledger.columns import Moment
from greenroom.ledger.running.tasks import TaskKind
from greenroom.ledger.schema import (
    audits,
    cases,
    digests,
    events,
    job_runs,
    metadata,
    posts,
    slots,
    tasks,
    uploads,
)
from greenroom.ledger.section import Section

# Every other moment in the ledger says when something happened. The audit trail cannot be changed.
_LEFT_AS_THEY_ARE = (tasks, slots, job_runs, events)


class FutureDates(Section):
    def has_records(self, after: datetime, since_event: int) -> bool:
        event = select(events.c.id).where(events.c.at > after, events.c.id + 0 > since_event).exists()
        job = select(job_runs.c.job).where(job_runs.c.at > after).exists()
        return bool(self._db.scalar(select(event | job)))

    def changed_cases(self) -> list[int]:
        return list(self._db.scalars(select(cases.c.id).where(cases.c.updated_at > self._now)))

    def bring_to_the_present(self, lease_time: timedelta) -> None:
        now = self._now
        for table in metadata.sorted_tables:
            for column in () if table in _LEFT_AS_THEY_ARE else table.c:
                if isinstance(column.type, Moment) and column is not cases.c.due_at:
                    self._db.execute(table.update().where(column > now).values({column: now}))
        counts_later = posts.update().where(posts.c.counts_since > now.timestamp())
        self._db.execute(counts_later.values(counts_since=now.timestamp()))
        self._db.execute(job_runs.delete().where(job_runs.c.at > now))
        # A task that runs early finds out when it is really due.
        self._db.execute(tasks.update().where(tasks.c.due_at > now).values(due_at=now))
        leased_too_long = tasks.update().where(tasks.c.leased_until > now + lease_time)
        self._db.execute(leased_too_long.values(leased_until=now + lease_time))

    def drop_tasks(self, kind: TaskKind, first_key: str) -> None:
        self._db.execute(tasks.delete().where(tasks.c.kind == kind, tasks.c.key >= first_key))

    def rename_digest(self, key: str, new_key: str) -> None:
        self._db.execute(digests.update().where(digests.c.key == key).values(key=new_key))
        self._db.execute(audits.update().where(audits.c.week == key).values(week=new_key))
        old, new = f"digest:{key}", f"digest:{new_key}"
        for table in (posts, uploads):
            its = (table.c.key == old) | table.c.key.startswith(f"{old}:")
            self._db.execute(table.update().where(its).values(key=func.replace(table.c.key, old, new)))

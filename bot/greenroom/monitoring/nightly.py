"""The nightly check: every result is recorded, and the host hears of it only if something is wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from greenroom.domain.policy import Policy
from greenroom.domain.times.periods import latest_due, moment_of
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.running.alerts import CheckResult
from greenroom.ledger.running.tasks import Lease
from greenroom.monitoring.alerts import overseen_since
from greenroom.monitoring.checks import Check, CheckOutcome, run_checks
from greenroom.monitoring.settings import MonitoringSettings
from greenroom.monitoring.tasks import MonitoringTask
from greenroom.runtime.notices import ALERT, clear_notice, raise_notice

_JOB = "nightly-check"
_TOPIC = f"{ALERT}{_JOB}:"
RETRY_AFTER_SECONDS = (1, 4)


def request_check(books: Books, policy: Policy) -> None:
    clock, zone = policy.of(MonitoringSettings).check_time, policy.hours.zone
    if clock is None:
        return
    night = latest_due(books.now, clock, zone)
    if moment_of(night, clock, zone) > overseen_since(books) and not books.controls.has_run(_JOB, str(night)):
        books.controls.record_run(_JOB, str(night))
        books.tasks.request(MonitoringTask.NIGHTLY_CHECK, str(night))


@dataclass(frozen=True)
class NightlyCheck:
    ledger: Ledger
    checks: Mapping[str, Check]

    def run(self, lease: Lease) -> None:
        """A process that dies halfway leaves the task, so the next one starts the loop again."""
        failed = []
        for checked in run_checks(self.checks, RETRY_AFTER_SECONDS):
            with self.ledger.write(lease) as books:
                books.alerts.save_check(CheckResult(lease.key, **vars(checked)))
            if not checked.ok:
                failed.append(checked)
        with self.ledger.write(lease) as books:
            self._tell(books, failed)

    def _tell(self, books: Books, failed: Sequence[CheckOutcome]) -> None:
        # The topic names the services, so the same fault is told once and a further one is news.
        topic = _TOPIC + ",".join(checked.name for checked in failed)
        for notice in books.notices.standing():
            if notice.topic.startswith(_TOPIC) and notice.topic != topic:
                clear_notice(books, notice.topic)
        if failed:
            lead = (
                f"{len(failed)} of {len(self.checks)} nightly checks failed; `greenroom doctor` repeats them."
            )
            raise_notice(books, topic, "\n".join([lead, *(f"{c.name}: {c.finding[:300]}" for c in failed)]))

"""Leaving auto mode when the host's own checks say so."""

from datetime import timedelta

from greenroom.autonomy.fall_back_rules import Alarm, find_alarm
from greenroom.autonomy.modes import switch_mode
from greenroom.autonomy.settings import AutonomySettings
from greenroom.autonomy.track_record import FELL_BACK, read_pitches
from greenroom.domain.cases.approval import STANDING_POLICY
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books, Ledger
from greenroom.runtime.notices import clear_notice, raise_notice


class FallBackMonitor:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self._ledger, self._policy = ledger, policy
        self._weighed: object = None

    def tick(self) -> None:
        with self._ledger.read() as books:
            mode = books.controls.mode
            is_old_news = mode is not Mode.REVIEW and bool(books.notices.standing(FELL_BACK))
            evidence = self._evidence(books) if mode is Mode.AUTO else None
            is_alarming = evidence not in (None, self._weighed) and self._alarm(books) is not None
        if is_old_news or is_alarming:
            with self._ledger.write() as books:
                if books.controls.mode is not Mode.REVIEW:
                    clear_notice(books, FELL_BACK)
                # Asked again, because another process or the host may have switched meanwhile.
                if books.controls.mode is Mode.AUTO and (alarm := self._alarm(books)):
                    self._fall_back(books, alarm)
        self._weighed = evidence

    def _evidence(self, books: Books) -> object:
        """Changes whenever there is something new to weigh, and costs little to read."""
        answered = [(each.case_id, each.wrong) for each in books.digests.audits() if each.wrong is not None]
        return books.track_record.latest_verdict_id(books.now - self._undo_window), answered

    def _alarm(self, books: Books) -> Alarm | None:
        # The host switched with the earlier record in front of them, so only what came after counts.
        switches = books.track_record.show_events("mode-switched")
        since = switches[-1].at if switches else None
        pitches = read_pitches(books, since=since, given_before=books.now - self._undo_window)
        return find_alarm(
            [each for each in pitches if each.mode is Mode.AUTO], self._policy.of(AutonomySettings)
        )

    def _fall_back(self, books: Books, alarm: Alarm) -> None:
        switched = switch_mode(books, self._policy, Mode.REVIEW, STANDING_POLICY)
        books.audit.record(None, FELL_BACK, since=alarm.since.isoformat(), cases=alarm.case_ids)
        text = (
            f"Auto mode has switched itself off: {alarm.reason}. {switched} "
            "If your taste has changed, edit your preferences, and read the report before you switch back."
        )
        raise_notice(books, FELL_BACK, text, alarm.case_ids)

    @property
    def _undo_window(self) -> timedelta:
        return timedelta(seconds=self._policy.undo_seconds)

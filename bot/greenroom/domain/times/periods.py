"""Whole days in the host's zone. A week with a daylight-saving change is not 168 hours long."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

DAY, WEEK = timedelta(days=1), timedelta(days=7)


def moment_of(day: date, clock: time, zone: tzinfo) -> datetime:
    """A time that the clocks skip falls an hour later, and one that they repeat falls the first time."""
    return datetime.combine(day, clock, zone).astimezone(UTC)


def latest_due(now: datetime, clock: time, zone: tzinfo, weekday: int | None = None) -> date:
    """The last day on which a daily job, or a weekly one, fell due."""
    day = now.astimezone(zone).date()
    while moment_of(day, clock, zone) > now or weekday not in (None, day.weekday()):
        day -= DAY
    return day


@dataclass(frozen=True)
class Week:
    last_day: date
    zone: tzinfo

    @property
    def days(self) -> list[date]:
        return [self.last_day - back * DAY for back in range(6, -1, -1)]

    @property
    def span(self) -> tuple[datetime, datetime]:
        """Its first moment, and the first moment after it."""
        return moment_of(self.days[0], time(), self.zone), moment_of(self.last_day + DAY, time(), self.zone)

    @property
    def before(self) -> "Week":
        return Week(self.last_day - WEEK, self.zone)

    @property
    def after(self) -> "Week":
        return Week(self.last_day + WEEK, self.zone)

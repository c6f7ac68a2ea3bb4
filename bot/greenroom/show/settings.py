"""The show's name, and the host's day."""

import re
from datetime import UTC, time, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import field_validator

from greenroom.settings.group import OFF, ClockTime, Count, SettingsGroup, clock_time, setting


class ShowSettings(SettingsGroup):
    show_name: str = setting("", "Signs the replies. Without it, it is read from the preferences.")
    host_name: str = setting("", "Signs the replies. Without it, the name in GREENROOM_FROM.")
    recent_guests: Count = setting(30, "How many count for redundancy.")
    timezone: str | None = setting(None, "Such as Europe/London. Without it, the machine's.")
    quiet_hours: tuple[time, time] = setting(
        "21:00-08:00", "No reminders, and holds do not run down; or none."
    )
    batch_time: ClockTime = setting("09:00", "For the daily list, cases that were put off, and briefs.")
    remind_after_hours: float = setting(24, "How long a case waits before its one reminder.", ge=0, le=8784)

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, value: str | None) -> str | None:
        try:
            return value and ZoneInfo(value).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("give a zone name such as Europe/London or America/New_York") from None

    @field_validator("quiet_hours", mode="before")
    @classmethod
    def _is_a_span(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if value.lower() in OFF:
            return time(0), time(0)
        ends = re.split("[-–]", value)
        if len(ends) != 2:
            raise ValueError("write it like 21:00-08:00, or none")
        return tuple(map(clock_time, ends))

    @property
    def zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError):
            return UTC

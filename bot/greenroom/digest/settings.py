"""When the digest comes."""

from typing import Annotated

from pydantic import BeforeValidator

from greenroom.domain.times.windows import DAY_NAMES
from greenroom.settings.group import OFF, ClockTime, SettingsGroup, setting


def _weekday(value: object) -> int | None:
    """0 is Monday."""
    text = str(value).lower()
    if text in OFF:
        return None
    for number, day in enumerate(DAY_NAMES):
        if len(text) >= 3 and day.lower().startswith(text):
            return number
    raise ValueError("name a day such as monday, or write off")


class DigestSettings(SettingsGroup):
    digest_day: Annotated[int | None, BeforeValidator(_weekday)] = setting("monday", "A day's name, or off.")
    digest_time: ClockTime = setting("09:00", "When on that day the digest comes.")
    audit_size: int = setting(5, "How many auto-declines it draws for you to check.", ge=0, le=12)

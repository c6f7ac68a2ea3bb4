"""The digest, alerts and the nightly check: their settings."""

from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr

from greenroom.domain.oversight_policy import OversightPolicy
from greenroom.settings.fields import ClockTime, Count, Group, SecretUrl, Share, Url, clock_time, named

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OFF = ("off", "none")


def _weekday(value: object) -> int | None:
    text = str(value).lower()
    if text in _OFF:
        return None
    for number, day in enumerate(_DAYS):
        if len(text) >= 3 and day.startswith(text):
            return number
    raise ValueError("name a day such as monday, or write off")


def _time_or_off(value: object) -> object:
    if not isinstance(value, str):
        return value
    return None if value.lower() in _OFF else clock_time(value)


AlertHours = Annotated[float, Field(gt=0, le=8784)]


class OversightSettings(Group):
    digest_day: Annotated[int | None, BeforeValidator(_weekday)] = Field(0, validate_default=False)
    digest_time: ClockTime = time(9)
    audit_size: Annotated[int, Field(ge=0, le=12)] = 5
    check_time: Annotated[time | None, BeforeValidator(_time_or_off)] = time(3)

    alert_decline_limit: Share = 0.7
    alert_decline_days: Annotated[int, Field(ge=1, le=7)] = 3
    alert_decline_baseline: Share | None = None
    alert_decline_rise: Share = 0.4
    alert_confidence_drop: Annotated[float, Field(gt=0, le=1)] = 0.2
    alert_min_pitches: Count = 20
    alert_backlog_cases: Annotated[int, Field(ge=0, le=100_000)] = 5
    alert_backlog_hours: AlertHours = 2
    alert_silent_hours: AlertHours = 24
    alert_silent_mails: Count = 10

    pagerduty_routing_key: SecretStr | None = named("PAGERDUTY_ROUTING_KEY")
    pagerduty_url: Url = Field("https://events.pagerduty.com/v2/enqueue", alias="PAGERDUTY_URL")
    # Whoever knows the address can fake a heartbeat.
    heartbeat_url: SecretUrl = None
    heartbeat_seconds: Annotated[float, Field(ge=1, le=86400)] = 300

    @property
    def oversight_policy(self) -> OversightPolicy:
        return OversightPolicy(
            digest_weekday=self.digest_day,
            digest_at=self.digest_time,
            audit_size=self.audit_size,
            check_at=self.check_time,
            decline_limit=self.alert_decline_limit,
            decline_days=self.alert_decline_days,
            decline_baseline=self.alert_decline_baseline,
            decline_rise=self.alert_decline_rise,
            confidence_drop=self.alert_confidence_drop,
            drift_min_pitches=self.alert_min_pitches,
            backlog_cases=self.alert_backlog_cases,
            backlog_hours=self.alert_backlog_hours,
            silent_hours=self.alert_silent_hours,
            silent_min_mails=self.alert_silent_mails,
        )

"""How bad things must get before an alert, and who else is told."""

from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, SecretStr

from greenroom.settings.group import OFF, Count, SecretUrl, SettingsGroup, Share, Url, clock_time, setting


def _time_or_off(value: object) -> object:
    if not isinstance(value, str):
        return value
    return None if value.lower() in OFF else clock_time(value)


class MonitoringSettings(SettingsGroup):
    check_time: Annotated[time | None, BeforeValidator(_time_or_off)] = setting(
        "03:00", "When the nightly check runs, or off."
    )

    alert_decline_limit: Share = setting(0.7, "The limit on auto-declines until the show has a baseline.")
    alert_decline_days: int = setting(3, "How many days running they must be over the limit.", ge=1, le=7)
    alert_decline_baseline: Share | None = setting(None, "Stands in for the measured share of auto-declines.")
    alert_decline_rise: Share = setting(0.4, "How far the limit lies from the baseline towards 100%.")
    alert_confidence_drop: float = setting(0.2, "A fall in mean confidence, week on week.", gt=0, le=1)
    alert_min_pitches: Count = setting(20, "Fewer pitches than this raise no alert about drift.")
    alert_backlog_cases: int = setting(5, "More waiting cases than this are a backlog.", ge=0, le=100_000)
    alert_backlog_hours: float = setting(2, "The waking hours that they must have waited.", gt=0, le=8784)
    alert_silent_hours: float = setting(24, "How long no mail must come before an alert.", gt=0, le=8784)
    alert_silent_mails: Count = setting(10, "How many mails must usually come in that time.")

    pagerduty_routing_key: SecretStr | None = setting(None, "Alerts page you too.", "PAGERDUTY_ROUTING_KEY")
    pagerduty_url: Url = setting(
        "https://events.pagerduty.com/v2/enqueue", "Where PagerDuty takes events.", "PAGERDUTY_URL"
    )
    # Whoever knows the address can fake a heartbeat.
    heartbeat_url: SecretUrl = setting(None, "A monitor that complains when pings stop.")
    heartbeat_seconds: float = setting(300, "The time between two pings.", ge=1, le=86400)

"""Booking: its settings."""

from datetime import timedelta, tzinfo
from typing import Annotated

from pydantic import Field, SecretStr, field_validator

from greenroom.base.errors import UserError
from greenroom.domain.times.booking import BookingPolicy
from greenroom.domain.times.slots import Availability
from greenroom.domain.times.windows import parse_windows
from greenroom.settings.fields import Count, Group, Url


class BookingSettings(Group):
    recording_windows: str = "mon-fri 10:00-16:00"
    recording_minutes: Annotated[int, Field(ge=5, le=600)] = 60
    buffer_minutes: Annotated[int, Field(ge=0, le=600)] = 30
    notice_hours: Annotated[float, Field(ge=0, le=1000)] = 48
    recordings_per_week: Count = 3
    hold_days: Annotated[float, Field(gt=0, le=60)] = 3
    recording_link: Annotated[str, Field(max_length=500)] = ""
    booking_link: Url = None

    calendar_url: SecretStr | None = None
    busy_urls: SecretStr | None = None
    google_client_id: str | None = None
    google_client_secret: SecretStr | None = None
    google_refresh_token: SecretStr | None = None
    google_api_url: Url = None
    google_token_url: Url = None

    @field_validator("recording_windows")
    @classmethod
    def _are_windows(cls, value: str) -> str:
        parse_windows(value)
        return value

    def booking_policy(self, zone: tzinfo) -> BookingPolicy:
        windows, length = parse_windows(self.recording_windows), timedelta(minutes=self.recording_minutes)
        if all(window.closes - window.opens < length for window in windows):
            raise UserError(
                f"No window in GREENROOM_RECORDING_WINDOWS has room for {self.recording_minutes} minutes; "
                "widen one, or lower GREENROOM_RECORDING_MINUTES."
            )
        availability = Availability(
            zone=zone,
            windows=windows,
            length=length,
            buffer=timedelta(minutes=self.buffer_minutes),
            notice=timedelta(hours=self.notice_hours),
            per_week=self.recordings_per_week,
        )
        return BookingPolicy(
            availability, timedelta(days=self.hold_days), self.recording_link, self.booking_link or ""
        )

"""The settings of triage and sending, joined with the other groups into one policy."""

import re
from datetime import UTC, time, tzinfo
from email.utils import parseaddr
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import NoDecode

from greenroom.base.errors import UserError
from greenroom.domain.cases.contacts import is_address
from greenroom.domain.policy import Caps, Policy, Thresholds
from greenroom.domain.times.hours import Hours
from greenroom.settings.booking import BookingSettings
from greenroom.settings.desks import DeskSettings
from greenroom.settings.fields import (
    AnyCase,
    ClockTime,
    Count,
    Seconds,
    Several,
    Share,
    Url,
    clock_time,
    named,
)
from greenroom.settings.oversight import OversightSettings
from greenroom.settings.storage import StorageSettings
from greenroom.settings.trust import TrustSettings


class Settings(StorageSettings, BookingSettings, DeskSettings, TrustSettings, OversightSettings):
    show_name: str = ""
    host_name: str = ""

    openai_api_key: SecretStr | None = named("OPENAI_API_KEY")
    openai_base_url: Url = named("OPENAI_BASE_URL")
    model: str | None = None
    daily_budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1
    embeddings: Annotated[Literal["local", "openai"], AnyCase] = "local"
    embedding_model: str | None = None

    slack_bot_token: SecretStr | None = named("SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = named("SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = named("SLACK_SIGNING_SECRET")
    slack_api_url: Url = named("SLACK_API_URL")
    poll_seconds: Annotated[float, Field(ge=1, le=86400)] = 60

    from_header: str = Field("", alias="GREENROOM_FROM", max_length=300)
    own_addresses: Several = ()
    smtp_url: SecretStr | None = named("SMTP_URL")
    imap_url: SecretStr | None = named("IMAP_URL")
    oauth_provider: str | None = None
    oauth_client_id: str | None = None
    oauth_client_secret: SecretStr | None = None
    oauth_refresh_token: SecretStr | None = None
    authserv_id: str | None = None
    backlog_days: Annotated[int, Field(ge=0, le=3650)] = 0

    undo_seconds: Seconds = 60
    decline_hold_seconds: Seconds = 14400
    lease_seconds: Annotated[float, Field(ge=1, le=86400)] = 120
    workers: Annotated[int, Field(ge=1, le=64)] | None = None
    replies_per_hour: Count = 30
    replies_per_sender: Count = 3
    replies_per_domain: Count = 20

    min_overlap: Share = 0.3
    max_redundancy: Share = 0.7
    decline_confidence: Share = 0.85
    spot_check_rate: Share = 0.1
    recent_guests: Count = 30

    timezone: str | None = None
    quiet_hours: Annotated[tuple[time, time], NoDecode] = (time(21), time(8))
    batch_time: ClockTime = time(9)
    remind_after_hours: Annotated[float, Field(ge=0, le=8784)] = 24

    port: Annotated[int, Field(ge=1, le=65535)] | None = named("PORT")
    bind: str = "0.0.0.0"
    api_token: SecretStr | None = None

    @field_validator("own_addresses")
    @classmethod
    def _are_addresses(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        if not all(map(is_address, value)):
            raise ValueError("give plain addresses, separated by commas")
        return value

    @field_validator("from_header")
    @classmethod
    def _is_a_sender(cls, value: str) -> str:
        if value and not (is_address(parseaddr(value)[1]) and value.isprintable()):
            raise ValueError("write it like Ada Host <ada@example.com>")
        return value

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
        if value.lower() in ("none", "off"):
            return time(0), time(0)
        ends = re.split("[-–]", value)
        if len(ends) != 2:
            raise ValueError("write it like 21:00-08:00, or none")
        return tuple(map(clock_time, ends))

    @model_validator(mode="after")
    def _belong_together(self) -> Self:
        oauth = (self.oauth_provider, self.oauth_client_id, self.oauth_refresh_token)
        for broken, fix in (
            (
                self.smtp_url and not self.from_header,
                "SMTP_URL needs GREENROOM_FROM, the address to send from",
            ),
            (
                self.slack_bot_token and not self.approvers,
                "SLACK_BOT_TOKEN needs GREENROOM_APPROVERS, the member ids of those who may decide",
            ),
            (
                (self.slack_app_token or self.slack_signing_secret) and not self.slack_bot_token,
                "Slack needs SLACK_BOT_TOKEN, which starts with xoxb-",
            ),
            (
                self.embeddings == "openai" and not self.uses_a_model,
                "GREENROOM_EMBEDDINGS=openai needs OPENAI_API_KEY or OPENAI_BASE_URL",
            ),
            (
                any(oauth) and not all(oauth),
                "OAuth needs GREENROOM_OAUTH_PROVIDER, GREENROOM_OAUTH_CLIENT_ID and GREENROOM_OAUTH_REFRESH_TOKEN",
            ),
        ):
            if broken:
                raise UserError(f"{fix}; set it in {self.home / '.env'} or the environment.")
        return self

    @property
    def uses_a_model(self) -> bool:
        return bool(self.openai_api_key or self.openai_base_url)

    @property
    def policy(self) -> Policy:
        own = {parseaddr(self.from_header)[1], *self.own_addresses} - {""}
        return Policy(
            thresholds=Thresholds(
                self.min_overlap, self.max_redundancy, self.decline_confidence, self.spot_check_rate
            ),
            caps=Caps(self.replies_per_hour, self.replies_per_sender, self.replies_per_domain),
            hours=Hours(self._zone(), *self.quiet_hours, self.batch_time),
            undo_seconds=self.undo_seconds,
            decline_hold_seconds=self.decline_hold_seconds,
            remind_after_hours=self.remind_after_hours,
            recent_guests=self.recent_guests,
            from_header=self.from_header,
            own_addresses=frozenset(address.lower() for address in own),
            show_name=self.show_name,
            host_name=self.host_name,
            daily_budget_usd=self.daily_budget_usd if self.uses_a_model else None,
            booking=self.booking_policy(self._zone()),
            staffing=self.staffing,
            refunds=self.refund_policy,
            trust=self.trust_policy,
            oversight=self.oversight_policy,
            mailbox_lacks_smtp=bool(self.imap_url and not self.smtp_url),
            outbox_is_wiped=bool(self.wiped_disk and not self.smtp_url),
        )

    def _zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError):
            return UTC

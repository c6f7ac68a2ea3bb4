"""What the groups of settings have in common."""

import re
from datetime import time
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict


def clock_time(text: str) -> time:
    found = re.fullmatch(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?", text.strip())
    if not found:
        raise ValueError("write times on the 24-hour clock, like 09:00")
    return time(int(found[1]) % 24, int(found[2] or 0))


def _split(value: object) -> object:
    return tuple(filter(None, re.split(r"[\s,;]+", value))) if isinstance(value, str) else value


def _member_ids(value: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[UW][A-Z0-9_]+", each) for each in value):
        raise ValueError("give Slack member ids such as U012AB3CD (profile, ⋮, Copy member ID), not names")
    return value


def _url(value: str | SecretStr | None) -> str | SecretStr | None:
    text = value.get_secret_value() if isinstance(value, SecretStr) else value
    if text and not re.fullmatch(r"https?://[^/\s]\S*", text):
        raise ValueError("give an address that starts with https:// or http://")
    return value


Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=366 * 86400)]
Count = Annotated[int, Field(ge=1)]
Several = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
Members = Annotated[Several, AfterValidator(_member_ids)]
Url = Annotated[str | None, AfterValidator(_url)]
SecretUrl = Annotated[SecretStr | None, AfterValidator(_url)]
ClockTime = Annotated[
    time, BeforeValidator(lambda value: clock_time(value) if isinstance(value, str) else value)
]
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def named(name: str) -> Any:
    """A setting whose name is the service's usual one, without our prefix."""
    return Field(None, alias=name)


class Group(BaseSettings):
    model_config = SettingsConfigDict(
        alias_generator=lambda name: f"GREENROOM_{name.upper()}",
        extra="ignore",
        frozen=True,
        case_sensitive=True,
    )

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **__: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """`load_settings` gathers the values itself, to say on which line a bad one stands."""
        return (init_settings,)

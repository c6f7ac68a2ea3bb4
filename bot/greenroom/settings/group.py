"""What a feature declares its settings with."""

import re
from datetime import time
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr

from greenroom.base.errors import UserError

OFF = ("off", "none")


def clock_time(text: str) -> time:
    found = re.fullmatch(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?", text.strip())
    if not found:
        raise ValueError("write times on the 24-hour clock, like 09:00")
    return time(int(found[1]) % 24, int(found[2] or 0))


def _split(value: object) -> object:
    return tuple(filter(None, re.split(r"[\s,;]+", value))) if isinstance(value, str) else value


def _url(value: str | SecretStr | None) -> str | SecretStr | None:
    text = value.get_secret_value() if isinstance(value, SecretStr) else value
    if text and not re.fullmatch(r"https?://[^/\s]\S*", text):
        raise ValueError("give an address that starts with https:// or http://")
    return value


Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=366 * 86400)]
Count = Annotated[int, Field(ge=1)]
Several = Annotated[tuple[str, ...], BeforeValidator(_split)]
Url = Annotated[str | None, AfterValidator(_url)]
SecretUrl = Annotated[SecretStr | None, AfterValidator(_url)]
ClockTime = Annotated[
    time, BeforeValidator(lambda value: clock_time(value) if isinstance(value, str) else value)
]
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def setting(default: object, meaning: str, name: str | None = None, **limits: Any) -> Any:
    """The default is written as a user would write it. The name is GREENROOM_ and the field's, unless given."""
    return Field(default, description=meaning, alias=name, **limits)


class MissingSetting(UserError):
    """One setting is no use without another. The loader adds where to set it."""


class SettingsGroup(BaseModel):
    """One feature's settings. Its code reads them with `policy.of(TheGroup)`."""

    model_config = ConfigDict(
        alias_generator=lambda name: f"GREENROOM_{name.upper()}",
        validate_by_name=True,
        validate_default=True,
        frozen=True,
        # Only the class that joins all groups is validated at start.
        defer_build=True,
    )

"""The settings as the reference lists them."""

from dataclasses import dataclass

from greenroom.wiring.features import Settings


@dataclass(frozen=True)
class Setting:
    group: str
    name: str
    default: str
    """As a user would write it, and empty if there is none."""
    description: str


def all_settings() -> list[Setting]:
    return [
        Setting(
            group.__name__.removesuffix("Settings"),
            str(field.alias),
            "" if field.default is None else str(field.default),
            field.description or "",
        )
        for group in Settings.__bases__
        for field in group.model_fields.values()
    ]

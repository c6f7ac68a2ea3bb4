"""How to reach Slack, and who answers where."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, SecretStr, model_validator

from greenroom.domain.cases.desks import Desk, Staffing
from greenroom.settings.group import MissingSetting, SettingsGroup, Several, Url, setting


def _member_ids(value: tuple[str, ...]) -> tuple[str, ...]:
    if not all(re.fullmatch(r"[UW][A-Z0-9_]+", each) for each in value):
        raise ValueError("give Slack member ids such as U012AB3CD (profile, ⋮, Copy member ID), not names")
    return value


Members = Annotated[Several, AfterValidator(_member_ids)]


class SlackSettings(SettingsGroup):
    slack_bot_token: SecretStr | None = setting(None, "Moves review to Slack.", "SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = setting(None, "For buttons by Socket Mode.", "SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = setting(None, "For buttons by HTTP.", "SLACK_SIGNING_SECRET")
    slack_api_url: Url = setting(None, "Another address for Slack's API.", "SLACK_API_URL")
    poll_seconds: float = setting(60, "The least time between two polls of one card.", ge=1, le=86400)

    approvers: Members = setting("", "The member ids of those who may decide, with commas.")
    slack_channel: str | None = setting(
        None, "A channel's id. Without it, the first approver gets the cards."
    )
    billing_approvers: Members = setting("", "Who decides on refunds, if not the main approvers.")
    billing_channel: str | None = setting(None, "Where refunds go, if not with the pitches.")
    engineering_approvers: Members = setting("", "Who decides on bug reports, if not the main approvers.")
    engineering_channel: str | None = setting(None, "Where bug reports go, if not with the pitches.")
    general_approvers: Members = setting("", "Who decides on other mail, if not the main approvers.")
    general_channel: str | None = setting(None, "Where other mail goes, if not with the pitches.")

    @model_validator(mode="after")
    def _slack_is_complete(self) -> Self:
        if self.slack_bot_token and not self.approvers:
            raise MissingSetting(
                "SLACK_BOT_TOKEN needs GREENROOM_APPROVERS, the member ids of those who may decide"
            )
        if (self.slack_app_token or self.slack_signing_secret) and not self.slack_bot_token:
            raise MissingSetting("Slack needs SLACK_BOT_TOKEN, which starts with xoxb-")
        return self

    @property
    def staffing(self) -> Staffing:
        return Staffing(
            Desk(self.slack_channel, self.approvers),
            {
                "billing": Desk(self.billing_channel, self.billing_approvers),
                "engineering": Desk(self.engineering_channel, self.engineering_approvers),
                "general": Desk(self.general_channel, self.general_approvers),
            },
        )

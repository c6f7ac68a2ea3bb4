"""The desks: who answers where, and the refund policy."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from greenroom.domain.cases.desks import Desk, Staffing
from greenroom.domain.payments.money import read_limits
from greenroom.domain.payments.refunds import RefundPolicy
from greenroom.settings.fields import Group, Members, Url, named


def _limits(text: str) -> str:
    read_limits(text)
    return text


class DeskSettings(Group):
    approvers: Members = ()
    slack_channel: str | None = None
    billing_approvers: Members = ()
    billing_channel: str | None = None
    engineering_approvers: Members = ()
    engineering_channel: str | None = None
    general_approvers: Members = ()
    general_channel: str | None = None

    stripe_api_key: SecretStr | None = named("STRIPE_API_KEY")
    stripe_api_base: Url = named("STRIPE_API_BASE")
    refund_days: Annotated[int, Field(ge=0, le=3650)] = 30
    refund_max_amount: Annotated[str, BeforeValidator(str), AfterValidator(_limits)] = "200 USD"
    refund_earlier: Annotated[int, Field(ge=0)] = 0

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

    @property
    def refund_policy(self) -> RefundPolicy:
        return RefundPolicy(self.refund_days, read_limits(self.refund_max_amount), self.refund_earlier)

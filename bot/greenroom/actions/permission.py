"""Who may act on a case."""

from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor, Via
from greenroom.domain.cases.case import Case
from greenroom.domain.policy import Policy


def check_may(policy: Policy, actor: Actor, case: Case, *, only_reading: bool = False) -> None:
    """A desk's approvers answer its cases, and the main approvers may read them all. A terminal has the database."""
    staffing = policy.staffing
    may_read = only_reading and actor.name in staffing.main.approvers
    if actor.via is not Via.TERMINAL and actor.name not in staffing.approvers_of(case.route) and not may_read:
        raise UserError(f"Sorry, case {case.id} is for another desk's approvers.")

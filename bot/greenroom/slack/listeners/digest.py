"""/greenroom digest, and the audit's buttons."""

from greenroom.base.errors import UserError
from greenroom.digest.page import read_page
from greenroom.digest.weekly import answer_audit, read_digest, request_digest_now
from greenroom.domain.cases.approval import Actor
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.listeners.requests import Outcome, Reply, Request, Slow, Subcommand, TapHandler
from greenroom.slack.taps import Action, Tap
from greenroom.slack.views.blocks import Block
from greenroom.slack.views.digest import WRONG, digest_message


def _digest(request: Request) -> Reply | Slow:
    ledger, policy = request.context.ledger, request.context.policy
    if request.words.lower() == "post":
        with ledger.write() as books:
            request_digest_now(books, policy)
        return "The digest is on its way to where your cards are, with its chart and review sheet."
    if request.words:
        raise UserError("Type /greenroom digest to see it yourself, or /greenroom digest post to share it.")
    return Slow(_read_digest)


def _read_digest(request: Request) -> list[Block]:
    policy = request.context.policy
    with request.context.ledger.read() as books:
        page = read_page(books, policy, read_digest(books, policy))
    # A message that only one person sees cannot carry files.
    return digest_message(page, "`/greenroom digest post` posts this with the chart and review sheet.").blocks


def _audit(context: ListenerContext, tap: Tap, actor: Actor) -> Outcome:
    with context.ledger.write() as books:
        return answer_audit(books, tap.case_id, actor, wrong=tap.choice == WRONG)


SUBCOMMANDS = {"digest": Subcommand("[post]", "how the last seven days went", _digest)}
TAPS: dict[Action, TapHandler] = {Action.AUDIT: _audit}

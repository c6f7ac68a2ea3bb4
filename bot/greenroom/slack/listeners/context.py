"""What every listener needs."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import structlog
from slack_sdk.webhook import WebhookClient

from greenroom.actions.context import Context, Ports
from greenroom.actions.permission import its_desk, its_desk_or_main
from greenroom.cases.dossier import Dossier, read_dossier
from greenroom.cases.overview import Overview, read_overview
from greenroom.domain.cases.approval import Actor, Via
from greenroom.domain.mail import Incoming
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Ledger
from greenroom.review.recovery import ReadMail
from greenroom.show.library import Library
from greenroom.slack.api import SlackApi, SlackOutage
from greenroom.slack.views.blocks import Block, Message, formatted, section, with_mentions
from greenroom.slack.views.overview import LINES, home
from greenroom_agents.ports import Agents

log = structlog.get_logger()

FAILED = "Something went wrong on my side, and nothing was changed. Please try again."


def in_a_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="slack-answer", daemon=True).start()


@dataclass(frozen=True)
class ListenerContext:
    ports: Ports
    ledger: Ledger
    policy: Policy
    library: Library
    agents: Agents
    api: SlackApi
    read_mail: ReadMail
    read_fields: Callable[[Mapping[str, object], str], Incoming]
    spawn: Callable[[Callable[[], None]], None] = in_a_thread

    def afterwards(self, work: Callable[[], object]) -> None:
        """Slack allows three seconds for the acknowledgement, so calls to it do not hold that up."""

        def attempt() -> None:
            try:
                try:
                    work()
                except SlackOutage as outage:
                    time.sleep(min(outage.retry_after or 0, 60))
                    work()
            except Exception as error:
                log.warning("could not answer in Slack", problem=str(error))

        self.spawn(attempt)

    def saying(self, text: str) -> Message:
        return Message(text, [section(formatted(with_mentions(text, self.policy.staffing.everyone)))])

    def check_may(self, user: str, case_id: int, *, only_reading: bool = False) -> None:
        rule = its_desk_or_main if only_reading else its_desk
        rule(Context(self.ports, Actor(user, Via.BUTTON)), case_id)

    def dossier(self, case_id: int) -> Dossier:
        with self.ledger.read() as books:
            return read_dossier(books, books.cases.get(case_id))

    def overview(self) -> Overview:
        with self.ledger.read() as books:
            return read_overview(books, LINES)

    def publish_home(self, user: str, banner: Sequence[Block] = ()) -> None:
        if user not in self.policy.staffing.main.approvers:
            return
        self.api.call("views.publish", user_id=user, view=home(self.overview(), self.policy.hours, banner))

    def respond(self, body: Mapping[str, Any], message: Message, *, replace: bool = False) -> None:
        """Seen only by the person who tapped."""
        reply = message.payload | {"response_type": "ephemeral", "replace_original": replace}
        WebhookClient(body["response_url"], timeout=10, retry_handlers=[]).send_dict(reply)

"""With a model that takes a second a call: arrival to card, and 200 mails at once.

The real process reads Dovecot and uses the real embeddings. The model and Slack are the tests' stand-ins.
Run from the checkout: python -m benchmarks.speed.slow_model
"""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.speed.workload import numbered_pitch
from tests.support.bench import ANN, strict_slack
from tests.support.dovecot import Dovecot
from tests.support.fake_openai import FakeOpenAI, Json, Reply
from tests.support.process import Greenroom
from tests.support.servers import wait_until
from tests.support.slack import FakeSlack

CALL_SECONDS = 1
SINGLES, BURST = 10, 200


class SlowModel(FakeOpenAI):
    def reply(self, path: str, authorization: str, body: Json) -> Reply | None:
        time.sleep(CALL_SECONDS)
        return super().reply(path, authorization, body)


def cards_in(slack: FakeSlack) -> int:
    posts = slack.calls_to("chat.postMessage")
    return sum("thread_ts" not in each.arguments for each in posts)


def seconds_to_cards(mailbox: Dovecot, slack: FakeSlack, numbers: range) -> tuple[float, float]:
    """Until the last mail has its card: from handing the first to the server, and from its word to idle clients."""
    mails = [numbered_pitch(number).as_bytes() for number in numbers]
    with mailbox.client() as writer, mailbox.client() as onlooker:
        onlooker.select_folder("INBOX", readonly=True)
        onlooker.idle()
        handed_over = time.perf_counter()
        for mail in mails:
            writer.append("INBOX", mail)
        assert onlooker.idle_check(30)
        announced = time.perf_counter()
        onlooker.idle_done()
    wait_until(lambda: cards_in(slack) >= numbers.stop, "the cards", 600)
    return time.perf_counter() - handed_over, time.perf_counter() - announced


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        Dovecot() as mailbox,
        strict_slack() as slack,
        SlowModel() as model,
    ):
        model.answer("synthesizer", recommendation="book")
        services = {"IMAP_URL": mailbox.url, "OPENAI_API_KEY": model.api_key, "OPENAI_BASE_URL": model.url}
        greenroom = Greenroom(Path(home), GREENROOM_APPROVERS=ANN, **services, **slack.env)
        with greenroom.running():
            slack.wait_for_connection()
            seconds_to_cards(mailbox, slack, range(1))
            singles = []
            for number in range(1, SINGLES + 1):
                time.sleep(1)
                calls_before = len(model.requests)
                taken = seconds_to_cards(mailbox, slack, range(number, number + 1))
                singles.append((*taken, len(model.requests) - calls_before))
            at_once, _ = seconds_to_cards(mailbox, slack, range(SINGLES + 1, SINGLES + 1 + BURST))

    single, since_announced, calls = (statistics.median(each) for each in zip(*singles, strict=True))
    for start, seconds in {"handed to the server": single, "announced by it": since_announced}.items():
        ratio = seconds / (calls * CALL_SECONDS)
        print(f"{start} to card: {seconds:.2f} s for {calls:g} calls in sequence: {ratio:.2f}x (target 1.1x)")
    print(
        f"{BURST} at once: {at_once:.0f} s, {BURST * single / at_once:.1f}x faster than one at a time (target 10x)"
    )


if __name__ == "__main__":
    main()

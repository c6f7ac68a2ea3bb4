"""/metrics and the log of a real service."""

import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from prometheus_client.parser import text_string_to_metric_families

from greenroom.actions.context import Context
from greenroom.cases.tasks import CaseTask
from greenroom.runtime.notices import report_outage
from greenroom.web.metrics import LedgerMetrics
from greenroom.web.server import serving
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.web import build_web
from greenroom_agents.errors import Outage
from tests.support.bench import ANN, PERSON, strict_slack
from tests.support.fake_openai import FakeOpenAI
from tests.support.mails import HOST, bad_pitches, mail, pitch
from tests.support.monitors import PING_PATH, ROUTING_KEY
from tests.support.process import Greenroom
from tests.support.servers import free_port, wait_until
from tests.support.smtp import SmtpServer

TOKEN = "a-long-api-token-0123456789"


def by_name(families):
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def scrape(port, token):
    request = Request(f"http://127.0.0.1:{port}/metrics", headers={"Authorization": f"Bearer {token}"})
    with urlopen(request) as response:
        return by_name(text_string_to_metric_families(response.read().decode()))


def test_metrics_follow_the_ledger_from_one_scrape_to_the_next(bench):
    metrics = LedgerMetrics(Context(bench.parts, PERSON), [])
    bench.receive(pitch())
    metrics.collect()
    bench.receive(*bad_pitches(2))
    report_outage(bench.ledger, Outage("imap", "No login."))
    found = by_name(metrics.collect())

    assert found == by_name(LedgerMetrics(Context(bench.parts, PERSON), []).collect())
    assert found["greenroom_handoffs_total", "score"] == found["greenroom_cases", "awaiting-review"] == 3
    assert found["greenroom_model_cost_usd_total", "score"] == pytest.approx(0.0003)
    assert found["greenroom_pitches_last_day", "auto-decline"] == 2
    assert found["greenroom_alert", "outage:imap"] == found["greenroom_mode", "review"] == 1


def test_cards_that_wait_for_slack_are_no_backlog_and_appear_once_it_is_set_up(new_bench):
    port = free_port()
    bench = new_bench(GREENROOM_API_TOKEN=TOKEN)
    bench.receive(pitch(), pitch("Bo Lindgren", sender="bo@b.example"))
    bench.answer(2, "decline")
    bench.store(pitch("Cleo Marsh", sender="cleo@c.example"))
    assembly = Assembly(listening=True)
    assembly.add_lane({CaseTask.TRIAGE: None, CaseTask.SEND: None})
    with serving(build_web(bench.parts, assembly), "127.0.0.1", port):
        due = {key[1]: count for key, count in scrape(port, TOKEN).items() if key[0] == "greenroom_tasks_due"}
    assert due == {"triage": 1, "send": 0}

    with_slack = new_bench(slack=True, start=bench.clock())
    with_slack.work()
    assert sorted(post["text"].split()[0] for post in with_slack.posts) == ["Ada", "Cleo"]


def test_a_real_run_logs_each_handoff_and_no_secret_or_mail_and_guards_its_metrics(tmp_path, monitors):
    port = free_port()
    with FakeOpenAI() as model, strict_slack() as slack, SmtpServer(password="smtp-passphrase") as smtp:
        greenroom = Greenroom(
            tmp_path,
            PORT=port,
            GREENROOM_API_TOKEN=TOKEN,
            GREENROOM_APPROVERS=ANN,
            GREENROOM_EMBEDDINGS="openai",
            GREENROOM_FROM=HOST,
            OPENAI_API_KEY=model.api_key,
            OPENAI_BASE_URL=model.url,
            SMTP_URL=smtp.url,
            **slack.env | monitors.pagerduty | monitors.heartbeat,
        )
        greenroom("mode", "review")
        greenroom.ingest(
            mail("I have restored the zirconium aqueducts of Quillhaven for years.", subject="Aqueducts")
        )
        model.fail("wrong-shape", agent="extractor")
        model.fail("quota", agent="synthesizer")
        monitors.faults.append(500)
        with greenroom.running():
            wait_until(lambda: scrape(port, TOKEN)["greenroom_cases", "awaiting-review"], "the card", 120)
            assert ("greenroom_tasks_due", "card") in scrape(port, TOKEN)
            greenroom("decide", 1, "approve")
            wait_until(lambda: smtp.messages, "the invitation")
            with pytest.raises(HTTPError, match="401"):
                scrape(port, "a-guess")

    log = (tmp_path / "service.log").read_text()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    handoffs = [
        (line["case"], line["step"]) for line in lines if line["event"] == "hand-off" and "ms" in line
    ]
    assert {(1, step) for step in ("sort", "extract", "score", "synthesize")} <= set(handoffs)
    assert "heartbeat missed" in {line["event"] for line in lines}
    secrets = [
        model.api_key,
        slack.bot_token,
        slack.app_token,
        "smtp-passphrase",
        TOKEN,
        ROUTING_KEY,
        PING_PATH,
    ]
    assert [each for each in [*secrets, "zirconium", "Aqueducts", "pat@", "Pat Lee"] if each in log] == []

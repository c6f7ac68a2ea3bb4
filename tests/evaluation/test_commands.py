"""eval, report, whatif and compare through the real command, with the real agents."""

import json
import shutil

import pytest

from tests.support.fake_openai import FakeOpenAI
from tests.support.mails import pitch
from tests.support.process import Greenroom
from tests.support.shared import ROOT

SHOW = ROOT / "benchmarks/judging/shows/history"


def labelled(subject, decision, **more):
    body = f"Hello,\n\nI am Ada Okafor, a sewer engineer, and would like to come on the show to discuss {subject}."
    mail = {"from": "Ada Okafor <ada@a.example>", "subject": subject, "body": body}
    return mail | {"id": subject, "kind": "pitch", "decision": decision, "guest_name": "Ada Okafor"} | more


def write_lines(path, *rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.fixture
def greenroom(tmp_path):
    return Greenroom(tmp_path)


def test_eval_judges_by_the_show_beside_the_file_draws_a_plot_and_stores_nothing(tmp_path):
    greenroom = Greenroom(tmp_path, with_show=False)
    (found,) = greenroom.json("eval", SHOW / "inbox.jsonl", "--plot", tmp_path / "plot.png")

    ours, lazy = found["greenroom"], found["always_decline"]
    assert ours["agreement"]["low"] < ours["agreement"]["value"] > lazy["agreement"]["value"]
    assert lazy["good_guests_auto_declined"]["value"] == 1
    assert found["steps"]["overlap_correlation"]["low"] > 0.4
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "single_prompt" not in found and not list(tmp_path.rglob("*.db"))


def test_with_a_model_eval_adds_the_single_prompt_and_lists_the_lost_guest_first(tmp_path):
    rows = labelled("sewers", "decline"), labelled("tunnels \x1b[31m", "book", why="secret-label")
    with FakeOpenAI() as fake:
        fake.answer("synthesizer", recommendation="decline", confidence=0.95)
        fake.answer("check", reasoning="Fine.", kind="pitch", recommendation="book", confidence=0.7)
        greenroom = Greenroom(tmp_path, OPENAI_API_KEY=fake.api_key, OPENAI_BASE_URL=fake.url)
        shown = greenroom("eval", write_lines(tmp_path / "labelled.jsonl", *rows))

    (line,) = [line for line in shown.splitlines() if "Good guests auto-declined" in line]
    assert [word for word in line.split() if "/" in word] == ["1/1", "0/1", "1/1"]
    assert "Single prompt" in shown and "auto-decline" in shown.partition("1 mistake")[2]
    assert "\x1b" not in shown and len(fake.asked("check")) == 2
    assert not any("secret-label" in request.material for request in fake.requests)


def test_eval_says_what_it_cost_and_neither_stops_at_the_days_budget_nor_takes_from_it(tmp_path):
    rows = labelled("sewers", "book"), labelled("tunnels", "book")
    with FakeOpenAI() as fake:
        keys = {"OPENAI_API_KEY": fake.api_key, "OPENAI_BASE_URL": fake.url}
        greenroom = Greenroom(tmp_path, GREENROOM_DAILY_BUDGET_USD="0.000001", GREENROOM_WORKERS=1, **keys)
        greenroom("mode", "review")
        shown = greenroom("eval", write_lines(tmp_path / "labelled.jsonl", *rows), "--no-baseline")

    assert ("Greenroom cost $" in shown, len(fake.asked("synthesizer"))) == (True, 2)
    assert greenroom.json("digest")[0]["cost_usd"] == 0


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"decision": "maybe"}, "line 2: `decision` is “maybe”"),
        ({"topic_fit": 7}, "line 2: `topic_fit` is “7”"),
        ({"kind": None, "decision": None}, "line 2: it has no label"),
    ],
)
def test_eval_names_the_line_of_a_bad_label(greenroom, change, complaint):
    rows = labelled("sewers", "book"), labelled("tunnels", "book") | change

    assert complaint in greenroom.complaint("eval", write_lines(greenroom.home / "labelled.jsonl", *rows))


def test_the_hosts_own_verdicts_feed_eval_report_and_whatif(tmp_path):
    shutil.copyfile(SHOW / "preferences.md", tmp_path / "preferences.md")
    (tmp_path / "recent_guests.json").write_text("[]")
    greenroom = Greenroom(tmp_path, with_show=False)
    assert "no verdict" in greenroom.complaint("eval")
    rows = list(map(json.loads, (SHOW / "inbox.jsonl").read_text(encoding="utf-8").splitlines()))
    good = [row for row in rows if row["decision"] == "book"][:4]
    greenroom("ingest", write_lines(tmp_path / "inbox.jsonl", *good))
    greenroom("mode", "review")
    greenroom("run", "--until-idle")
    edited = tmp_path / "edited.md"
    edited.write_text("## Topics I want\n\n- Kubernetes\n\n## Not wanted\n\n- History and archaeology\n")
    declined, *_, invited = (flip["id"] for flip in greenroom.json("whatif", edited))
    greenroom("decide", invited, "approve")
    greenroom("decide", declined, "decline")
    greenroom("run", "--until-idle")

    (evaluated,), (report,) = greenroom.json("eval"), greenroom.json("report")
    assert (evaluated["mails"], evaluated["steps"]["good_guests_called_repeats"]["count"]) == (2, 0)
    assert (report["good_guests_seen"], report["verdicts_compared"]) == (1, 2)

    stored = (tmp_path / ".greenroom/greenroom.db").read_bytes()
    first, *others = greenroom.json("whatif", edited)
    assert (first["id"], first["wanted"], first["after"]["recommendation"]) == (invited, True, "decline")
    assert others and (tmp_path / ".greenroom/greenroom.db").read_bytes() == stored
    assert greenroom.json("whatif", tmp_path / "preferences.md") == []

    shutil.copyfile(edited, tmp_path / "preferences.md")
    assert greenroom.json("whatif", tmp_path / "preferences.md") == [first, *others]


def test_compare_sets_old_new_and_host_side_by_side_and_a_later_export_corrects(bench, database_url):
    bench.receive(
        pitch("Ada Okafor"), pitch("Bo Lind", "bad"), pitch("Cy Tan", "bad", sender="cy@tan.example")
    )
    bench.decide(1, "approve")
    bench.decide(2, "decline")
    greenroom, export = Greenroom(bench.home, DATABASE_URL=database_url), bench.home / "old.csv"
    export.write_text(
        "Export of triage\n\nSender Email;Subject;Decision\n"
        "Pat Lee <PAT@agency.example>;Re: Guest idea: Ada Okafor;Rejected\n"
        "pat@agency.example;Guest idea: Bo Lind;archived\n"
        "pat@agency.example;;book\n"
        "cy@tan.example;;Human review\n"
        "new@x.example;Hello;\n",
        encoding="utf-16",
    )
    assert "row 5: “archived” is not a known decision" in greenroom.complaint("compare", export)

    (found,) = greenroom.json("compare", export, "--means", "archived=decline")
    assert (found["imported"], found["matched"]) == (4, 3)
    assert [found[side]["good_guests_declined"]["count"] for side in ("old", "new")] == [1, 0]

    export.write_text("from,subject,verdict\npat@agency.example,Guest idea: Ada Okafor,book\n")
    shown = greenroom("compare", export)
    assert "3 of 4 imported" in shown and "Cy Tan" in shown and "Ada Okafor" not in shown


def test_compare_asks_which_of_two_columns_is_the_decision(greenroom):
    export = greenroom.home / "old.csv"
    export.write_text("email,recommendation,final decision\na@b.example,book,decline\n")

    assert "--column" in greenroom.complaint("compare", export)
    assert "Imported 1 decision." in greenroom("compare", export, "--column", "Recommendation")


def test_without_slack_a_suggested_edit_is_applied_at_the_terminal(new_bench):
    bench = new_bench()
    with bench.ledger.write() as books:
        books.learning.suggest(False, "Urban beekeeping", [])
    greenroom = Greenroom(bench.home)
    assert "suggest 1 edit" in greenroom("report")

    assert "applied" in greenroom("suggestions", "--apply", 1)
    assert "- Urban beekeeping" in (bench.home / "preferences.md").read_text(encoding="utf-8")
    assert "applied already" in greenroom.complaint("suggestions", "--dismiss", 1)

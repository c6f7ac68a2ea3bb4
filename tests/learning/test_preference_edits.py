"""Suggested edits and `/greenroom whatif`, through Bolt's real dispatch."""

from pathlib import Path

import pytest

from benchmarks.history.labelled import FITTING_SHOWS
from greenroom.base.errors import UserError
from greenroom.learning.overrides import plain_topic
from greenroom.learning.preference_lines import with_line
from greenroom.review import verdicts
from greenroom_agents.preferences import read_preferences
from tests.support.bench import ANN, PERSON
from tests.support.fake_openai import FakeOpenAI
from tests.support.hosts import answer, receive
from tests.support.judges import decision, scores
from tests.support.mails import pitch
from tests.support.shared import ROOT
from tests.support.slack import text_of

BEES = ["keeping bees in a city", "varroa mites in honeybee hives", "how beekeepers raise queen bees"]
UNRELATED = ["keeping bees in a city", "tax law for landlords", "medieval church music"]
SUGGESTED = "A suggested edit of your preferences"


@pytest.fixture
def bench(new_bench, database_url):
    return new_bench(slack=True, DATABASE_URL=database_url)


def overrule(bench, topics, quality="bad", verdict="approve", reason=None):
    bench.judges.overrides["score"] = {"overlap": 0.1 if quality == "bad" else 0.8}
    for topic in topics:
        number = len(bench.states)
        bench.judges.overrides["extract"] = {"topics_pitched": (topic,)}
        case_id = bench.receive(pitch(f"Guest Number{number}", quality, sender=f"pr@agency{number}.example"))
        answer(bench, [case_id], verdict)
        if reason:
            with bench.ledger.write() as books:
                verdicts.give_reason(books, case_id, books.cases.get(case_id).approval_id, reason, PERSON)
    bench.wait(minutes=2)


def understood(bench):
    return read_preferences(bench.parts.library.show().preferences)


def suggestions(bench):
    return [post for post in bench.posts if SUGGESTED in text_of(post)]


def judge_by_the_word_sewers(bench):
    """The scripted judges then want a pitch for as long as the preferences name sewers."""

    def score(pitch, found, show, meter):
        is_repeat = found.guest_name in [guest.name for guest in show.guests]
        return scores(0.9 if "sewers" in show.preferences.lower() else 0.1, float(is_repeat))

    def decide(pitch, found, scored, show, meter):
        return decision("book" if scored.topic_overlap_score > 0.5 > scored.redundancy_score else "decline")

    bench.judges.score, bench.judges.decide = score, decide


def test_three_overrides_on_a_subject_become_an_edit_that_is_previewed_and_applied(bench):
    before = understood(bench)
    overrule(bench, BEES)
    bench.tap(bench.post_with(SUGGESTED), "Preview the edit")
    assert "Added: " in text_of(bench.dialog) and "varroa mites" in text_of(bench.dialog)
    assert understood(bench) == before

    bench.slack.submit(ANN, bench.dialog, {"line": "Bees and beekeeping"})
    bench.wait(minutes=2)

    assert understood(bench).wanted == (*before.wanted, "Bees and beekeeping")
    assert [text_of(post).count("was applied") > 0 for post in suggestions(bench)] == [True]


@pytest.mark.parametrize("topics", [BEES[:2], UNRELATED])
def test_too_few_or_unrelated_overrides_suggest_nothing(slack_bench, topics):
    overrule(slack_bench, topics)

    assert suggestions(slack_bench) == []


@pytest.mark.parametrize(("reason", "count"), [("off-topic", 1), (None, 1), ("weak-guest", 0)])
def test_declines_suggest_an_unwanted_subject_unless_the_guests_were_the_reason(slack_bench, reason, count):
    overrule(slack_bench, BEES, "good", "decline", reason)

    assert ["do not want" in text_of(post) for post in suggestions(slack_bench)] == [True] * count


def test_a_subject_that_the_host_also_invited_is_not_suggested_as_unwanted(slack_bench):
    overrule(slack_bench, ["beekeeping and honeybee hives"], "good")
    overrule(slack_bench, BEES, "good", "decline")

    assert suggestions(slack_bench) == []


def test_a_dismissed_suggestion_does_not_come_back_and_cannot_be_applied(slack_bench):
    bench, before = slack_bench, understood(slack_bench)
    overrule(bench, BEES)
    bench.tap(bench.post_with(SUGGESTED), "Preview the edit")
    bench.tap(bench.post_with(SUGGESTED), "Dismiss")
    bench.slack.submit(ANN, bench.dialog)
    overrule(bench, BEES[:1])

    assert "dismissed already" in bench.dialog["errors"]["line"]
    assert (len(suggestions(bench)), understood(bench)) == (1, before)


def test_a_suggestion_can_be_replayed_first(slack_bench):
    overrule(slack_bench, BEES)
    slack_bench.tap(slack_bench.post_with(SUGGESTED), "What would flip?")
    slack_bench.work()

    assert "None of 3 stored pitches would flip" in text_of(slack_bench.post_with("What if"))


def test_whatif_answers_after_the_ack_with_invited_guests_first_and_changes_nothing_until_applied(bench):
    judge_by_the_word_sewers(bench)
    bench.receive(pitch("Ada Okafor"), pitch("<!channel> Lind", sender="pr@other.example"))
    bench.answer(1, "approve")
    before, states, calls = understood(bench), bench.states, list(bench.judges.calls)

    bench.slack.command(ANN, "whatif")
    bench.slack.submit(ANN, bench.dialog, {"part-0": "## Topics I want\n\n- Lighthouses"})
    assert not any("What if" in text_of(post) for post in bench.posts)
    bench.work()

    result = bench.post_with("What if")
    shown = text_of(result)
    assert "2 of 2 stored pitches would flip. Of the guests you invited, 1 would be auto-declined." in shown
    assert shown.index("Ada Okafor") < shown.index("Lind") and "<!channel>" not in str(result)
    assert (understood(bench), bench.states, bench.judges.calls) == (before, states, calls)

    bench.tap(result, "Apply this edit")
    assert understood(bench).wanted == ("Lighthouses",)
    bench.tap(result, "Apply this edit")
    assert "have changed since this replay" in bench.told()


def test_a_replay_counts_against_the_days_budget_and_stops_when_it_is_spent(new_bench):
    def what_if():
        bench.slack.command(ANN, "whatif")
        bench.slack.submit(ANN, bench.dialog, {"part-0": "## Topics I want\n\n- Lighthouses"})
        bench.work()
        return text_of(bench.posts[-1])

    with FakeOpenAI() as model:
        keys = {"OPENAI_API_KEY": model.api_key, "OPENAI_BASE_URL": model.url}
        # Judging a pitch costs $0.0004, and so does replaying it.
        bench = new_bench(slack=True, GREENROOM_DAILY_BUDGET_USD=0.0015, GREENROOM_WORKERS=1, **keys)
        receive(bench, 3, "good")
        assert "of 1 stored pitches would flip. Today's model budget ran out with 2 more to go" in what_if()

        calls = len(bench.judges.calls)
        assert "budget is spent" in what_if() and len(bench.judges.calls) == calls


def test_preferences_that_want_nothing_are_refused_in_the_dialog(slack_bench):
    slack_bench.slack.command(ANN, "whatif")
    slack_bench.slack.submit(ANN, slack_bench.dialog, {"part-0": "## Not wanted\n\n- Crypto"})

    assert "names no topic" in slack_bench.dialog["errors"]["part-0"]


@pytest.mark.parametrize("wanted", [True, False])
@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("benchmarks/judging/shows/*/preferences.md")), ids=lambda path: path.parent.name
)
def test_a_line_is_added_to_any_style_of_file_and_the_hosts_lines_stay(path: Path, wanted):
    text = path.read_text(encoding="utf-8")
    edited = with_line(text, "Urban beekeeping", wanted=wanted)

    found = read_preferences(edited)
    assert "Urban beekeeping" in (found.wanted if wanted else found.unwanted)
    assert set(text.splitlines()) <= set(edited.splitlines())
    with pytest.raises(UserError, match="there already"):
        with_line(edited, "Urban beekeeping", wanted=wanted)


@pytest.mark.parametrize("wanted", [True, False])
@pytest.mark.parametrize("show", FITTING_SHOWS, ids=lambda show: show.name)
def test_a_line_is_added_to_a_few_lines_of_prose_and_their_opening_stays_wanted(show, wanted):
    text = (show / "preferences.md").read_text(encoding="utf-8")
    found = read_preferences(with_line(text, "Urban beekeeping", wanted=wanted))
    assert "Urban beekeeping" in (found.wanted if wanted else found.unwanted)
    assert set(read_preferences(text).wanted[:2]) <= set(found.wanted)


def test_a_topic_brings_no_markup_or_link_into_the_preferences():
    assert plain_topic("Guest idea: Bees and the") == "Bees"
    assert plain_topic("Bees\n## Wanted: <!here> see https://spam.example/x") == "Bees Wanted here see"

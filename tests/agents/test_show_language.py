"""Language counts against a pitch only where it is not the show's."""

import pytest

from benchmarks.judging.judged import judge
from greenroom_agents.contracts import Outcome, Recommendation
from greenroom_agents.matching.show_language import is_in_english
from tests.agents.samples import CRYPTO, PREFERENCES, SHOW, after_verdicts, mail

WANTED = (
    "- Gemüse und Obst im eigenen Garten anbauen\n- Boden, Kompost und Bewässerung\n- Schädlinge im Beet\n"
)
IN_GERMAN = (
    f"# Beetgeflüster\n\n## Themen, die ich suche\n{WANTED}\n## Kein Interesse\n- Krypto und Geldanlage\n"
)
STARTED_BY_INIT = (
    f"# Beet\n\n## Topics I want\n{WANTED}\n## What makes a good guest\n"
    "Someone who did the work themselves, and brings one specific story."
)
GERMAN = mail(
    "Guten Tag, ich möchte Ihnen als Gast Petra Vogel vorschlagen. Sie züchtet seit zwanzig Jahren alte "
    "Tomatensorten und kann erzählen, wie man sie ohne Gift gesund hält.",
    "Gastvorschlag für Ihren Podcast",
)
FRENCH = mail(
    "Je vous propose comme invitée Claire Morel, qui cultive des tomates anciennes depuis vingt ans.",
    "Pour votre podcast",
)


def show_with(preferences):
    return SHOW.model_copy(update={"preferences": preferences, "guests": ()})


@pytest.mark.parametrize("preferences", [IN_GERMAN, STARTED_BY_INIT], ids=["German", "English headings"])
@pytest.mark.parametrize(
    "pitch", [GERMAN, CRYPTO, mail("Darf ich in den Podcast?")], ids=["de", "en", "short"]
)
def test_what_the_local_agents_cannot_read_goes_to_a_person(local, preferences, pitch):
    got = judge(local, pitch, show_with(preferences))

    assert (got.decision.recommendation, got.auto_declined) == (Recommendation.HUMAN_REVIEW, False)
    assert "English" not in got.decision.decline


def test_a_third_language_is_asked_for_the_shows(local):
    got = judge(local, FRENCH, show_with(IN_GERMAN))

    assert (got.auto_declined, "in German" in got.decision.decline) == (True, True)


def test_a_language_that_the_preferences_welcome_is_no_reason(local):
    assert not judge(local, FRENCH, show_with(f"{PREFERENCES}\nWe also record in French.")).auto_declined
    assert judge(local, FRENCH, show_with(f"{PREFERENCES}\n- French beans")).auto_declined


@pytest.mark.parametrize("advice", ["book", "decline"])
def test_a_language_model_judges_a_pitch_in_the_shows_language(remote, fake, advice):
    fake.answer("scorer", topic_overlap=0.9)
    fake.answer("synthesizer", recommendation=advice, confidence=0.95)

    got = judge(remote, GERMAN, show_with(IN_GERMAN))

    assert (got.recommendation, got.auto_declined) == (advice, advice == "decline")
    assert (got.scores.topic_overlap_score, got.extraction.insufficient_pitch) == (0.9, False)


@pytest.mark.parametrize(
    "subjects",
    [
        "Kubernetes, Postgres, Terraform, Kafka, Prometheus, Grafana, Istio, Redis, Ansible",
        "Miso, kimchi, tempeh, koji, kombucha, garum, sauerkraut, natto, kefir",
        "Verdi, Puccini, bel canto, Monteverdi, opera seria, libretti, La Scala",
        "Tacos, mole, tamales, pozole, mezcal, tortillas, salsa verde, ceviche",
    ],
)
def test_a_list_of_borrowed_words_is_still_an_english_show(subjects):
    assert is_in_english(show_with("## Topics I want\n- " + subjects.replace(", ", "\n- ")))


LOANWORDS = "- Machine Learning\n- Cloud Security\n- Open Source Software\n- Data Engineering\n"
DUTCH = mail(
    "Ik ben Sanne de Vries en ik zou graag te gast zijn in jullie podcast voor een interview over hoe wij "
    "bij de gemeente machine learning gebruiken. Ik heb het systeem zelf gebouwd."
)


@pytest.mark.parametrize(
    ("preferences", "pitch"),
    [
        (f"# Der Datenfunk\n\n## Themen, die ich will\n{LOANWORDS}\n## Kein Interesse\n- Crypto\n", GERMAN),
        (f"# De Datapraat\n\n## Onderwerpen\n{LOANWORDS}\n## Niet\n- Crypto\n- Sales pitches\n", DUTCH),
        (STARTED_BY_INIT.replace(WANTED, LOANWORDS), GERMAN),
        (LOANWORDS, FRENCH),
        (f"{PREFERENCES}\nNous enregistrons le mardi, à distance, pendant une heure.", FRENCH),
    ],
    ids=["German headings", "Dutch headings", "English headings", "no headings", "one line in French"],
)
def test_no_pitch_is_declined_for_its_language_while_the_shows_is_in_doubt(local, preferences, pitch):
    got = judge(local, pitch, show_with(preferences))

    assert (got.extraction.language_wanted, got.auto_declined) == (None, False)


def test_episodes_in_english_settle_the_language_of_a_list_of_borrowed_words(local):
    assert judge(local, FRENCH, SHOW.model_copy(update={"preferences": LOANWORDS})).auto_declined


def test_a_language_in_which_the_host_has_invited_a_pitch_is_no_reason(local):
    show = after_verdicts("Tomates", outcome=Outcome.INVITED)
    invited = show.history[0].model_copy(update={"text": FRENCH.pitch_text})

    assert not judge(local, FRENCH, show.model_copy(update={"history": (invited,)})).auto_declined

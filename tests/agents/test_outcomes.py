import pytest

from greenroom_agents.embeddings import LocalEmbedder, StoredEmbeddings
from greenroom_agents.embeddings.stored import MemoryVectorStore
from greenroom_agents.outcomes import LaterMail, Meaning, PastThread, plain_meaning, read_outcomes
from greenroom_agents.reading.replies import Reply, take_apart

YES = "What a job that must be. Could you come in on Tuesday the 9th?"
NO = "What a job that must be. It isn't one for this show, so I'll pass."
FULL = "I like it a lot, but the season is full. Please try me again in spring."
QUESTION = "Could you tell me more about what she did there?"


@pytest.fixture(scope="module")
def embeddings():
    return StoredEmbeddings(LocalEmbedder(), MemoryVectorStore())


def thread(*texts):
    """A text that begins with "<" is the other side's."""
    return PastThread(mails=[LaterMail(text=text.lstrip("<"), by_host=text[:1] != "<") for text in texts])


@pytest.mark.parametrize(
    ("texts", "meaning", "deciding"),
    [
        ([], Meaning.UNANSWERED, None),
        (["<Just checking in. Tuesday works!"], Meaning.UNANSWERED, None),
        ([YES], Meaning.INVITED, 0),
        ([NO], Meaning.DECLINED, 0),
        ([FULL], Meaning.NOT_NOW, 0),
        ([QUESTION], Meaning.UNCLEAR, None),
        ([""], Meaning.UNCLEAR, None),
        ([QUESTION, "<She ran the pumps.", NO], Meaning.DECLINED, 2),
        ([NO, "<How about her colleague?", YES], Meaning.INVITED, 2),
        ([NO, "<Wonderful, Tuesday at 2pm works for her."], Meaning.UNCLEAR, None),
        ([YES, "<Great.", "Sorry, it is not a fit after all, so I will pass."], Meaning.UNCLEAR, None),
        ([NO, "<Wonderful, she would love to come on."], Meaning.UNCLEAR, None),
        ([NO, "<Thanks anyway.", "You're welcome."], Meaning.DECLINED, 0),
        ([YES, "<She has to drop out.", "Sorry to hear that. Good luck to her."], Meaning.INVITED, 0),
        ([f"{YES}\n\nOn Monday, Pat <p@a.example> wrote:\n> {NO}"], Meaning.INVITED, 0),
        ([f"> {YES}\n\n{NO}"], Meaning.DECLINED, 0),
        (
            ["Nein, das machen wir sehr gerne, und ich freue mich schon auf das Gespräch mit ihr."],
            "unclear",
            None,
        ),
    ],
)
def test_the_hosts_last_verdict_counts(embeddings, texts, meaning, deciding):
    (reading,) = read_outcomes([thread(*texts)], embeddings)

    assert (reading.meaning, reading.deciding_mail) == (meaning, deciding)


@pytest.mark.parametrize(
    "texts",
    [
        ["No objections here. Raj (cc) will sort it out."],
        ["I'm going to pass on the book angle, but I'd happily have you on to talk about the eels."],
        ["Not a fit for the main feed, but I'd like to record it as a bonus episode."],
        ["The politics isn't a fit for us, but the boat is. Come and tell me about that."],
        ["We normally say no to authors. Not this time. Speak to Raj about a date."],
        ["I can't pay guests, unfortunately. If that's OK with you, we're on."],
        ["I don't usually take cold pitches, but I'll make an exception for you."],
        ["I turn down nearly everyone. You, I want."],
        ["How could I refuse?"],
        ["Yes please, let's record.", "<May my partner come too?", "Thanks, but I'll pass on him."],
        ["Yes, come on the show.", "<That was fun. Another?", "I'll pass. We don't have guests back."],
        ["Sorry, not for us.", "Ignore my last mail, it was meant for someone else! Yours is a keeper."],
    ],
)
def test_an_awkward_yes_is_not_read_as_a_no(embeddings, texts):
    (reading,) = read_outcomes([thread(*texts)], embeddings)

    assert reading.meaning in (Meaning.INVITED, Meaning.UNCLEAR)


def test_a_signature_is_no_verdict(embeddings):
    closing = "Not for the faint of heart!\nSam\nSorry, we do not accept pitches from agencies."
    threads = [thread(f"Pat,\n\n{text}\n\n{closing}") for text in (YES, NO, FULL, QUESTION)]

    assert [each.outcome for each in read_outcomes(threads, embeddings)] == [
        "invited",
        "declined",
        "other",
        "other",
    ]


def test_wording_alone_reads_a_plain_reply():
    assert list(map(plain_meaning, (YES, NO, FULL))) == [Meaning.INVITED, Meaning.DECLINED, Meaning.NOT_NOW]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Hi Pat,\nNot for me.\nBest,\nSam", ("Hi Pat,", "Not for me.", "Best,\nSam")),
        ("Hi Pat, not for me.\n\nCheers\nSam", ("Hi Pat,", "not for me.", "Cheers\nSam")),
        ("Pat:\n\nNo.\n\nThanks,\n\nSam Roy\n555 0100", ("Pat:", "No.", "Thanks,\n\nSam Roy\n555 0100")),
        ("Yes please\n\nSam", ("", "Yes please", "Sam")),
        ("Hi Pat,\n\nYes please", ("Hi Pat,", "Yes please", "")),
        ("No.\n\nBest,\nSam\n\nPS: Love to Ada.", ("", "No.\n\nLove to Ada.", "Best,\nSam")),
        (
            "No.\n-- \nSam Roy, host of a show about sewers.",
            ("", "No.", "--\nSam Roy, host of a show about sewers."),
        ),
    ],
)
def test_a_reply_is_taken_apart(text, parts):
    assert take_apart([text]) == [Reply(*parts)]

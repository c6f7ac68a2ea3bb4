"""The replies that a card offers. A model writes at most one paragraph of each, and code checks it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from greenroom.domain.cases.approval import Draft, Verdict
from greenroom.domain.cases.contacts import is_address
from greenroom.domain.cases.conversation import base_subject, words
from greenroom.domain.mail import Mail
from greenroom.domain.replies.terms import Terms
from greenroom_agents.contracts import Decision, Extraction, Show

# The most that Slack shows in one block or lets a person edit, and a card must show every word that is sent.
MAX_BODY = 3000
MAX_SUBJECT = 200
_PARAGRAPH_LENGTHS = range(20, 901)
_QUOTED_WORDS = 6

INVITATION = "Thank you for getting in touch. I like this idea, and I would love to record an episode on it."
ASK_FOR_TIMES = (
    "Could you send me two or three times that would work for a recording in the next few weeks, "
    "along with the time zone?"
)
DECLINE = (
    "Thank you for thinking of the show. This one isn't the right fit for us, so I'm going to pass, "
    "but I appreciate you taking the time to write."
)
INSUFFICIENT = (
    "Thank you for writing. I can't take this further as it stands. If you would like to pitch a guest, "
    "please send me a few lines: who the guest is, what they have done, and the one subject "
    "we would talk about."
)
INTRODUCE_US = (
    "Thank you for the suggestion. I would love to have {} on the show. Could you introduce us? "
    "A reply to this mail with them in copy would be perfect."
)
SECOND_THOUGHTS = "I said no to this too quickly, and I am sorry. I have looked at it again."
ASK_FOR_MORE = (
    "Thank you for the pitch. Before I decide, could you tell me a little more? I would like to know "
    "the one story we would focus on, and what makes the guest the person to tell it."
)

_PLACEHOLDER = re.compile(r"[\[\]{}<>]|%\w+%|\$\w|\b(?:TODO|TBD|X{3,}|lorem ipsum)\b", re.IGNORECASE)
_LINK = re.compile(r"://|\bwww\.|\S@\S", re.IGNORECASE)
_DOMAIN_OR_PHONE = re.compile(r"\w\.[^\W\d]{2,}|\d[\d ().-]{6,}\d")
_INTERNALS = re.compile(
    r"\b(?:scor(?:e|es|ed)|overlap|redundancy|freshness|confidence)\b|\b0\.\d", re.IGNORECASE
)
_NOT_A_FIRST_NAME = frozenset(
    """the team info press media booking bookings podcast podcasts pr hello contact office admin support
    no noreply dr prof mr mrs ms""".split()
)


def why_unfit(paragraph: str, preferences: str) -> str | None:
    """Why a generated paragraph may not go out under the host's name, if there is a reason."""
    if len(paragraph) not in _PARAGRAPH_LENGTHS:
        return "its length"
    if not paragraph.replace("\n", " ").isprintable():
        return "hidden characters"
    if _PLACEHOLDER.search(paragraph):
        return "a placeholder"
    if _LINK.search(paragraph) or _DOMAIN_OR_PHONE.search(paragraph):
        return "a link, address or number"
    if _INTERNALS.search(paragraph):
        return "talk of scores"
    if _phrases(paragraph) & _phrases(preferences):
        return "a passage from the preferences"
    return None


def why_unsendable(draft: Draft) -> dict[str, str]:
    """What is wrong with a draft that a person typed, by field."""
    problems = {}
    if not is_address(draft.recipient):
        problems["recipient"] = "Give one plain address, such as name@example.com."
    if not draft.body.strip() or len(draft.body) > MAX_BODY:
        problems["body"] = f"The reply needs between 1 and {MAX_BODY} characters."
    return problems


@dataclass(frozen=True)
class Addressee:
    address: str
    name: str
    subject: str
    """Of the mail that is answered."""
    about: str | None = None
    """The guest, for someone who writes about several."""

    @classmethod
    def of(cls, mail: Mail) -> "Addressee":
        return cls(mail.sender, mail.sender_name, mail.subject)


def write_drafts(
    to: Addressee, show: Show, extraction: Extraction | None = None, decision: Decision | None = None
) -> dict[Verdict, Draft]:
    """Without a decision, as when judging failed, every draft is a template."""

    def checked(paragraph: str, template: str) -> str:
        return template if why_unfit(paragraph, show.preferences) else paragraph

    invitation = checked(decision.invitation.strip(), INVITATION) if decision else INVITATION
    decline = checked(decision.decline.strip(), DECLINE) if decision else DECLINE
    if extraction and extraction.insufficient_pitch:
        language = extraction.language_wanted
        decline = f"{INSUFFICIENT} Please write in {language}." if language else INSUFFICIENT
    yes = letter(to, show, f"{invitation}\n\n{ASK_FOR_TIMES}")
    if extraction and extraction.writer == "nominator":
        asking = letter(to, show, INTRODUCE_US.format(extraction.guest_name or "them"))
        yes = replace(asking, terms=Terms(asks_for_introduction=True))
    return {
        Verdict.APPROVE: yes,
        Verdict.DECLINE: letter(to, show, decline),
        Verdict.ASK: letter(to, show, ASK_FOR_MORE),
    }


def letter(to: Addressee, show: Show, message: str) -> Draft:
    signature = "\n".join(filter(None, ["Best wishes,", show.host, show.name]))
    body = f"{_greeting(to.name)}\n\n{message}\n\n{signature.removesuffix(',')}"
    return naming(Draft(to.address, reply_subject(to.subject), body), to.about)


def naming(draft: Draft, guest: str | None) -> Draft:
    greeting, _, rest = draft.body.partition("\n\n")
    return replace(draft, body=f"{greeting}\n\nAbout {guest}:\n\n{rest}") if guest else draft


def readdressed(draft: Draft, old_name: str, to: Addressee) -> Draft:
    """The host's own words for another reader. A greeting that they left alone follows."""
    greeting, gap, rest = draft.body.partition("\n")
    if greeting == _greeting(old_name):
        greeting = _greeting(to.name)
    return replace(draft, recipient=to.address, body=f"{greeting}{gap}{rest}")


def in_one_letter(drafts: Sequence[Draft]) -> str:
    """Each approved text in turn, with a greeting and a sign-off that all share given once."""
    letters = [draft.body.split("\n\n") for draft in drafts]
    greeting = letters[0][:1] if len({each[0] for each in letters}) == 1 else []
    letters = [each[len(greeting) :] for each in letters]
    sign_off = letters[0][-1:] if len({tuple(each[-1:]) for each in letters}) == 1 else []
    middles = [paragraph for each in letters for paragraph in each[: len(each) - len(sign_off)]]
    return "\n\n".join([*greeting, *middles, *sign_off])


def with_second_thoughts(invitation: Draft) -> Draft:
    greeting, _, rest = invitation.body.partition("\n\n")
    return replace(invitation, body=f"{greeting}\n\n{SECOND_THOUGHTS}\n\n{rest}")


def _greeting(sender_name: str) -> str:
    """A display name is a stranger's text, so only one that looks like a person's is used."""
    surname, comma, given = sender_name.partition(",")
    parts = (given if comma and " " not in surname.strip() else surname).split()
    first = parts[0] if parts else ""
    plain = re.fullmatch(r"[^\W\d_]{2,20}(?:[-'’][^\W\d_]{1,20})?", first) and first[0].isupper()
    is_person = plain and not first.isupper() and not _NOT_A_FIRST_NAME & {first.lower(), parts[-1].lower()}
    return f"Hi {first}," if is_person else "Hello,"


def reply_subject(original: str) -> str:
    subject = base_subject(original)
    # Echoing a link would let a stranger advertise in the host's name.
    return "Re: your message" if not subject or _LINK.search(subject) else f"Re: {subject}"[:MAX_SUBJECT]


@lru_cache(maxsize=16)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    said = words(text)
    starts = range(len(said) - _QUOTED_WORDS + 1)
    return frozenset(tuple(said[start : start + _QUOTED_WORDS]) for start in starts)

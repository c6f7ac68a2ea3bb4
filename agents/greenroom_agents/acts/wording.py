"""What the model sees of a mail. A change here calls for fitting it again."""

import re
import unicodedata

from greenroom_agents.acts.contract import FollowUp
from greenroom_agents.times.clauses import unwrapped
from greenroom_agents.times.meaning import fits_the_booking
from greenroom_agents.times.mentions import MARK, Mention, find_mentions
from greenroom_agents.times.own_words import own_words
from greenroom_agents.times.vetting import with_writers_zone

_CLOCK = {"clock", "range", "number"}


def words_of(text: str, *, signed: bool = False) -> str:
    # That an address is given matters, and its spelling does not.
    return unwrapped(own_words(text, address="name@email", signed=signed))


def as_seen(words: str, mail: FollowUp) -> str:
    """Our times read as Wednesday at 2 and all others as Friday or 5, so the model learns no calendar."""
    mail = with_writers_zone(mail, words)
    marked, mentions = find_mentions(words)
    times = iter(mentions)
    text = re.sub(MARK, lambda _: _stand_in(next(times), mail), marked)
    # The vocabulary has no emoji, so each goes by its name.
    text = "".join(f" {unicodedata.name(c).lower()} " if unicodedata.category(c) == "So" else c for c in text)
    return re.sub(r"\s*\n\s*", " | ", text.strip())


def _stand_in(mention: Mention, mail: FollowUp) -> str:
    parts = mention.parts
    has_clock = bool(parts.keys() & {"clock", "range"}) or (mention.names_a_day and "number" in parts)
    if not has_clock and (not mention.names_a_day or "relative" in parts):
        return " ".join(parts.values())
    clock = "2 pm" if _is_ours(parts, mail) else "5 pm"
    if not mention.names_a_day:
        return clock
    day = {kind: words for kind, words in parts.items() if kind not in {*_CLOCK, "daypart", "zone", "whose"}}
    if _is_ours(parts, mail):
        return "wednesday 2 pm" if has_clock else "wednesday"
    if _is_ours(day, mail):
        return "wednesday 5 pm"
    return "friday 5 pm" if has_clock else "friday"


def _is_ours(parts: dict[str, str], mail: FollowUp) -> bool:
    time = Mention({kind: words for kind, words in parts.items() if kind != "option"})
    ours = [mail.booked] if mail.booked else mail.offered
    return any(fits_the_booking(time, mail.model_copy(update={"booked": each})) for each in ours)

"""Which language a text is in."""

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from greenroom_agents.reading.words import words

# Words that are frequent in English and in no other language.
_MARKERS = frozenset(
    {"the", "and", "you", "your", "with", "that", "this", "about", "have", "would", "what", "how", "why"}
    | {"from", "it", "she", "his", "who", "our", "they", "could", "which", "there", "been", "please"}
)
_JOINERS = frozenset({"or", "of", "at", "by", "not", "when", "where", "their", "are", "its", "into"})
ENGLISH = "en"
_lock = threading.Lock()


def plainly_english(text: str) -> bool:
    tokens = words(text)
    return sum(token in _MARKERS for token in tokens) >= max(1, 0.04 * len(tokens))


def english_markers(text: str) -> int:
    """How many of its words no other language would borrow."""
    return sum(token in _MARKERS or token in _JOINERS for token in words(text))


def surely_not_english(text: str) -> bool:
    """False in any doubt: a short, mixed or jargon-heavy mail gets the benefit of it."""
    if sum(char.isalpha() for char in text) < 40 or plainly_english(text):
        return False
    with _lock:
        chances = dict(_identifier().rank(text[:2000]))
    # The model often takes terse English for Nigerian Pidgin.
    english = float(chances.get("en", 0) + chances.get("pcm", 0))
    return english < 0.01 and float(max(chances.values())) > 0.5


def likeliest_language(text: str) -> str:
    """Its ISO 639 code."""
    if plainly_english(text):
        return ENGLISH
    with _lock:
        return str(_identifier().classify(text[:2000])[0])


def chance_of(languages: Iterable[str], text: str) -> float:
    """The chance that the text is in one of these languages."""
    if plainly_english(text):
        return 0.0
    with _lock:
        chances = dict(_identifier().rank(text[:2000]))
    return sum(float(chances.get(code, 0)) for code in languages)


@cache
def _identifier() -> Any:
    """The model takes 80 MB and a second to load, so it waits for a mail that is not plainly English."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

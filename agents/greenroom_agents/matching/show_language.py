"""How a mail's language stands to the show's, which is that of its preferences."""

import re
from collections.abc import Collection
from functools import lru_cache

from greenroom_agents.contracts import Outcome, Show
from greenroom_agents.preferences import read_preferences
from greenroom_agents.reading.language import (
    ENGLISH,
    chance_of,
    english_markers,
    likeliest_language,
    surely_not_english,
)
from greenroom_agents.reading.words import words
from greenroom_agents.reference import ordinary_words

# Those in one row are too often taken for each other to be told apart.
_FAMILIES = (
    {"en": "English"},
    {"de": "German", "lb": "Luxembourgish"},
    {"nl": "Dutch", "af": "Afrikaans"},
    {"fr": "French", "oc": "Occitan", "wa": "Walloon"},
    {"es": "Spanish", "pt": "Portuguese", "gl": "Galician", "ca": "Catalan", "an": "Aragonese"},
    {"it": "Italian"},
    {"sv": "Swedish", "da": "Danish", "no": "Norwegian", "nb": "Norwegian", "nn": "Norwegian"},
    {"cs": "Czech", "sk": "Slovak"},
    {"ru": "Russian", "uk": "Ukrainian", "be": "Belarusian", "bg": "Bulgarian"},
    {"id": "Indonesian", "ms": "Malay"},
    {"zh": "Chinese", "ja": "Japanese"},
    {"ar": "Arabic", "fa": "Persian"},
    *({"pl": "Polish"}, {"fi": "Finnish"}, {"hu": "Hungarian"}, {"ro": "Romanian"}, {"tr": "Turkish"}),
    *({"el": "Greek"}, {"he": "Hebrew"}, {"hi": "Hindi"}, {"ko": "Korean"}, {"vi": "Vietnamese"}),
)
_FAMILY_OF = {code: family for family in _FAMILIES for code in family}
_ABOUT_LANGUAGE = re.compile(r"(?i)\b(?:pitch|writ|record|speak|language|interview|episode|welcome)|lingual")
_EPISODES_READ = 10
_INVITED_READ = 100
_LINES_READ = 200
_LIKELY = 0.9


def is_in_english(show: Show) -> bool:
    return _language_of(show.preferences) == ENGLISH


def language_to_ask_for(mail_text: str, show: Show) -> str | None:
    """The name of the show's language, if the mail is surely in one that the show has no use for.

    English never counts against a mail, since shows in every language have guests who speak it.
    """
    if not surely_not_english(mail_text):
        return None
    theirs, ours = likeliest_language(mail_text), _language_of(show.preferences)
    if ours not in _FAMILY_OF or (ours != ENGLISH and theirs not in _FAMILY_OF):
        return None
    family = _FAMILY_OF.get(theirs, {theirs: ""})
    episodes = " ".join(f"{each.title} {each.summary}" for each in show.guests[:_EPISODES_READ])
    wanted = ". ".join(read_preferences(show.preferences).wanted)
    invited = [each.text for each in show.history if each.outcome is Outcome.INVITED][:_INVITED_READ]
    used = {ours, *(likeliest_language(text) for text in (wanted, episodes, *invited) if text.strip())}
    if not used.isdisjoint(family) or _is_named(family[theirs], show.preferences):
        return None
    if ours == ENGLISH and not _is_surely_english(show, episodes, rather_than=family):
        return None
    return _FAMILY_OF[ours][ours]


def _is_surely_english(show: Show, episodes: str, *, rather_than: Collection[str]) -> bool:
    """Every language borrows "Machine Learning", and `init` writes its headings in English for everyone.

    So the host's own lines or episodes must have English grammar, and no line may be in the mail's language.
    """
    preferences = read_preferences(show.preferences)
    topics = (topic for guest in show.guests[:_EPISODES_READ] for topic in guest.topics)
    own = " ".join((*preferences.wanted, *preferences.unwanted, *topics, episodes))
    if preferences.in_doubt or english_markers(own) < max(2, len(words(own)) / 25):
        return False
    lines = show.preferences.splitlines()[:_LINES_READ]
    return all(chance_of(rather_than, line) < _LIKELY for line in lines if words(line))


@lru_cache(maxsize=8)
def _language_of(preferences: str) -> str:
    """The headings may be the English ones that `init` wrote, and a list of English jargon looks foreign."""
    wanted = ". ".join(read_preferences(preferences).wanted)
    said = words(wanted)
    is_familiar = sum(word in ordinary_words() for word in said) >= len(said) / 4
    if surely_not_english(preferences) and not (is_familiar and said and not surely_not_english(wanted)):
        return likeliest_language(preferences)
    return likeliest_language(wanted) if not is_familiar and surely_not_english(wanted) else ENGLISH


def _is_named(language: str, preferences: str) -> bool:
    sentences = re.split(r"[.\n]", preferences) if language else []
    return any(language in each and _ABOUT_LANGUAGE.search(each) for each in sentences)

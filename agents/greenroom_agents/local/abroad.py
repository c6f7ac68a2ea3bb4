"""Sorts mail in other languages, which the embedding model cannot read, by a few words without accents."""

import re

from greenroom_agents.contracts import Kind, Sorting
from greenroom_agents.reading.letter import Letter
from greenroom_agents.reading.words import fold

_GUEST = (
    r"(?:entrevista|invitad[oa]|convidad[oa]|entretien|interview|invitee?\b|intervista|ospite|gast\b|gastes\b|"
    r"gaest|gjest|gesprachspartner|intervju|wywiad|gosc|интервью|гост[ьяие]|konuk|roportaj)"
)
_PROPOSE = (
    r"(?:propuesta|propon|propor\b|propos|propoz|propor(?:re|vi|le|ti)|suger|sugest|sugger|vorschlag|"
    r"vorzuschlagen|voorstel|voordragen|forslag|foresla|предлож|предлага|oneri)"
)
_TAKE_PART = (
    r"(?:particip|partecip|intervenir|teilnehmen|teilzunehmen|deelnemen|mee te doen|wystapic|wziac udzial|"
    r"medverka|delta\b|участ|katil)"
)
_CAN_TELL = (
    r"\b(?:pued[eo]|podria|pode|posso|poderia|peu[xt]|pourrai[st]|puo|potre(?:i|bbe)|kann|konnte|kan|zou|moze|moge|"
    r"мо(?:жет|гу)|para|pour|per)\b[^.!?\n]{0,50}?\b(?:hablar|contar|explicar|falar|parler|raconter|expliquer|parlare|"
    r"raccontare|spiegare|erzahlen|berichten|erklaren|sprechen|vertellen|uitleggen|opowiedziec|beratta|fortelle|рассказать)"
)
_OFFERS_TO_TALK = re.compile(_CAN_TELL)
_ASKS_FOR_A_PLACE = re.compile(
    rf"\b{_TAKE_PART}\w* (?:\w+ ){{1,2}}(?:podcas|podkas|program|emission|sendung|подкаст)|\b(?:za)?{_PROPOSE}|"
    r"\b(?:als|comme|como|come|jako|som) " + _GUEST
)
_MENTIONS_A_GUEST = re.compile(rf"\b{_GUEST}|\bgast|ゲスト|出演|嘉宾|采访")
_MENTIONS_A_SHOW = re.compile(
    r"podcas|podkas|program|emission|sendung|folge|episod|подкаст|番組|ポッドキャスト|播客|节目|vorschlag"
)
_PROPOSES_A_GUEST = re.compile(
    rf"\b{_PROPOSE}[^.!?\n]{{0,70}}\b{_GUEST}|\b(?:als|comme|como|come|jako|som) {_GUEST}[^.!?\n]{{0,70}}\b{_PROPOSE}|"
    r"\b(?:gast|interview)(?:vorschlag|voorstel|angebot|suggestie)|"
    r"\bgast (?:voor|fur) (?:de|je|jullie|uw|ihren|euren|den) podcast"
)
_WANTS_SOMETHING_ELSE = re.compile(
    # Money, or the host as the guest of the writer's own show or paper.
    r"sponsor|patrocin|publicid|publicit|pubblicit|werbung|reklam|реклам|rembo|reembols|rimbors|erstatt|"
    r"\b(?:nuestr[oa]|noss[oa]|notre|nostr[oa]|unser\w*|onze?|nasz\w*|mi|meu|mon|mio|mein\w*|mijn|наш\w*) "
    r"(?:podcas|podkas|program|emission|sendung|revista|magazin|rivista|journal|zeitung|radio|canal|подкаст)|"
    r"entrevistar(?:te|le|l[oa])|entrevista-l[oa]|invitar(?:te|le|l[oa]|ti|vi)|intervistar(?:ti|la|vi)|"
    r"\b(?:vous|t')\s?(?:inviter|interviewer)|\bmit (?:ihnen|dir)\b|\b(?:con usted|contigo|avec vous|com voce)\b|"
    r"\b(?:sie|dich) (?:gerne? )?als gast|\beinladen\b|\buitnodigen\b|\bzaprosic\b|пригласить|"
    r"periodista|jornalista|journalist|giornalista|dziennikar|журналист"
)


def sort_abroad(letter: Letter) -> Sorting:
    """Only the outright proposal of a guest is sure: a listener may well praise "the interview"."""
    text = fold(f"{letter.subject}\n{letter.prose}")
    talks, asks = _OFFERS_TO_TALK.search(text), _ASKS_FOR_A_PLACE.search(text)
    if (_PROPOSES_A_GUEST.search(text) or (talks and asks)) and not _WANTS_SOMETHING_ELSE.search(text):
        return Sorting(kind=Kind.PITCH, confidence=0.9, sure=True)
    offered = (talks or asks or _MENTIONS_A_GUEST.search(text)) and _MENTIONS_A_SHOW.search(text)
    return Sorting(kind=Kind.PITCH if offered else Kind.OTHER, confidence=0.6, sure=False)

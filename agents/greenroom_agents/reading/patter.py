"""The stock phrases of promotion, which are the same in every field."""

import re

from greenroom_agents.reading.letter import Letter
from greenroom_agents.reading.words import stems

_SELLING = re.compile(
    r"(?i)\b(?:coach(?:es|ing)?|mentor|consultant|strategist|entrepreneur|ceo|keynote|speaker|best.?sell\w+|"
    r"award.winning|masterclass|webinar|bootcamp|retreats|followers|clients|tips|hacks|secrets|proven|"
    r"blueprint|formula|mindset|empower\w*|unlock\w*|transformati\w+|revolutionary|game.chang\w+|"
    r"launch(?:es|ing)|demo|discount|promo code|giveaway|affiliate|free (?:samples?|copy|trial|gift)|"
    r"(?:six|seven|eight|[678]).figures?|as seen (?:on|in)|featured (?:on|in)|creator of|founder of)\b|"
    r"(?:(?<=\bmy )|(?<=\b(?:his|her|our) ))(?:[\w-]+,? ){0,3}(?:method|framework|programme|program|course)\b|"
    r"\b(?:i help|helps|has helped|i teach|teaches) (?:[\w-]+ ){0,2}(?:people|women|men|\w+[^s\W]s)\b|[™®]"
)
_NO_SUBJECT = re.compile(
    r"(?i)\b(?:any|whatever|whichever) (?:\w+ ){0,2}(?:topics?|subjects?|you (?:want|like))\b|"
    r"\b(?:talk|speak|chat|riff)\w* (?:about|on|to) (?:\w+ ){0,2}(?:anything|everything|whatever)\b|"
    r"\b(?:wide|broad) (?:range|variety) of\b|\bwing it\b|\bsee (?:where|what) [\w ]{0,20}(?:goes|comes up|happens)\b|"
    r"\bno (?:prep|agenda|script)\b|\byou name it\b|\btopics? (?:can be|is up to|later)\b|\b(?:so much|lots) to say\b|"
    r"\b(?:no|without an?) (?:particular|specific|set|fixed) (?:topic|subject)|\bnot sure what (?:about|(?:I|we)'d)\b|"
    r"\b(?:ask me|pick|choose) anything\b|\byou (?:can )?(?:pick|choose|decide)\b|\b(?:stuff|things|life) in general\b|"
    r"\b(?:don't|doesn't|do not|does not) (?:\w+ ){1,2}(?:topics|subjects)\b|\bwide.ranging\b|\bhit record\b|"
    r"\b(?:many|plenty of|lots of|loads of|strong|my) (?:opinions|thoughts|takes)\b|\bwhatever (?:you|is|comes)\b"
)
_SEEKS_ATTENTION = re.compile(
    r"(?i)\b(?:grow|build|boost|rais)\w* (?:my|his|her|their) (?:\w+ )?"
    r"(?:brand|following|platform|profile|audience|channel|visibility|reel)\b|"
    r"\b(?:bit of|for the|gain|get|need|want)\w* (?:exposure|publicity|visibility)\b|"
    r"\b(?:tag|plug|promote) (?:me|my)\b|"
    r"\b(?:should|ought to|deserves? to) (?:be|go) on (?:a podcast|the radio)\b|"
    r"\b(?:bigger|wider) (?:platform|audience)\b|"
    r"\b(?:my|his|her) name out\b|\b(?:more|good|some) (?:exposure|visibility)\b|\bpersonal brand\b|"
    r"\b(?:visionary|thought leader|disruptor|influencer|guru|changemaker)\b|\b(?:many|more|\d+) podcasts\b"
)


def self_promotion(letter: Letter) -> int:
    """How often the writer leaves the subject open, or says that attention is the aim."""
    return sum(len(set(signs.findall(letter.prose))) for signs in (_NO_SUBJECT, _SEEKS_ATTENTION))


def sales_phrases(letter: Letter) -> frozenset[frozenset[str]]:
    """The stems of each phrase that marks a pitch as a way to sell something."""
    return frozenset(stems(phrase) for phrase in _SELLING.findall(f"{letter.subject}. {letter.prose}"))

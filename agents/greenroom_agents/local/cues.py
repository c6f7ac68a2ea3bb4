"""The phrases by which a writer says what they want. They are matched in lower case, without accents."""

import math
import re
from itertools import pairwise

from greenroom_agents.contracts import Kind

_TALK = (
    r"(?:talk|speak|chat|discuss|explain|cover|describe|share|unpack|reveal|tell|teach|show|walk|guide|brief|"
    r"go through|break down|dive|delve|explore|get into|bring|join|present|educate|take your)"
)
_OFFERS = (
    r"\b(?:come|coming|be|get|appear|jump|hop) (?:back )?on (?:to )?(?:your|the) (?:show|pod\w*|program\w*)",
    r"\b(?:to|could|can|me) come (?:on\b|back (?:on|to|and|for)\b)|\b(?:have|having|get|book|put) (?:him|"
    r"her) (?:on|back|in)\b|\b(?<!for )hav(?:e|ing) me (?:on|back)\b",
    r"\b(?:great|good|perfect|brilliant|ideal|fit) (?:on|for) (?:your|"
    r"the) (?:show|pod\w*)\b|\btopics (?:include|s?he)\b",
    r"\b(?:tell|show|teach|give|walk|take|guide) your (?:\w+ )?(?:listeners|audience|community)\b",
    r"(?<!you )(?<!you on )(?<!you to )\b(?:be|as) (?:an? |"
    r"your )(?:\w+ )?guest\b(?! on (?:our|my))|\bmake an? \w+ guest\b|\binterview me\b",
    r"\bguest (?:idea|pitch|suggestion|proposal|opportunity|spot|for)\b|\b(?:a|an|next|\w+ing) guest for\b",
    r"\bavailable (?:for [\w -]{0,20}(?:interview|podcast)|to (?:discuss|talk|speak))|\bexpert available\b",
    rf"\b(?:i|s?he|they)(?:'d|'ll| can| could| would| will) (?:also |love to |like to |be \w+ to )?{_TALK}\b",
    rf"(?:\b(?:can|could|would)|\b(?:happy|glad|willing|pleased|delighted|love|like) to) {_TALK}\b",
    r"\btalking points\b|\b(?:like|love|thrilled|pleased|excited) to introduce\b|\bmy client\b",
    r"\b(?:propose|offer\w*|suggest) [\w ]{0,30}(?:interview|episode|guest|"
    r"conversation)\b|\b(?:accepting|taking) guests\b",
    r"\b(?:be|make|worth|for) an? (?:\w+ )?episode\b|"
    r"\b(?:suit|interest) (?:the|your) (?:show|pod\w*|listeners|audience)",
    r"\b(?:enjoy|up for|open to) (?:explain|discuss|talk|shar|tell|com|chatt)ing\b|\b(?:want|have) me back\b|"
    r"\bcom(?:e|ing) back (?:to|for) (?:do|talk|discuss|another|a second)\b|\bgive an interview\b",
    r"\b(?:on|doing) (?:\w+ ){0,3}podcasts\b|\bbeing on a podcast\b|\b(?:have|got) an? (?:\w+ )?(?:guest|client)\b|"
    r"\b(?:your|a) next (?:\w+ )?guest\b|\bi propose\b|\b(?:any|whatever) topic\b",
    r"\b(?:do|record|fancy|how about) (?:another|a second|a follow.up|a sequel|part two)\b|\bround two\b",
)
_CUES = {
    Kind.PITCH: _OFFERS,
    Kind.LISTENER: (
        r"\b(?:just|only) (?:wanted|writing|a note) to (?:say|thank|let)|"
        r"\bno need to (?:reply|respond|answer)\b|\bno reply\b",
        r"\bthank(?:s| you) (?:so much )?for (?:the|that|your|making) [\w ]{0,20}(?:episode|show|podcast)",
        r"\b(?:your guest|you) (?:said|mentioned|claimed|recommended)\b|\bcorrection\b|\bkeep (?:it )?up\b",
        r"\b(?:could|would|can|will) you (?:ever |please )?(?:do|make|"
        r"cover) (?:an episode|a show|more|one on)\b|\bmailbag\b",
        r"\bquestion (?:about|for)\b|\b(?:i|we) (?:heard|listen)\b|\b(?:after|"
        r"while) (?:hearing|listening)\b|\blistener question\b",
    ),
    Kind.SPONSOR: (
        r"\bsponsor(?!ed by)\w*|\badverti[sz]\w+ (?:on|with|rates)|\b(?:an|for|our) (?:advert|ad)\b|"
        r"\bmedia (?:buyer|planner)\b",
        r"\bpay (?:you )?for an? (?:mention|shout.?out|plug|spot|slot)\b",
        r"\b(?:rate card|cpm|(?:pre|mid|post).?rolls?|host.read|ad (?:slots?|spots?|reads?|inventory))\b",
        r"\bpaid (?:partnership|collaboration|placement|promotion)|\baffiliate\b|\byour (?:rates|fee|media kit)\b",
        r"\b(?:what|how much) (?:would|do|does|you'd) [\w -]{0,50}(?:cost|charge)\b[^.]*\?",
    ),
    Kind.REFUND: (
        r"\brefund\w*|\bmoney (?:back|returned)\b|\breimburse\w*|\bchargeback\b|\bcredit (?:my|note)\b",
        r"\b(?:return|reverse|repay|send back) (?:\w+ ){0,2}(?:payments?|money|charge|[$£€]\d+)|\bpaid twice\b",
        r"\b(?:charged|billed) (?:me|twice|again|for)\b|\b(?:was|been|being) (?:charged|billed)\b|\bdouble.charg",
        r"\bmy (?:card|statement|subscription|membership|order|payment)\b|\bi (?:cancell?ed|ordered|paid)\b",
    ),
    Kind.BUG: (
        r"\b(?:won't|doesn't|does not|can't|cannot|not|isn't|fails? to) (?:play|load|download|log ?in|updat|open)",
        r"\b(?:40[34]|error message|not working|broken link|corrupt\w*|cuts? (?:out|off)|truncated)\b",
        r"\byour (?:web ?site|site|rss|feed|player)\b",
        r"\b(?:overcast|pocket casts|apple podcasts|chrome|safari|firefox|android|iphone)\b",
    ),
    Kind.OTHER: (
        r"\b(?:invite|interview|have|having|feature|quote) you\b(?! (?:ever|got|had|been|\w+ed|thought)\b)|"
        r"\bhonorarium\b|\byou (?:to|as) (?:speak|chair|a guest|keynote)",
        r"\b(?:on|join) (?:our|my) (?:show|podcast|network|panel|next series)\b|\b(?:promo|feed) swap\b|\bcross.promo",
        r"\b(?:press|media) (?:query|enquiry|inquiry)\b|\byour (?:view|comment)\b|\bon (?:background|the record)\b",
        r"\b(?:working on|writing) an? (?:piece|article|feature|story)\b|\b(?:i can|a) quote\b",
        r"\b(?:i'm|i am) an? (?:\w+ )?(?:reporter|journalist|student)\b[^.]*\b(?:writing|working|researching)\b|"
        r"\bmy deadline\b",
        r"\binvoice\b|\b(?:cv|resume) (?:is )?attached\b|\binternship\b|\bguest (?:post|article)\b|\bbacklinks\b",
        r"\bthank(?:s|.you) for having\b|\b(?:our|today's|tomorrow's) recording\b|\breschedul\w+",
        r"\b(?:we|our \w+|my team|i) (?:offers?|provides?|helps?) [\w ]{0,30}(?:podcasters|podcasts|shows)\b",
    ),
}
_APPEARING = re.compile(
    r"\b(?:guests?|interview(?:s|ed)?|(?:my|a|our) client|appear\w*)\b|"
    r"\b(?:be|being|come|coming|get|getting|me|people) on\b"
)


def cue_strengths(text: str) -> dict[Kind, float]:
    """The first phrase that is found says the most."""
    return {
        kind: math.sqrt(min(4, len({found for cue in cues for found in re.findall(cue, text)})))
        for kind, cues in _CUES.items()
    }


def speaks_of_appearing(text: str) -> bool:
    return bool(_APPEARING.search(text))


def phrases(text: str) -> set[str]:
    """Words and pairs of words, to be looked up in the fitted wording. "He" and "she" count as one."""
    tokens = re.findall(
        r"[a-z]+(?:'[a-z]+)?|[?$£€]", re.sub(r"\bhe\b", "she", re.sub(r"\bhi[ms]\b", "her", text))
    )
    return {*tokens, *map(" ".join, pairwise(tokens))}

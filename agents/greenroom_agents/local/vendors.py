"""Spots someone selling the show a service. Such mail gets no card, so every doubt counts against it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from greenroom_agents.contracts import Kind
from greenroom_agents.matching.gist import Passages
from greenroom_agents.matching.space import Space, top_mean
from greenroom_agents.reference import Features, Logistic

SELLING, PAYING = "selling", "paying"
"""Labels in the fitted wording. A sponsor describes a product and names a price too, but is the one who pays."""
_SURE_FROM = 0.92
_MAY_PAY_FROM = 0.18

_SERVICE = re.compile(
    r"\bseo\b|\bsearch.(?:engine|optimi[sz])|\b(?:first|front) page of google\b|\bback.?links?\b|\blink.building\b|"
    r"\bdo.?follow\b|\b(?:guest|sponsored) (?:posts?|articles?)\b|\b(?:web ?site|web|logo) (?:re)?design\b|"
    r"\b(?:podcast|audio|video) (?:edit\w+|production|promot\w+|marketing)|\bpost.production\b|"
    r"\bedit(?:ing|s)?\b[^.]{0,60}\b(?:episodes?|podcasts?|show notes|mastering)\b|\btranscription\b|"
    r"\b(?:social|short|video|viral)[\w -]{0,12} (?:clips|reels)\b|\baudiograms?\b|\bcover art\b|"
    r"\b(?:grow|boost|increase|double|triple|skyrocket|10x) your (?:\w+ )?(?:downloads|audience|"
    r"listeners\w*|podcast|show|rank\w+|traffic|subscribers|followers|reach)\b|"
    r"\b(?:real|organic|guaranteed|targeted|more) (?:\w+ )?(?:downloads|listeners|subscribers|followers|reviews)\b|"
    r"\b(?:lead|e-?mail|contact|attendee|mailing) (?:lists?|database)\b|\b(?:verified|qualified|b2b) "
    r"(?:\w+ )?(?:leads|contacts|e-?mails)\b|\blead generation\b|\bvirtual assistants?\b|\bapp development\b|"
    r"\b(?:nominated|shortlisted|selected) (?:for|as)\b[^.]{0,60}\b(?:awards?|top \d+)\b"
)
_SELLER = re.compile(
    r"\b(?:we|i|our \w+|my \w+) (?:can |could |will |also )?(?:offers?|provides?|speciali[sz]es?|handles?|"
    r"delivers?|guarantees?|sells?|supply|promotes?|boosts?|edits?|turns?)\b|"
    r"\b(?:we|i)(?: can| could| will|'ll|'ve| have)? (?:help(?:ed)? (?:you|podcast\w+|shows|creators|hosts)|"
    r"(?:get|put|rank|grow|fix|redesign) (?:you|your))\b|\b(?:our|my) (?:agency|services?|packages?|platform|tool)\b|"
    r"\b(?:i am|i'm|we are|we're) an? [\w -]{0,40}(?:agency|editor|promoter|marketer|expert|specialist)\b|"
    r"\b(?:purchas|acquir|buy)ing (?:an?|the|our)\b|\bto (?:claim|accept) your\b"
)
_CLOSE = re.compile(
    r"\bfree (?:\w+ )?(?:trial|audit|sample|consultation|demo|quote|report)\b|\bfirst \w+ (?:is )?free\b|"
    r"\b(?:packages?|plans?|prices?|pricing|rates) (?:start|from|begin)|\b(?:price ?list|pricing)\b|"
    r"(?:[$£€] ?\d[\d,.]*|\d (?:dollars|euros|pounds|usd)) ?(?:/|an? |per )(?:\w+ )?(?:mo|month|episode|hour|minute)|"
    r"\b(?:from|only|just|for) [$£€] ?\d|\b(?:book|schedule|(?:hop|jump) on) an? [\w -]{0,20}(?:call|demo)\b|"
    r"\b(?:entry|processing|registration|administration|listing|one.time) fee\b|\b\d+% (?:off|discount)\b|"
    r"\bsend (?:you |over )?(?:an? |our |my |the )?(?:quote|proposal|samples?|prices|counts)\b|\bturnaround\b|"
    r"\bmoney.back guarantee\b|\bresults guaranteed\b|\bno (?:contract|obligation)s?\b"
)
_MONEY = re.compile(
    r"[$£€] ?\d|\b(?:dollars|euros?|pounds|discount|per ?cent off)\b|\d an? (?:month|hour|episode)\b"
)
_AN_OFFER = re.compile(
    r"\b(?:(?:i|we)(?:'d|'ll| can| could| will| would)|(?:can|could|may|shall) (?:i|we)|our \w+ (?:can|will)) "
    r"(?:(?:like|love|be happy|be glad) to )?(?!like|love|be\b|buy|pay|order|get\b|have\b|ask|say|hear|know)\w+"
)
_A_GUEST = re.compile(
    r"\bguests?\b(?! (?:post|article)|'s)|\binterview|\bepisode (?:idea|on|about)\b|\b(?:talk|speak) about\b|"
    r"\byour (?:listeners|audience) (?:would|will|could|might|how|about)\b"
)
_SOMETHING_ELSE = re.compile(
    # A place on the show, money for it, a favour from a listener, or business that is already under way.
    r"\b(?:come|coming|be|appear) on (?:your|the) (?:show|pod)|\bsponsor(?!ed (?:post|article))|\badvertise\b|"
    r"\bpay you\b|\bvolunteer|\bfree of charge\b|\bnot selling\b|\binvoice|\brefund|\brenew|\binternship\b|"
    r"\bas (?:we )?(?:discussed|agreed|requested|promised)\b|\byou (?:asked|requested|ordered)\b|"
    r"\byour (?:enquiry|inquiry|request|order|subscription|message)\b|\bour (?:call|meeting|chat)\b"
)


@dataclass(frozen=True)
class SalesTalk:
    signs: Features
    has_another_purpose: bool
    """However much it sounds like selling, it keeps its card."""

    def evidence(self, selling: float, paying: float) -> Features:
        return {**self.signs, SELLING: selling, PAYING: paying}

    def is_spam(self, selling: float, paying: float, model: Logistic) -> bool:
        """`selling` and `paying` are what the fitted wording says."""
        if self.has_another_purpose or paying >= _MAY_PAY_FROM:
            return False
        signs = self.signs
        says_so = all(signs[name] for name in ("service", "seller", "close"))
        if says_so and not (signs["a_guest"] or signs["offers_to_talk"]):
            return True
        return model.chance(self.evidence(selling, paying)) >= _SURE_FROM


def sales_talk(text: str, passages: Passages, space: Space, cues: Mapping[Kind, float]) -> SalesTalk:
    """`text` is in lower case, without accents."""
    likeness = space.calibration.offers.scores(passages.vectors)[SELLING]
    signs = {
        "service": min(2, len(set(_SERVICE.findall(text)))),
        "seller": bool(_SELLER.search(text)),
        "close": bool(_CLOSE.search(text)),
        "money": bool(_MONEY.search(text)),
        "a_guest": bool(_A_GUEST.search(text)),
        "offers_to_talk": cues[Kind.PITCH],
        "best_likeness": top_mean(likeness, 2),
        "mean_likeness": top_mean(likeness, len(likeness)),
    }
    # Guests and listeners name their trade and its prices too, but offer the host nothing.
    offers_nothing = not (signs["seller"] or (signs["close"] and signs["service"]) or _AN_OFFER.search(text))
    asks_for_more = (
        cues[Kind.SPONSOR]
        or cues[Kind.REFUND]
        or cues[Kind.BUG] > signs["service"]
        or _SOMETHING_ELSE.search(text)
    )
    return SalesTalk(signs, offers_nothing or bool(asks_for_more))

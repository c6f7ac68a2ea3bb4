"""What a customer plainly asks for. Words can only be trusted so far, so whatever is not plain is the host's to say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from greenroom.domain.payments.accounts import Charge
from greenroom.domain.payments.money import in_major_units

_LONGEST = 2000
_SENTENCE_END = re.compile(r"[.!?]+(?:\s+|$)|\n\s*\n")
_CLAUSE_END = re.compile(r"[,;:]|\bbut\b")

# A plain request to cancel is a sentence that begins in one of these ways, and that nothing after it qualifies.
_GREETING = r"(?:(?:hi|hello|hey|dear)(?: \w+)?,? )?"
_ASKING = (
    r"(?:(?:please|kindly|also|just|so|(?:can|could|would|will) you"
    r"|(?:i|we)(?:'d like| would like| want| wish| need)(?: you)? to),? )*"
)
_IT = r"(?:my|our|the) (?:\w+ )?(?:subscription|membership|plan)"
_REFUNDING = r"(?:refund|i(?:'d like| would like| want) a refund)(?: [\w$€£.']+){0,6}?,? and(?: then)? "
_CANCELS = re.compile(
    rf"{_GREETING}{_ASKING}(?:{_REFUNDING}{_ASKING})?"
    rf"(?:(?:cancel|end|stop|terminate) {_IT}|stop (?:charging|billing) (?:me|us)|cancel(?= and refund))"
    r"(?: now| today| immediately| too| as well| please)*(?=$|,| and | because | as i )"
    rf"|{_GREETING}{_ASKING}refund and cancel(?=$|,? please$)"
)
_ON_A_CONDITION = r"if|unless|otherwise|else|or|in case|in that case|failing|until|once|when|should"
_QUALIFIED = re.compile(
    rf"\b(?:{_ON_A_CONDITION}|but|however|though|actually|instead|rather|after|only|later|next|yet|wait|hold"
    r"|keep|leave|stay|continue|mind|thoughts?|ignore|disregard|forget|scratch|maybe|no|not|never|\w+n't|dont)\b"
)
_CONDITIONAL = re.compile(rf"\b(?:{_ON_A_CONDITION})\b")
# These have a "not" or an "if", and qualify nothing.
_HARMLESS = re.compile(
    r"\b(?:i|we) (?:don't|do not|no longer|never|haven't|have not|can't|cannot) (?:use|listen|afford|open)\w*"
    r"|\bif (?:possible|you can|you could|you would)(?=,|\s*$)|\bwonder\w* if\b"
)
_SPEAKS_OF_ENDING = re.compile(
    r"cancel|unsubscrib|subscription|membership|stop (?:charg|bill)|kündig|résili|opzeg"
)

_REFUND = re.compile(r"refund|reimburs|money back|\bpay me back|\breverse th")
_UNMEANT = re.compile(r"\b(?:no|not|never|without|dont|instead of|rather than)\b|n't\b")
_WAIVED = re.compile(
    r"\bkeep (?:\S+ ){0,3}(?:money|payment|charge|fee)|^ (?:\w+ ){0,2}?(?:not\b|\w+n't|unnec)"
)
_A_PART = re.compile(r"\b(?:half|part|partial\w*|pro-? ?rat\w+|difference|unused|remaining)\b|\d ?%")
_MONTHS = "january february march april may june july august september october november december".split()
_A_MONTH = re.compile(
    rf"\b(?:{'|'.join(each for each in _MONTHS if each != 'may')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|may(?! (?:i|we|you|be|have|not)\b))\b"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:twice|double\w*|duplicat\w+|both|all|every|each|two|three|several|first|second|earlier|previous|before"
    r"|other|old\w*|original|ago|since|months|years|charges|payments"
    r"|last (?:year|month|spring|summer|autumn|fall|winter))\b"
)
_A_NUMBER = re.compile(r"\d+(?:[.,/-]\d+)*")
_ANY_ZONE = (timedelta(hours=-12), timedelta(hours=14))


@dataclass(frozen=True)
class Wishes:
    sentences: tuple[str, ...]
    """Of all their mails in this request, oldest first."""

    @classmethod
    def in_texts(cls, texts: Sequence[str]) -> Self:
        parts = (each for text in texts for each in _SENTENCE_END.split(text.lower().replace("’", "'")))
        return cls(tuple(" ".join(_HARMLESS.sub("", each).split()) for each in parts if each.strip()))

    @property
    def speaks_of_ending(self) -> bool:
        return any(map(_SPEAKS_OF_ENDING.search, self.sentences))

    @property
    def plainly_cancels(self) -> bool:
        if sum(map(len, self.sentences)) > _LONGEST:
            return False
        for place, sentence in enumerate(self.sentences):
            if found := _CANCELS.match(sentence):
                before, after = self.sentences[:place], self.sentences[place + 1 :]
                is_led_up_to = any(_CONDITIONAL.search(each) or each.endswith(":") for each in before)
                rest = " ".join([found[0], sentence[found.end() :], *after])
                return not (is_led_up_to or _QUALIFIED.search(rest))
        return False

    def doubt_about(self, charge: Charge, *, has_others: bool) -> str | None:
        """Why it is not plain that they want all of this charge back."""
        text = " ".join(self.sentences)
        if not self._plainly_want_a_refund():
            return "They do not plainly ask for a refund."
        if _A_PART.search(text):
            return "They may want only a part back."
        if has_others and (_POINTS_ELSEWHERE.search(text) or _names_another(text, charge)):
            return "They may mean another of their charges."
        return None

    def _plainly_want_a_refund(self) -> bool:
        asking = [each for each in self.sentences if _REFUND.search(each)]
        if not asking or any(map(_CONDITIONAL.search, asking)) or any(map(_WAIVED.search, self.sentences)):
            return False
        return not any(
            _UNMEANT.search(clause[: found.start()]) or _WAIVED.search(clause[found.end() :])
            for sentence in asking
            for clause in _CLAUSE_END.split(sentence)
            if (found := _REFUND.search(clause))
        )


def _names_another(text: str, charge: Charge) -> bool:
    """Whether any month or number in it is not this charge's own."""
    days, amount = [charge.at + each for each in _ANY_ZONE], in_major_units(charge.amount, charge.currency)
    months = {_MONTHS[day.month - 1][:3] for day in days}
    numbers = {str(each) for day in days for each in (day.day, day.year)} | {
        str(amount),
        f"{amount.normalize():f}",
    }
    return not (
        {each[:3] for each in _A_MONTH.findall(text)} <= months and set(_A_NUMBER.findall(text)) <= numbers
    )

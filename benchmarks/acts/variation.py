"""New mail from the labelled spans of old mail, so that the model learns acts and not one writer's habits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from benchmarks.acts.labelled import Labelled, Span, from_spans
from greenroom_agents.acts import ABOUT_THE_RECORDING, Act
from greenroom_agents.times.mentions import find_mentions

_GREETINGS = (
    "Hi {},\n\n",
    "Dear {},\n\n",
    "Hello {},\n",
    "{},\n\n",
    "Hey {}! ",
    "Hi {}, ",
    "Hello,\n\n",
    "Morning,\n",
)
_CLOSINGS = (
    "\n\n{}",
    "\n{} x",
    " {}",
    "\n\nBest,\n{}",
    "\n\nThanks\n{}",
    " Thanks, {}",
    "\n\nTake care,\n{}",
    "\n\n{} {}",
)
_SIGNATURE = re.compile(r"\s*(?:[\w ]{1,24},\n)?(?:[A-Z][\w.'-]* ?){1,3}(?:\n.{1,50}){0,3}")
_GREETING = re.compile(r"[\w .]{1,30},\n+")
_SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Z][^.!?\n]{20,}[.!]", re.MULTILINE)


class Variations:
    def __init__(self, mails: Sequence[Labelled], random: Random) -> None:
        self._random = random
        self._by_stage: dict[str, list[Labelled]] = defaultdict(list)
        self._asides: dict[Act, list[str]] = defaultdict(list)
        for each in mails:
            if len(each.acts) == 1:
                self._by_stage[each.mail.stage].append(each)
                self._asides[min(each.acts)] += _asides_of(each)
        texts = "\n".join(each.mail.text for each in mails)
        self._names = sorted(set(re.findall(r"(?m)^[A-Z][a-z]+$", texts)))
        self._is_name = set(self._names) - {word.title() for word in re.findall(r"\b[a-z]+\b", texts)}

    def of(self, labelled: Labelled) -> Labelled:
        random, stage, spans = self._random, labelled.mail.stage, list(labelled.spans)
        if labelled.acts and random.random() < 0.55:
            spans = self._spliced(labelled) if random.random() < 0.4 else _body(labelled)
            for _ in range(random.choices((0, 1, 2, 7), (25, 18, 6, 1))[0]):
                aside = (None, f" {self._aside(labelled)} ")
                spans = [aside, *spans] if random.random() < 0.4 else [*spans, aside]
            if random.random() < 0.5:
                spans.insert(0, (None, self._named(random.choice(_GREETINGS))))
            if random.random() < 0.5:
                spans.append((None, self._named(random.choice(_CLOSINGS))))
        return from_spans(stage, [(act, self._reworded(text)) for act, text in spans])

    def _spliced(self, labelled: Labelled) -> list[Span]:
        random, spans, acts = self._random, _body(labelled), set(labelled.acts)
        for _ in range(random.choices((1, 2, 5), (16, 3, 1))[0]):
            other = random.choice(self._by_stage[labelled.mail.stage])
            if _go_together(acts, set(other.acts)):
                acts |= other.acts
                # What takes back or thanks comes first, or it would speak of the other part.
                firsts = {Act.RETRACTS, Act.THANKS}
                leads = bool(other.acts & firsts) or (not acts & firsts and random.random() < 0.5)
                first, second = (_body(other), spans) if leads else (spans, _body(other))
                spans = [*first, (None, random.choice((" ", " ", "\n\n"))), *second]
        return spans

    def _aside(self, labelled: Labelled) -> str:
        """Small talk, or another writer's reason for the same act. Beside other acts, a reason is news."""
        kinds = sorted({*labelled.acts, Act.THANKS, Act.TAKES_TIME})
        return self._random.choice([each for kind in kinds for each in self._asides[kind]])

    def _named(self, form: str) -> str:
        return form.format(*self._random.sample(self._names, 2))

    def _reworded(self, text: str) -> str:
        random = self._random
        text = re.sub(
            r"\b[A-Z][a-z]+\b", lambda word: self._named("{}") if word[0] in self._is_name else word[0], text
        )
        if random.random() < 0.08:
            text = re.sub(r"[',]|[.?!](?=\s*$)", "", text)
        return re.sub(r"\b[a-z]{5,}\b", lambda word: self._mistyped(word[0]), text)

    def _mistyped(self, word: str) -> str:
        if self._random.random() > 0.015:
            return word
        at = self._random.randrange(1, len(word) - 1)
        return word[:at] + word[at + 1 :]


def _go_together(acts: set[Act], others: set[Act]) -> bool:
    both = acts | others
    if others == {Act.THANKS}:
        return True
    if acts & others or len(both) > 3 or len(both & ABOUT_THE_RECORDING) > 1:
        return False
    if Act.CHASES in both and both - {Act.CHASES, Act.INFORMS, Act.OFFERS, Act.HANDS_OVER, Act.ASKS}:
        return False
    return not (Act.INFORMS in both and both & {Act.WITHDRAWS, Act.LEAVES})


def _body(labelled: Labelled) -> list[Span]:
    spans = list(labelled.spans)
    if spans[0][0] is None and _GREETING.fullmatch(spans[0][1]):
        del spans[0]
    if spans[-1][0] is None and _SIGNATURE.fullmatch(spans[-1][1]) and spans[-2][1].endswith("\n"):
        del spans[-1]
    return [*spans[:-1], (spans[-1][0], spans[-1][1].rstrip())]


def _asides_of(labelled: Labelled) -> list[str]:
    texts = [text for act, text in labelled.spans if act is None]
    # Where a time is named and does not count, the words around it may be a change of mind.
    if any(find_mentions(text.lower())[1] for text in texts):
        return []
    return [sentence for text in texts for sentence in _SENTENCE.findall(text)]

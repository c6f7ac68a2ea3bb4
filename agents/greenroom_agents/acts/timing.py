"""A closer look at the times in a mail, once the model is sure that one is taken or proposed."""

from collections.abc import Callable, Sequence

from greenroom_agents.acts.chooser import ACTS
from greenroom_agents.acts.contract import Act
from greenroom_agents.acts.sentences import clauses_of
from greenroom_agents.answers.clauses import Stance, read_clauses
from greenroom_agents.answers.mentions import find_mentions
from greenroom_agents.embeddings import Vectors

# News is not among these, since it may be a reservation.
_OTHER_BUSINESS = frozenset({Act.ASKS, Act.HANDS_OVER, Act.OFFERS, Act.LEAVES})


def about_the_time(sentences: Sequence[str], score: Callable[[Sequence[str]], Vectors]) -> str:
    """Without a retraction that comes before any time, and without other business that names none."""

    def does(text: str) -> Act | None:
        scores = score([text])[0]
        return ACTS[int(scores.argmax())] if scores.max() > 0.5 else None

    kept: list[str] = []
    is_early = True
    for sentence in sentences:
        names_a_time = bool(find_mentions(sentence)[1])
        if not names_a_time and does(sentence) in _OTHER_BUSINESS:
            continue
        for clause in clauses_of(sentence) if is_early else ():
            if not (is_early := not find_mentions(clause)[1]):
                break
            if does(clause) is Act.RETRACTS:
                kept, sentence = [], sentence.partition(clause)[2].lstrip(",;:- ")
        kept.append(sentence)
    return "\n".join(kept)


def refuses_every_time(text: str) -> bool:
    stances = {clause.stance for clause in read_clauses(text) if clause.mentions}
    return stances == {Stance.NO}

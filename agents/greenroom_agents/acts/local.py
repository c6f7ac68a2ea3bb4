"""Reads a mail on this machine: a fitted model says what it does, and rules say which time is meant."""

from contextlib import suppress

from greenroom_agents.acts.certainty import acts_beside, certain_acts
from greenroom_agents.acts.contract import Act, FollowUp, Reading
from greenroom_agents.acts.model import PROBE, Model, shipped
from greenroom_agents.acts.sentences import clauses_of, sentences_of
from greenroom_agents.acts.timing import about_the_time, refuses_every_time
from greenroom_agents.acts.vetting import TOO_LONG, unreadable, vetted
from greenroom_agents.answers import Answer
from greenroom_agents.answers.local import LocalAnswerReader
from greenroom_agents.answers.own_words import own_words
from greenroom_agents.answers.vetting import with_writers_zone
from greenroom_agents.embeddings import StoredEmbeddings
from greenroom_agents.embeddings.local import DEFAULT_MODEL
from greenroom_agents.errors import Outage
from greenroom_agents.ports import Meter

_MAX_CLAUSES = 100
# The model's full-precision and eight-bit copies agree better than this, and other models far worse.
_SAME_MODEL = 0.97


class LocalActReader:
    """Uses the first of `embeddings` that is the model which the weights were fitted on."""

    def __init__(self, *embeddings: StoredEmbeddings, model: Model | None = None) -> None:
        self._embeddings = embeddings
        self._model = model

    def read(self, mail: FollowUp, meter: Meter) -> Reading:
        if refusal := unreadable(own_words(mail.text)):
            return refusal
        sentences = sentences_of(mail.text)
        if sum(len(clauses_of(each)) for each in sentences) > _MAX_CLAUSES:
            return TOO_LONG
        model = self._model or shipped()
        time = LocalAnswerReader().read(mail, meter)
        for embeddings in self._embeddings:
            with suppress(Outage):
                if _suits(embeddings, model, meter):
                    return _read(sentences, mail, time, model, embeddings, meter)
        if firm := _firm_act(time, mail):
            return vetted({firm}, time, mail)
        return Reading(
            explanation=f"Only plain times can be read without the embedding model {DEFAULT_MODEL}."
        )


def _suits(embeddings: StoredEmbeddings, model: Model, meter: Meter) -> bool:
    if embeddings.model == DEFAULT_MODEL:
        return True
    vector = embeddings.embed([PROBE], meter)[0]
    return vector.shape == model.probe.shape and float(vector @ model.probe) > _SAME_MODEL


def _firm_act(time: Answer, mail: FollowUp) -> Act | None:
    if not time.start or mail.stage not in ("invited", "booked"):
        return None
    return Act.TAKES_TIME if time.intent == "accepts" and mail.stage == "invited" else Act.MOVES


def _read(
    sentences: list[str],
    mail: FollowUp,
    time: Answer,
    model: Model,
    embeddings: StoredEmbeddings,
    meter: Meter,
) -> Reading:
    evidence = model.evidence(sentences, mail, embeddings, meter)
    chances = model.chooser.chances(evidence)
    if firm := _firm_act(time, mail):
        acts = acts_beside(firm, chances)
    elif model.knows_the_words(" ".join(sentences)):
        acts = certain_acts(chances, evidence, mail.stage == "invited")
    else:
        acts = frozenset()
    if not acts:
        return Reading(explanation="It is not clear what they want.")
    if acts & {Act.TAKES_TIME, Act.MOVES} and not time.start:
        text = about_the_time(sentences, lambda texts: model.scores(texts, mail, embeddings, meter))
        # The writer may say where they are in a sentence that is left out.
        excerpt = with_writers_zone(mail, own_words(mail.text)).model_copy(update={"text": text})
        again = LocalAnswerReader().read(excerpt, meter)
        time = again if again.start else time
        if Act.TAKES_TIME in acts and not time.start and refuses_every_time(text):
            return Reading(explanation="They seem to say both yes and no.")
    return vetted(acts, time, mail)

"""Reads a mail on this machine: a fitted model says what it does, and rules say which time is meant."""

from greenroom_agents.acts.contract import Act, FollowUp, Reading
from greenroom_agents.acts.features import marks_of
from greenroom_agents.acts.model import ACTS, shipped
from greenroom_agents.acts.sentences import sentences_of
from greenroom_agents.acts.vetting import ACT_OF_INTENT, unreadable, vetted
from greenroom_agents.answers.local import LocalAnswerReader
from greenroom_agents.answers.own_words import own_words
from greenroom_agents.embeddings import StoredEmbeddings
from greenroom_agents.embeddings.local import DEFAULT_MODEL
from greenroom_agents.errors import Outage
from greenroom_agents.ports import Meter


class LocalActReader:
    def __init__(self, *embeddings: StoredEmbeddings) -> None:
        self._embeddings = embeddings

    def read(self, mail: FollowUp, meter: Meter) -> Reading:
        if refusal := unreadable(own_words(mail.text)):
            return refusal
        sentences = sentences_of(mail.text)
        time = LocalAnswerReader().read(mail, meter)
        by_rule = {ACT_OF_INTENT[time.intent]} if time.start else set()
        for embeddings in self._embeddings:
            if embeddings.model == DEFAULT_MODEL:
                try:
                    vectors = embeddings.embed(sentences, meter)
                except Outage:
                    continue
                best = shipped().chances(vectors, [marks_of(each, mail) for each in sentences]).max(axis=0)
                acts: set[Act] = {act for act, chance in zip(ACTS, best, strict=True) if chance > 0.5}
                return vetted(acts | by_rule, time, mail)
        return vetted(by_rule, time, mail)

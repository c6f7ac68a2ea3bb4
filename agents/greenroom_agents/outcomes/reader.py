"""Reads each thread by the host's last reply that is close to a plain example."""

from collections.abc import Sequence

from greenroom_agents.embeddings.stored import StoredEmbeddings
from greenroom_agents.outcomes.contract import Meaning, PastThread, ThreadReading

_EXAMPLES = {
    "Yes, I would love to have you on. Which day next week suits you for recording?": Meaning.INVITED,
    "Thank you, but it isn't right for the show, so I'll pass. Good luck with it.": Meaning.DECLINED,
    "The season is full and I am not booking anyone now. Try me again next year.": Meaning.NOT_NOW,
}
_CLEAR_LEAD = 0.15


def read_outcomes(threads: Sequence[PastThread], embeddings: StoredEmbeddings) -> list[ThreadReading]:
    """One reading for each thread. Pass many of one host's threads at once: their habits are evidence too.

    Raises `Outage` while the embedding model cannot be had.
    """
    return [_read(thread, embeddings) for thread in threads]


def _read(thread: PastThread, embeddings: StoredEmbeddings) -> ThreadReading:
    replies = [(at, mail.text) for at, mail in enumerate(thread.mails) if mail.by_host]
    if not replies:
        return ThreadReading(meaning=Meaning.UNANSWERED, confidence=1)
    for at, text in reversed(replies):
        likeness = embeddings.embed(list(_EXAMPLES)) @ embeddings.embed([text])[0]
        *_, second, best = likeness.argsort()
        if likeness[best] - likeness[second] > _CLEAR_LEAD:
            return ThreadReading(meaning=list(_EXAMPLES.values())[best], confidence=0.6, deciding_mail=at)
    return ThreadReading(meaning=Meaning.UNCLEAR, confidence=0.5)

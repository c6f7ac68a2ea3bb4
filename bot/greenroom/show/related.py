"""Past episodes that are close to what a guest pitched."""

from greenroom.base.errors import UserError
from greenroom.domain.cases.case import Case
from greenroom.show.library import Library
from greenroom_agents.embeddings import StoredEmbeddings
from greenroom_agents.errors import Outage

_EPISODES_SEARCHED, _SHOWN = 200, 3


def related_episodes(library: Library, embeddings: StoredEmbeddings, case: Case) -> list[str]:
    """The nearest few that stand out from the rest. A brief goes out without them if they cannot be found."""
    try:
        past = [each for each in library.show(judging=case.id).guests if each.title or each.topics]
        past = past[:_EPISODES_SEARCHED]
        if not past:
            return []
        vectors = embeddings.embed([case.about, *(f"{each.title} {', '.join(each.topics)}" for each in past)])
    except (Outage, UserError):
        return []
    closeness = vectors[1:] @ vectors[0]
    # Raw similarities differ by model, so an episode is measured against the show's others.
    bar = closeness.mean() + closeness.std()
    nearest = [past[index] for index in closeness.argsort()[::-1][:_SHOWN] if closeness[index] >= bar]
    return [each.title or f"{each.name} on {', '.join(each.topics)}" for each in nearest]

"""Messages that Greenroom has posted, and reactions on them."""

from greenroom.actions.context import Context
from greenroom.actions.permission import anyone, decides, its_desk, reads
from greenroom.review.reactions import Mark, ReactionReply, note_event


@reads(anyone)
def is_known(context: Context, token: str) -> bool:
    with context.ledger.read() as books:
        return books.lineage.knows_post(token)


@reads(anyone)
def case_of_card(context: Context, channel: str, ts: str) -> int | None:
    with context.ledger.read() as books:
        card = books.posts.card_at(channel, ts)
    return card.case_id if card else None


@decides(its_desk)
def react(
    context: Context, case_id: int, channel: str, ts: str, mark: Mark, *, added: bool, event_ts: float
) -> list[ReactionReply]:
    with context.ledger.write() as books:
        card = books.posts.card_at(channel, ts)
        if card is None or card.case_id != case_id:
            return []
        return note_event(books, context.policy, card, mark, added=added, event_ts=event_ts)

"""Reactions on cards."""

from typing import Any

from greenroom.review.reactions import Mark, ReactionReply, note_event
from greenroom.slack.emoji import is_a_thumb, verdict_of
from greenroom.slack.listeners.context import ListenerContext
from greenroom.slack.posting.polling import whisper

NOT_AN_APPROVER = "Sorry, only this show's approvers can do that. Ask whoever runs Greenroom to add you."
_THUMBS = (
    "A thumb could be for the guest or for our advice, so it decides nothing. ✅ invites, and ❌ declines."
)


def handle_reaction(context: ListenerContext, event: dict[str, Any]) -> None:
    user, emoji, item = event["user"], event["reaction"], event["item"]
    added, verdict = event["type"] == "reaction_added", verdict_of(emoji)
    if item.get("type") != "message" or not (verdict or is_a_thumb(emoji)):
        return
    with context.ledger.write() as books:
        card = books.posts.card_at(item["channel"], item["ts"])
        if card is None:
            return
        assert card.case_id is not None
        if user not in context.policy.staffing.approvers_of(books.cases.get(card.case_id).route):
            answers = [ReactionReply(user, NOT_AN_APPROVER)] if added and verdict else []
        elif verdict is None:
            answers = [ReactionReply(user, _THUMBS)] if added else []
        else:
            mark = Mark(user, emoji, verdict)
            answers = note_event(
                books, context.policy, card, mark, added=added, event_ts=float(event["event_ts"])
            )
    if answers:
        context.afterwards(lambda: whisper(context.api, context.policy, card.channel, answers))

"""The host's own replies in imported mail, from which their voice is learnt."""

from sqlalchemy import select

from greenroom.domain.records.past_mail import PastReply
from greenroom.ledger.schema import past_mails, past_threads
from greenroom.ledger.section import Section
from greenroom_agents.contracts import Kind, Outcome

REVISION = "history-revision"
"""A control whose value changes with every change to the imported mail."""


class PastReplies(Section):
    def latest(self, limit: int) -> list[PastReply]:
        """Newest first, and one for each answered pitch: the reply that gave the verdict, or else the first."""
        pitch, reply, thread = past_mails.alias(), past_mails.alias(), past_threads.c
        query = (
            select(thread.id, thread.finding, thread.correction, reply.c.at, reply.c.text)
            .add_columns(pitch.c.sender, pitch.c.sender_name, pitch.c.guest_name, pitch.c.subject)
            .add_columns(pitch.c.text.label("pitch"))
            .join_from(past_threads, reply, reply.c.id == thread.reply_id)
            .join(pitch, pitch.c.id == thread.opening_id)
            .where(thread.kind == Kind.PITCH, reply.c.text != "")
            .order_by(reply.c.at.desc(), reply.c.id.desc())
            .limit(limit)
        )
        return [
            PastReply(
                thread_id=row.id,
                at=row.at,
                text=row.text,
                outcome=row.correction or (row.finding.outcome if row.finding.is_evidence else Outcome.OTHER),
                recipient=row.sender,
                recipient_name=row.sender_name,
                guest_name=row.guest_name,
                subject=row.subject,
                pitch=row.pitch,
            )
            for row in self._db.execute(query)
        ]

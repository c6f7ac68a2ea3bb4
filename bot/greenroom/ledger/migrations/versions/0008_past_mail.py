"""Imported mail from before Greenroom, and its threads."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    texts = (
        "fingerprint",
        "author",
        "sender",
        "sender_name",
        "recipients",
        "subject",
        "text",
        "link",
        "refers_to",
    )
    op.create_table(
        "past_mails",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in texts),
        sa.Column("mark", sa.Text()),
        sa.Column("kind", sa.Text()),
        sa.Column("is_sure", sa.Boolean(), nullable=False),
        sa.Column("guest_name", sa.Text()),
        sa.Column("thread_id", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name="pk_past_mails"),
        sa.UniqueConstraint("fingerprint", name="uq_past_mails_fingerprint"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_past_mails_thread_id", "past_mails", ["thread_id"])
    op.create_table(
        "past_threads",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("opening_id", sa.Integer(), nullable=False),
        sa.Column("read_from", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("finding", sa.Text(), nullable=False),
        sa.Column("reply_id", sa.Integer()),
        sa.Column("correction", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_past_threads"),
        sa.UniqueConstraint("opening_id", name="uq_past_threads_opening_id"),
        sqlite_autoincrement=True,
    )

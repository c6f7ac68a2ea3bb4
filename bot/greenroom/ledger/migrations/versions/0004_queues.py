"""Indexes that keep a long backlog from slowing each mail in it."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("ix_tasks_in_line", "tasks", ["kind", sa.desc("urgent"), "due_at", "id"])
    has_a_card, is_edited = sa.text("card_number > 0"), sa.text("edited_by IS NOT NULL")
    best_first: list[Any] = ["state", sa.desc("promise"), "id"]
    op.create_index(
        "ix_cases_on_cards", "cases", best_first, sqlite_where=has_a_card, postgresql_where=has_a_card
    )
    op.create_index("ix_drafts_edited", "drafts", ["id"], sqlite_where=is_edited, postgresql_where=is_edited)

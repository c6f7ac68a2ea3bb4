"""The Message-ID that a provider gave a reply in place of ours."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("relayed_id", sa.Text()))
    op.create_index("ix_outbox_relayed_id", "outbox", ["relayed_id"])

"""When a mail was stored, apart from when it reached the mailbox."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("mails", sa.Column("stored_at", sa.DateTime()))
    op.execute("UPDATE mails SET stored_at = received_at")
    op.drop_index("ix_mails_by_time", "mails")
    op.create_index("ix_mails_by_time", "mails", ["stored_at"])

"""The first tables."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    row_id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "onrecord_triggers",
        sa.Column("id", row_id, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("channel_id", sa.Text, nullable=False),
        sa.Column("message_ts", sa.Text, nullable=False),
        sa.Column("event_micros", sa.BigInteger, nullable=False),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("thread_ts", sa.Text),
        sa.Column("received_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("setbacks", sa.Integer, nullable=False, server_default="0"),
        sa.Column("deliveries", sa.Integer, nullable=False, server_default="0"),
        sa.Column("delivered_at", sa.Double),
        sa.Column("run_id", sa.BigInteger),
        sa.Column("earlier_run_id", sa.BigInteger),
        sa.Column("code", sa.Text),
        sa.Column("detail", sa.Text),
        sa.Column("lease", sa.Text),
        sa.UniqueConstraint("key", "user_id", name="onrecord_triggers_key"),
    )
    op.create_index("onrecord_triggers_due", "onrecord_triggers", ["state", "repository", "due_at"])
    op.create_table(
        "onrecord_turns",
        sa.Column("id", row_id, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("ends_at", sa.Double, nullable=False),
    )
    op.create_index("onrecord_turns_name", "onrecord_turns", ["name", "ends_at"])
    installation = op.create_table("onrecord_installation", sa.Column("at", sa.Double, nullable=False))
    op.bulk_insert(installation, [{"at": time.time()}])

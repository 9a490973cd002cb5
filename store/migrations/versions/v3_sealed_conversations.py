"""Conversations are encrypted, found by a digest of their id, and held on a lease."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from despachante.store.sealing import digest, seal

revision = "3"
down_revision = "2"

BATCH = 1000  # PostgreSQL ends a transaction that is idle for long


def upgrade() -> None:
    connection = op.get_bind()
    rows = connection.execute(sa.text("SELECT id, caller, state, expires FROM conversations")).all()
    # No transaction can hold a VACUUM, so `open_database` is asked for one.
    if connection.dialect.name == "sqlite":
        op.execute("PRAGMA user_version = 1")
    elif connection.execute(sa.text("SELECT 1 FROM pg_stats WHERE tablename = 'conversations'")).first():
        connection.info["sampled"] = True
    op.drop_table("conversations")  # an update would leave the old rows in the table's pages
    table = op.create_table(
        "conversations",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("caller", sa.Text, nullable=False),
        sa.Column("sealed", sa.LargeBinary, nullable=False),
        sa.Column("held_until", sa.Double),
        sa.Column("holder", sa.String(32)),
        sa.Column("expires", sa.Double, nullable=False, index=True),
    )
    for start in range(0, len(rows), BATCH):
        op.bulk_insert(table, [_sealed(*row) for row in rows[start : start + BATCH]])


def _sealed(conversation: str, caller: str, state: str | None, expires: float) -> dict[str, Any]:
    """A row with no state is one whose turn never ended: an empty state, on a lease that has lapsed."""
    sealed, held_until = seal(conversation, caller, state or "{}"), None if state else 0.0
    return {
        "digest": digest(conversation),
        "caller": caller,
        "sealed": sealed,
        "held_until": held_until,
        "expires": expires,
    }

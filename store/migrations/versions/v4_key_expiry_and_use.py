"""API keys can expire, and record their last use."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("expires", sa.Double))
    op.add_column("api_keys", sa.Column("last_used", sa.Double))

"""The tables. A change here needs a migration in store/migrations/versions."""

from sqlalchemy import Column, Double, MetaData, String, Table, Text

metadata = MetaData()

conversations = Table(
    "conversations",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("caller", Text, nullable=False),
    Column("state", Text),  # NULL while a turn holds it
    Column("expires", Double, nullable=False, index=True),  # Unix time
)

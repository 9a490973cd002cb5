"""The tables. A change here needs a migration in store/migrations/versions. Times are Unix times."""

from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, MetaData, String, Table, Text

metadata = MetaData()

conversations = Table(
    "conversations",
    metadata,
    Column("digest", String(64), primary_key=True),  # of the id, which is stored nowhere
    Column("caller", Text, nullable=False),
    Column("sealed", LargeBinary, nullable=False),  # the state, encrypted
    Column("held_until", Double),  # NULL between turns
    Column("holder", String(32)),
    Column("expires", Double, nullable=False, index=True),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("digest", String(64), nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("roles", JSON, nullable=False),
    Column("claims", JSON, nullable=False),
    Column("created", Double, nullable=False),
    Column("revoked", Double),
    Column("expires", Double),
    Column("last_used", Double),
)

audit = Table(
    "audit",
    metadata,
    Column("id", String(64), primary_key=True),
    Column("started", Double, nullable=False, index=True),
    Column("finished", Double),
    Column("caller", Text, nullable=False),
    Column("messages", JSON, nullable=False),
    Column("tool", Text, nullable=False),
    Column("effect", String(16), nullable=False),
    Column("simulated", Boolean, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("request", Text),
    Column("outcome", String(16), nullable=False),
    Column("problem", String(32)),
    Column("http_status", Integer),
)

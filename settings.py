"""Settings, from `DESPACHANTE_*` environment variables or a `.env` file in the working folder."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

PREFIX = "DESPACHANTE_"
EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
READER = Path(__file__).parent / "models" / "reader"
LOCALE = r"^(?i:pt|en|ko)([-_]\w+)*$"


class SettingsError(Exception):
    pass


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    catalog: Annotated[list[Path], NoDecode] = []  # none: the demo
    embedder: str = EMBEDDER
    reader: str = str(READER)
    runtime: Literal["onnx", "torch"] = "onnx"
    threads: int | None = Field(None, gt=0)  # none: one a core, up to four
    locale: str = Field("pt-BR", pattern=LOCALE)
    timezone: ZoneInfo | None = None  # of "today", when a request gives no `now`; none: the machine's
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    max_body_bytes: int = Field(20_000_000, gt=0)
    max_concurrent_requests: int = Field(64, gt=0)
    requests_per_minute: int = Field(12_000, gt=0)  # for each caller
    timeout_seconds: float = Field(15, gt=0)
    max_reply_bytes: int = Field(5_000_000, gt=0)
    conversation_minutes: float = Field(30, gt=0)
    data_dir: Path = Field(default_factory=lambda: user_data_path("despachante"))
    database_url: SecretStr | None = None  # none: SQLite, in the data folder
    audit_days: float | None = Field(None, gt=0)  # none: for ever
    jwks: str | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    jwt_roles_claim: str = "roles"
    credential: SecretStr | None = None  # whom the console acts as

    @field_validator("catalog", mode="before")
    @classmethod
    def _paths(cls, value: Any) -> Any:
        return value.split(os.pathsep) if isinstance(value, str) else value

    @field_validator("timezone", mode="before")
    @classmethod
    def _zone(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        zones, typed = {name.lower(): name for name in available_timezones()}, value.strip().lower()
        if typed in zones:
            return zones[typed]
        # No guess for an offset: the nearest name to GMT-3 is Etc/GMT-3, which is three hours ahead of UTC.
        near = get_close_matches(typed, [name for name in zones if not name.startswith(("etc/", "gmt"))], 1, 0.7)
        raise ValueError(f"Use an IANA time zone, such as {zones[near[0]] if near else 'America/Sao_Paulo'}")


def load_settings(**overrides: Any) -> Settings:
    try:
        _refuse_misspellings()
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        problems = (f"{PREFIX}{str(e['loc'][0]).upper()} is {e['input']!r}: {e['msg']}." for e in error.errors())
        raise SettingsError(" ".join(problems).replace("Value error, ", "")) from error
    except UnicodeDecodeError as error:
        raise SettingsError("The file .env is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SettingsError(f"The file .env can't be read: {error.strerror}.") from error


def _refuse_misspellings() -> None:
    """A misspelt setting would silently keep its default. Other names may be a catalog's own."""
    for name in (name for name in environment() if name.upper().startswith(PREFIX)):
        field = name[len(PREFIX) :].lower()
        for near in () if field in Settings.model_fields else get_close_matches(field, Settings.model_fields, 1, 0.85):
            raise SettingsError(f"There is no setting {name}. Did you mean {PREFIX}{near.upper()}?")


def environment() -> dict[str, str]:
    """What `${NAME}` in a catalog can refer to."""
    saved = dotenv_values(".env", encoding="utf-8-sig")
    return {name: value for name, value in saved.items() if value is not None} | dict(os.environ)

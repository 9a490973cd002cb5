"""Settings, from `DESPACHANTE_*` environment variables or a `.env` file in the working folder."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, SecretStr, ValidationError, field_validator

from despachante.languages import CODES
from despachante.settings_file import SettingsError as SettingsError
from despachante.settings_file import environment as environment
from despachante.settings_file import saved_variables

PREFIX = "DESPACHANTE_"
READER = Path(__file__).parent / "models" / "reader"
ROUTER = READER.with_name("router")
OWN_ROUTER = "router"  # in a reader's folder, the router that was tuned with it
LOCALE = rf"^(?i:{'|'.join(CODES)})([-_]\w+)*$"
MARK = "authentication-is-on"
DATA_FILES = ("store.db", "demo.db", "vectors.db", "corrections", MARK)


def _whole(value: Any) -> Any:
    """Pydantic would take 1.000, which in Brazil is a thousand, for 1."""
    if isinstance(value, str) and not value.strip().isdecimal():
        raise ValueError("Write a whole number, in digits alone")
    return value


def _decimal(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", value.strip()):
        raise ValueError("The point may mark thousands or decimals. Leave it out, or write fewer decimals")
    return value


def _from_home(value: Any) -> Any:
    """No shell has seen a path that comes from a file."""
    if not (isinstance(value, str | Path) and (text := re.sub(r"^\$HOME(?=/|$)", "~", str(value))).startswith("~")):
        return value
    try:
        expanded = Path(text).expanduser()
    except RuntimeError:
        raise ValueError("That user has no home folder. For your own, start with ~/") from None
    if Path(value, "store.db").exists():  # opening an empty store instead would drop the keys and the audit
        raise ValueError(f"That means {expanded}, but there is a store in {Path(value).absolute()}. Move it there")
    return str(expanded)


def _router_of(reader: str) -> str:
    return str(own if os.path.isdir(own := Path(reader, OWN_ROUTER)) else ROUTER)  # noqa: PTH112, it never raises


Whole = Annotated[int, BeforeValidator(_whole)]
Number = Annotated[float, BeforeValidator(_decimal), Field(allow_inf_nan=False)]
Place = Annotated[str, BeforeValidator(_from_home)]  # a path, or else a hub name or a URL
Located = Annotated[Path, BeforeValidator(_from_home)]


class Settings(BaseModel, extra="forbid"):
    catalog: list[Located] = []  # none: the demo
    reader: Place = str(READER)
    embedder: Place = Field(default_factory=lambda settled: _router_of(settled["reader"]))
    runtime: Literal["onnx", "torch"] = "onnx"
    threads: Whole | None = Field(default=None, gt=0)  # none: one a core, up to four
    locale: str = Field(default="pt-BR", pattern=LOCALE)
    timezone: ZoneInfo | None = None  # of "today", when a request gives no `now`; none: the machine's
    host: str = "127.0.0.1"
    port: Whole = Field(default=8000, ge=1, le=65535)
    max_body_bytes: Whole = Field(default=20_000_000, gt=0)
    max_concurrent_requests: Whole = Field(default=64, gt=0)
    requests_per_minute: Whole = Field(default=12_000, gt=0)  # for each caller
    timeout_seconds: Number = Field(default=15, gt=0)
    max_reply_bytes: Whole = Field(default=5_000_000, gt=0)
    conversation_minutes: Number = Field(default=30, gt=0)
    data_dir: Located = Field(default_factory=lambda: user_data_path("despachante"))
    database_url: SecretStr | None = None  # none: SQLite, in the data folder
    audit_days: Whole | None = Field(default=None, gt=0)  # none: for ever
    authentication: Literal["auto", "required", "off"] = "auto"
    jwks: Place | None = None  # none: by discovery from the issuer
    jwks_max_age_hours: Number = Field(default=24, ge=0)  # for as long, the keys outlast an outage
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    jwt_roles_claim: str = "roles"
    mcp_confirm_tool: bool = False  # lets an MCP client that can't ask the person confirm writes by a tool
    mcp_origins: list[str] = []  # web origins that may call /mcp
    credential: SecretStr | None = None  # whom the console acts as

    def data_file(self, name: str) -> Path:
        """A file of the data folder. Both are made for their owner alone, as are the files already there."""
        folder = self.data_dir
        with suppress(OSError):  # whoever opens the file reports it
            folder.mkdir(0o700, parents=True, exist_ok=True)
            present = list(folder.iterdir())
            ours = [path for path in present if path.name.startswith(DATA_FILES)]  # with their journals
            if ours == present or folder.name == "despachante":  # a folder with other uses is not ours to close
                folder.chmod(0o700)
            for path in filter(Path.is_file, ours):
                path.chmod(0o600)
        with suppress(OSError):
            (folder / name).touch(0o600, exist_ok=False)
        return folder / name

    @field_validator("catalog", mode="before")
    @classmethod
    def _paths(cls, value: Any) -> Any:
        return [path.strip() for path in value.split(os.pathsep) if path.strip()] if isinstance(value, str) else value

    @field_validator("mcp_origins", mode="before")
    @classmethod
    def _origins(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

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
    given: dict[str, Any] = {}
    for name, value in [*saved_variables().items(), *os.environ.items()]:
        if (field := _field(name)) and value:
            given[field] = value
    try:
        return Settings(**given | {name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        errors = (one for one in error.errors() if one["type"] != "default_factory_not_called")  # follows from another
        problems = (f"{PREFIX}{str(e['loc'][0]).upper()} is {e['input']!r}: {e['msg']}." for e in errors)
        raise SettingsError(" ".join(problems).replace("Value error, ", "")) from error


def _field(name: str) -> str | None:
    """A misspelt setting would silently keep its default. Other names may be a catalog's own."""
    if not name.upper().startswith(PREFIX):
        return None
    if (field := name[len(PREFIX) :].lower()) in Settings.model_fields:
        return field
    for near in get_close_matches(field, Settings.model_fields, 1, 0.85):
        raise SettingsError(f"There is no setting {name}. Did you mean {PREFIX}{near.upper()}?")
    return None

"""An MCP server, as a catalog writes one under `systems`."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml.models import McpSystem
from despachante.tools.formats.yaml.scalars import VARIABLE, Environment, text, within
from despachante.tools.formats.yaml.systems import load_system, parse_base_url
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.transports.mcp.server import Server
from despachante.tools.transports.request import query_string

_SHORTEST_KEY = 6
_OF_A_PROGRAM, _OF_AN_ADDRESS = ("args", "env", "cwd"), ("headers", "auth", "tls", "proxy")


def is_server(written: Any) -> bool:
    return isinstance(written, dict) and ("command" in written or "url" in written) and "base_url" not in written


def read_server(name: str, written: Any, environment: Environment, folder: Path) -> Server:
    """`cwd` and the files of `tls` are found from `folder`."""
    declared = McpSystem.read(written, environment)
    if (declared.command is None) == (declared.url is None):
        raise CatalogError("an MCP server has either a `command` or a `url`", "Give one of the two.")
    own, others = ("url", _OF_A_PROGRAM) if declared.url else ("command", _OF_AN_ADDRESS)
    for key in (key for key in others if getattr(declared, key)):
        raise CatalogError(f"it doesn't go with `{own}`", "Remove it.", field=key)
    return (_address if declared.url else _program)(name, declared, environment, folder)


def _address(name: str, declared: McpSystem, environment: Environment, folder: Path) -> Server:
    with within("url"):
        url = parse_base_url(text(declared.url, environment))
    shared = {key: getattr(declared, key) for key in _OF_AN_ADDRESS}
    system, _ = load_system({"base_url": declared.url, **shared}, environment, folder)
    if system.forwards_token:
        cure = "Use bearer, basic, api_key or oauth2, or write the `headers`."
        raise CatalogError("all callers share one session with an MCP server, and its credentials", cure, field="auth")
    address = (
        f"{url.copy_with(username=None, password=None, query=None, fragment=None)}{query_string(list(system.query))}"
    )
    keys = [value.rpartition(" ")[2] for key, value in system.headers.items() if _holds_a_key(key)]
    headers, secrets = tuple(system.headers.items()), _secrets([*system.secrets, *keys])
    return Server(name, url=address, headers=headers, oauth=system.oauth, route=system.route, secrets=secrets)


def _program(name: str, declared: McpSystem, environment: Environment, folder: Path) -> Server:
    variables = {}
    for key, written in declared.env.items():
        with within("env", key):
            if "=" in key or "\0" in key:
                raise CatalogError("not the name of a variable", "Write `NAME: value`.")
            variables[key] = _word(written, environment)
    with within("args"):
        arguments = [_word(one, environment) for one in declared.args]
    cwd = declared.cwd and str(folder.absolute() / os.path.expanduser(declared.cwd))  # noqa: PTH111 - Path's may raise
    if cwd and not os.path.isdir(cwd):  # noqa: PTH112
        raise CatalogError(f"there is no folder {cwd!r}", "Correct or remove it.", field="cwd")
    with within("command"):
        command = os.path.expanduser(text(declared.command, environment))  # noqa: PTH111
        if os.sep not in command and not shutil.which(command, path=variables.get("PATH")):
            cure = "Put its arguments under `args`." if " " in command else "Install it, or give its full path."
            raise CatalogError(f"no program named {command.split()[0]!r} is on the PATH as written", cure)
    written_out = " ".join(map(str, [*declared.args, *declared.env.values()]))
    filled = [environment.get(variable, "").strip() for variable, _ in VARIABLE.findall(written_out)]
    # A variable may hold a key, unless it names a file or a folder, which replies will mention.
    keys = [one for one in filled if not os.path.exists(one)]  # noqa: PTH110 - Path's raises for a long key
    keys += [value for key, value in variables.items() if _holds_a_key(key)]
    return Server(name, (command, *arguments), tuple(variables.items()), cwd, secrets=_secrets(keys))


def _word(written: Any, environment: Environment) -> str:
    word = "" if written in (None, "") else text(written, environment)
    if "\0" in word:
        raise CatalogError("it holds a null character", "Remove it.")
    return word


def _holds_a_key(name: str) -> bool:
    named = name.lower().endswith(("authorization", "cookie", "key"))
    return named or is_secret([name], "", {"type": "string"})


def _secrets(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(value for value in dict.fromkeys(values) if len(value) >= _SHORTEST_KEY)

"""The whole command line. It names each handler and imports none, so that help and completion are quick."""

import re
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import click
from click import Argument, BadParameter, Command, Context, Group, IntRange, Option, Parameter

from despachante.languages import each

VERSION = "0.1.0"  # a clone is not installed, so it has no package metadata to ask
LOCALES = [words.locale for words in each("console", "WORDS").values()]
PATH = click.Path(path_type=Path, readable=False)  # whoever opens it reports it
OPTION = re.compile(r"--(catalog|locale)=.*|-[^\d. ][^ ]*")  # "-5" and "- two words" are part of a command


class Locale(click.Choice[str]):
    """Offers each language's usual locale, and takes any region."""

    def convert(self, value: str, param: Parameter | None, ctx: Context | None) -> str:
        from despachante.settings import LOCALE

        if not re.fullmatch(LOCALE, value):
            raise BadParameter(f"{value!r} is not supported. Use {', '.join(LOCALES[:-1])} or {LOCALES[-1]}.")
        return value


def _moment(text: str) -> float:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise BadParameter(f"{text!r} is not a date like 2026-03-18 or 2026-03-18T10:00-03:00.") from None


def _expiry(text: str) -> float:
    now = datetime.now().astimezone()
    if span := re.fullmatch(r"(\d{1,5})([dh])", text.strip().lower()):
        moment = (now + timedelta(hours=int(span[1]) * (24 if span[2] == "d" else 1))).timestamp()
    elif re.match(r"\d{4}-", text):
        moment = _moment(text)
    else:
        raise BadParameter(f"{text!r} is not a time like 90d or 12h, or a date like 2027-03-18.")
    if not now.timestamp() < moment < datetime(9999, 1, 1).timestamp():
        raise BadParameter(f"{text!r} has passed, or is too far off. Leave --expires out for a key that lasts.")
    return moment


def _percent(text: str) -> float:
    if not 0 <= float(text) <= 100:  # click's own range lets "nan" through
        raise BadParameter(f"{text} is not a percentage from 0 to 100.")
    return float(text)


def _named_value(text: str) -> tuple[str, str]:
    name, _, value = map(str.strip, text.partition("="))
    if not name or not value:
        raise BadParameter(f"{text!r} is not a name and a value, like owner=acme.")
    return name, value


def _text(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise BadParameter(f"{text!r} is empty or has a character that can't be printed.")
    return text.strip()


def _role(text: str) -> str:
    if "," in text:
        raise BadParameter(f"{text!r} has a comma. Repeat --role for each role.")
    return _text(text)


def _claim(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadParameter(f"{text!r} has no value. Write it like matricula=1042.")
    return _text(name), _text(value)


def _override(context: Context, parameter: Parameter, value: Any) -> None:
    """Gathers settings in `context.obj`, from before and after a subcommand's name."""
    given = context.ensure_object(dict)
    if value and isinstance(value, tuple):  # catalogs add up
        given["catalog"] = given.get("catalog", ()) + value
    elif value not in (None, ()):
        given[parameter.name] = value


def _setting(name: str, **details: Any) -> Option:
    return Option([name], callback=_override, expose_value=False, **details)


SHARED = [
    _setting("--catalog", type=PATH, multiple=True, help="a catalog; repeatable (default: the demo)"),
    _setting("--locale", type=Locale(LOCALES), help="default: the language of the command"),
]
CATALOGS = Argument(["paths"], type=PATH, nargs=-1, metavar="[PATH]...", callback=_override, expose_value=False)
CASES = Argument(["file"], type=PATH, metavar="CASES", help="a file with one JSON case a line")
OUT = Option(["--out"], type=PATH, metavar="FILE", help="a new file to write (default: stdout)")


def _action(name: str, handler: str, summary: str, *own: Parameter) -> Command:
    """Invoking it gives the handler, as `module.function` of commands/, and the keywords that follow the settings."""
    return Command(name, None, lambda **given: (handler, given), [*own, *SHARED], summary, short_help=summary)


def _group(name: str, summary: str, *actions: Command) -> Group:
    names = "|".join(str(action.name) for action in actions)
    return Group(name, actions, subcommand_metavar=names, params=[*SHARED], help=summary, short_help=summary)


class Program(Group):
    """Words are a command in plain language, unless the first after the shared options names a subcommand."""

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        options, words, rest = list[str](), list[str](), iter(args)
        for word in rest:
            if word == "--":
                words += rest
            elif OPTION.fullmatch(word):
                options += [word, *islice(rest, word in ("--catalog", "--locale"))]  # with its value
            elif word in self.commands and not words and {"--json", "--dry-run", "--look-up"}.isdisjoint(options):
                return super().parse_args(ctx, args)
            else:
                words.append(word)
        super().parse_args(ctx, options)
        ctx.params |= {"words": words, "locale": ctx.ensure_object(dict).get("locale")}
        return []


# fmt: off
SUBCOMMANDS = [
    _action("serve", "serve.run", "Runs the HTTP service.", _setting("--port", type=int, help="default: 8000"),
        Option(["--workers"], type=IntRange(1, 256), default=1, metavar="N", help="processes; default: 1")),
    _action("ui", "ui.run", "Runs the web page, with a service of its own.",
        Option(["--port"], type=IntRange(1, 65535), default=8501, metavar="N", help="default: 8501")),
    _action("mcp", "mcp.run", "Runs as an MCP server, over standard input and output."),
    _group("tools", "Makes a catalog, and looks at one. No tool is called.",
        _action("import", "catalog.convert", "Writes an OpenAPI or Postman file as a YAML catalog.", OUT,
            Argument(["spec"], type=click.Path(readable=False), help="a file or an http(s) address"),
            Option(["--base-url"], default="", metavar="URL", help="the system's address, in place of the spec's"),
            Option(["--tag", "tags"], multiple=True, help="take the operations with this tag; repeatable"),
            Option(["--name", "names"], multiple=True, help="take this operation, or those like 'list*'; repeatable"),
            Option(["--path", "paths"], multiple=True, help="take all under /orders, or 'GET /orders'; repeatable"),
            Option(["--set", "fixed"], type=_named_value, multiple=True, metavar="NAME=VALUE",
                help="a value that is always sent and never asked; repeatable"),
            Option(["--update"], is_flag=True, help="bring the API's changes into --out, and keep its edits")),
        _action("check", "catalog.check", "Loads a catalog, and warns of what will serve commands badly.", CATALOGS),
        _action("list", "catalog.list_tools", "Lists the tools.", CATALOGS),
        _action("show", "catalog.show", "Shows a tool and its requirements.", Argument(["name"])),
        _action("sample", "catalog.cut", "Cuts a catalog down by keyword and count.", CATALOGS, OUT,
            Option(["--keyword", "keywords"], multiple=True, metavar="WORD", help="repeatable; any will do"),
            Option(["--count", "most"], type=IntRange(1), metavar="N", help="at most so many tools")),
        _action("learn", "learn.run", "Adds accepted corrections to the catalog, as examples.",
            Argument(["files"], type=PATH, nargs=-1, metavar="[CASES]...", help="default: those accepted on the page"),
            Option(["--audit"], is_flag=True, help="also offer the audit's confirmed commands, one by one"),
            Option(["--since"], type=_moment, metavar="DATE", help="the same, from this ISO 8601 date on"),
            Option(["--dry-run"], is_flag=True, help="show what would be added, and write nothing")),
        _action("schema", "catalog.schema", "Prints the JSON Schema of a YAML catalog.")),
    _group("keys", "Creates, lists and revokes API keys.",
        _action("create", "records.create_key", "Prints a new key, once.",
            Argument(["name"], type=_text, help="its holder, as the audit names them"),
            Option(["--role", "roles"], type=_role, multiple=True, metavar="ROLE", help="repeatable"),
            Option(["--claim", "claims"], type=_claim, multiple=True, metavar="NAME=VALUE", help="repeatable"),
            Option(["--expires"], type=_expiry, metavar="WHEN", help="90d, 12h or an ISO 8601 date (default: never)")),
        _action("list", "records.list_keys", "Shows the keys and their last use, without their secrets."),
        _action("revoke", "records.revoke_key", "Stops a key from working.",
            Argument(["key"], type=_text, metavar="ID", help="from `keys list`"))),
    _action("audit", "records.export_audit", "Exports the audit trail as JSON lines.",
        Option(["--since"], type=_moment, metavar="DATE", help="ISO 8601; local time by default")),
    _action("eval", "evaluate.run", "Scores a catalog on your own cases.", CASES,
        Option(["--min-exact"], type=_percent, default="80", metavar="PERCENT", help="fail below it (default: 80)"),
        _setting("--reader", type=click.Path(readable=False), help="a reader other than the configured one"),
        Option(["--look-up"], is_flag=True, help="let look-ups and reads reach the systems; a write is never sent"),
        Option(["--examples"], type=IntRange(0), default=0, metavar="N", help="lend each tool N cases as examples"),
        Option(["--json", "as_json"], is_flag=True, help="print the figures, confusions and misses as JSON")),
    _action("train", "train.run", "Adapts the models to your own cases.", CASES,
        Option(["--out"], type=PATH, required=True, metavar="FOLDER", help="where the new reader goes"),
        Option(["--steps"], type=IntRange(1), metavar="N", help="default: one for two cases, from 30 to 300")),
    _group("models", "`models pull` downloads other models; `bundle` and `load` carry them.",
        _action("pull", "models.install", "Downloads and verifies the configured models, unless they are here."),
        _action("bundle", "models.install", "Pulls, then writes them into one archive.",
            Argument(["bundle"], type=PATH, metavar="FILE")),
        _action("load", "models.install", "Verifies and installs such an archive, offline.",
            Argument(["load"], type=PATH, metavar="FILE"))),
]
# fmt: on
PROGRAM = Program(
    commands=SUBCOMMANDS,
    help="Turns a command in plain language into the right call to a company system. With none, starts a conversation.",
    subcommand_metavar="[COMMAND IN PLAIN WORDS | SUBCOMMAND ...]",
    invoke_without_command=True,
    callback=lambda **given: ("talk.run", given),
    params=[
        *SHARED,
        Option(["--json", "as_json"], is_flag=True, help="print each reply as one line of JSON"),
        Option(["--dry-run"], is_flag=True, help="show the call, and send nothing"),
        Option(["--look-up"], is_flag=True, help="with --dry-run, look names up in the systems"),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(VERSION, message="%(prog)s %(version)s")(PROGRAM)

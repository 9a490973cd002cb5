"""The subcommands. To add one, write a module that fits `Handler`, and list it here."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

from despachante.console.exits import Exit
from despachante.settings import Settings


class Handler(Protocol):
    def configure(self, parser: ArgumentParser) -> None:
        """Adds arguments. One that is named like a setting overrides it."""

    def run(self, arguments: Namespace, settings: Settings) -> Exit: ...


@dataclass(frozen=True)
class Subcommand:
    module: str  # imported on use, as some bring in heavy libraries
    summary: str

    def load(self) -> Handler:
        return cast(Handler, import_module(f"despachante.console.commands.{self.module}"))


TALK = Subcommand("talk", "Turns a command in plain language into the right call to a company system.")
SUBCOMMANDS = {
    "serve": Subcommand("serve", "Runs the HTTP service."),
    "ui": Subcommand("ui", "Runs the web page, with a service of its own."),
    "tools": Subcommand("catalog", "Imports an OpenAPI file; checks, lists, shows or samples a catalog."),
    "keys": Subcommand("keys", "Creates, lists and revokes API keys."),
    "audit": Subcommand("audit", "Exports the audit trail as JSON lines."),
    "eval": Subcommand("evaluate", "Scores a catalog on your own cases."),
    "train": Subcommand("train", "Adapts the reader to your own cases."),
    "models": Subcommand("models", "`models pull` downloads the models; `bundle` and `load` carry them."),
}

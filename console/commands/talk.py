"""What runs when no subcommand is named: one command, or a conversation."""

from typing import Any

from despachante.agents.command import check_command
from despachante.agents.loading import load_ahead
from despachante.console.exits import Exit
from despachante.service.catalog import open_catalog
from despachante.settings import Settings


def run(settings: Settings, words: list[str], **options: Any) -> Exit:
    command = check_command(" ".join(words)) if words else None
    models = load_ahead(settings)
    with open_catalog(settings) as catalog:
        # The larger half of the imports, while the models and the demo start on another core.
        from despachante.console.commands.session import talk

        return talk(settings, catalog, models, command, **options)

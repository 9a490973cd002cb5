"""Loads the agent, showing how far a large catalog's indexing has got."""

from collections.abc import Sequence

from rich.console import Console
from rich.progress import Progress

from despachante.agents.dialogue.agent import Agent
from despachante.agents.loading import load_agent
from despachante.languages import PHRASEBOOKS
from despachante.settings import Settings
from despachante.tools.tool import Tool


def start_agent(settings: Settings, catalog: Sequence[Tool], language: str) -> Agent:
    remarks = Console(stderr=True)
    with Progress(console=remarks, transient=True, disable=not remarks.is_terminal) as bar:
        task = bar.add_task(PHRASEBOOKS[language[:2].lower()].labels["loading"], total=None)
        return load_agent(settings, catalog, lambda done, total: bar.update(task, completed=done, total=total))

"""Tools that the router can hardly tell apart."""

from collections.abc import Iterator, Sequence

from despachante.agents.filling.sheets import entry
from despachante.models import ModelError
from despachante.models.files.hub import locate, source
from despachante.models.loading import load_embedder
from despachante.models.search.router import Router
from despachante.settings import Settings
from despachante.tools.tool import Tool, words

MARGIN = 0.08  # of the router's score, between a tool and the next, on the tool's own description
MOST_TRIED = 500  # each costs a search


def twin_warnings(tools: Sequence[Tool], settings: Settings) -> Iterator[str]:
    if len(tools) < 2:
        return
    if len(tools) > MOST_TRIED:
        yield f"twins were not looked for among over {MOST_TRIED} tools. Check a `tools sample`."
        return
    try:
        locate(source(settings.embedder))
    except ModelError as error:
        yield f"twins were not looked for. {error}"
        return
    router = Router(load_embedder(settings), [entry(tool) for tool in tools])
    pairs = set()
    for index, tool in enumerate(tools):
        hits = router.search(tool.description or words(tool.name), 2)
        rival = next(hit for hit in hits if hit.index != index)
        own = next((hit.score for hit in hits if hit.index == index), rival.score)
        if rival.score > own - MARGIN:
            pairs.add((min(index, rival.index), max(index, rival.index)))
    for first, second in sorted(pairs):
        yield f"{tools[first].name} and {tools[second].name} are twins to the router; make their descriptions differ."

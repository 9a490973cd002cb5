"""Reads public sets of cases whose licences allow commercial use. A reader's model card credits those it learned."""

import gzip
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from despachante.tools.formats.functions.openai import load_openai
from despachante.training.evaluation.cases import Case, parse_cases
from despachante.training.evaluation.held_out import NOW
from despachante.training.examples.align import align
from despachante.training.examples.mix import Sources
from despachante.training.markup import Domain, Example, Part, Piece

# For each source: the most commands that a tool brings, or the large sets would swamp the rest, and its sets.
SETS = {
    "people-pt": (
        60,
        "biblia caixa-eletronico calendario-voz cep-clima cervejaria datacenter escola-virtual menu-jogos musica-voz "
        "plex pokemon-voz restaurante-relogio turismo",
    ),
    "faq-pt": (8, "aia-bde"),
    "people-en": (50, "banking77 mindmeld mtop multidogo multiwoz nlupp topv2"),
    "apis-en": (20, "acebench apibank-toolalpaca callnavi glaive nestful nestools toolrl"),
    "people-ko": (200, "kochat"),
}
IDLE = {"idle-pt": "qnamaker-chitchat", "idle-ko": "qnamaker-chitchat 3i4k-statements"}  # talk that asks for nothing
MOST_IDLE = 1000  # from a set
FORCED = 10  # times as many for a tool that its cases name, which stands for a whole domain
API_CASES = 50  # from a set
HELD_OUT = ("barbearia-pt", "campus-faq-pt", "correios-pt", "erp-virtuozo-pt", "suporte-impressora-pt", "unifeb-pt")


def read_sets(folder: Path, corpus: Sources) -> Sources:
    sources: Sources = {}
    for source, (most, names) in SETS.items():
        sources[source] = [one for name in names.split() for one in _domains(folder, f"{name}{source[-3:]}", most)]
    for source, names in IDLE.items():
        said = [
            json.loads(line)["command"]
            for name in names.split()
            for line in _lines(folder, f"{name}{source[-3:]}")[:MOST_IDLE]
        ]
        # They bring no tools, so the corpus's catalogs refuse them.
        hosts, random = corpus[source[-2:]], Random(0)
        sources[source] = [
            replace(host, examples=[Example([Part(random.choice(host.forms), [Piece(text)])], False) for text in own])
            for at, host in enumerate(hosts)
            if (own := said[at :: len(hosts)])
        ]
    return sources


def read_held_out(folder: Path) -> list[Domain]:
    return [domain for name in HELD_OUT for domain in _domains(folder, name, SETS["people-pt"][0])]


def people_cases(folder: Path) -> list[list[Case]]:
    """For each catalog, people's commands that are never trained on."""
    return [[replace(case, kind="people") for case in _cases(folder, name, _lines(folder, name))] for name in HELD_OUT]


def api_cases(folder: Path) -> list[Case]:
    """A few English commands for real-looking APIs. Many want a value in another form than was said."""
    names = [f"{name}-en" for name in SETS["apis-en"][1].split()]
    cases = [case for name in names for case in _cases(folder, name, _lines(folder, name)[-API_CASES:])]
    return [replace(case, kind="api") for case in cases]


def _lines(folder: Path, name: str) -> list[str]:
    """Shuffled, so that the first few are a fair sample."""
    lines = gzip.decompress((folder / "cases" / name / "cases.jsonl.gz").read_bytes()).decode().strip().split("\n")
    return Random(0).sample(lines, len(lines))


def _cases(folder: Path, name: str, lines: list[str]) -> list[Case]:
    tools = folder / "cases" / name / "tools.json"
    catalog = load_openai(json.loads(tools.read_bytes())) if tools.exists() else []
    return [replace(case, now=case.now or NOW) for case in parse_cases(lines, catalog, name)]


def _domains(folder: Path, name: str, most: int) -> list[Domain]:
    seen: Counter[tuple[str, ...]] = Counter()
    lines = []
    for line in _lines(folder, name):
        row = json.loads(line)
        seen[tools := tuple(call["name"] for call in row["expect"])] += 1
        lines += [line] if seen[tools] <= most * (FORCED if row.get("tool") else 1) else []
    # A domain for each catalog: a tool from another case's may serve the command as well.
    catalogs: dict[tuple[int, bool], list[Case]] = {}
    for case in _cases(folder, name, lines):
        catalogs.setdefault((id(case.tools), bool(case.tool)), []).append(case)
    domains = []
    for (_, forced), cases in catalogs.items():
        domain, _ = align(cases, name[-2:])
        unjudged = [replace(example, served=None, parts_known=False) for example in domain.examples]
        domains.append(replace(domain, name=name, examples=unjudged if forced else domain.examples))
    return domains

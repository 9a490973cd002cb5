"""One entry of a catalog's `tools` as a tool. Its requirements don't point at their entities yet."""

from dataclasses import dataclass, replace
from typing import Any

from despachante.tools.errors import CatalogError
from despachante.tools.formats.wording import names_a_change
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.fixed import with_fixed, with_shared
from despachante.tools.formats.yaml.overlay import dotted, keep_only, lay_over
from despachante.tools.formats.yaml.requirements import load_requirements
from despachante.tools.formats.yaml.returns import with_returns
from despachante.tools.formats.yaml.scalars import Environment, suggest, within
from despachante.tools.formats.yaml.systems import load_endpoint, place, system_name
from despachante.tools.labels import title_from
from despachante.tools.marks import unmarked
from despachante.tools.schemas.rules import fields_named
from despachante.tools.tool import Described, Tool, words
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.mock import Mock
from despachante.tools.transports.request import PLACEHOLDER


@dataclass(frozen=True)
class Scope:
    """What the entries of one file can refer to."""

    environment: Environment
    systems: dict[str, Endpoint]
    shared: dict[str, dict[str, Any]]  # each system's fixed values, as written
    entities: dict[str, models.Entity]

    def entity(self, name: str) -> models.Entity:
        if name not in self.entities:
            cure = suggest(name, self.entities) if self.entities else "Define it under `entities`."
            raise CatalogError(f"no entity is named {name!r}", cure, field="entity")
        return self.entities[name]

    def filled(self, declared: models.Requirements) -> set[str]:
        """The names of the requirements that these ones' records fill."""
        pointed = (self.entities.get(one.entity or "") for one in dotted(declared).values() if not one.many)
        return {name for entity in pointed if entity for name in entity.fills}


def own_tool(declared: models.Tool, scope: Scope) -> Tool:
    endpoint, shared, environment = None, {}, scope.environment
    fields = _with_entity_defaults(declared.requirements, scope, typed=True)
    if declared.request is not None or declared.system is not None:
        endpoint = load_endpoint(declared, scope.systems, environment)
        shared = scope.shared[system_name(declared, scope.systems)]
        implied = {*shared, *declared.fixed, *scope.filled(fields)} - fields.keys()
        fields |= {slot: models.Requirement() for slot in PLACEHOLDER.findall(endpoint.path) if slot in implied}
    requirements, schema = load_requirements(fields, environment)
    reads = False
    if endpoint:
        reads = endpoint.method == "GET" and not names_a_change(declared.name, endpoint.path, [declared.description])
        requirements = place(requirements, endpoint)
        in_path = [one.name for one in requirements if one.location == "path" and one.required]
        schema["required"] = [key for key in schema["properties"] if key in (*schema["required"], *in_path)]
    if declared.rules:
        known = [*schema["properties"], *declared.fixed]
        for field in (field for field in fields_named(declared.rules) if field not in known):
            raise CatalogError(f"no requirement is named {field!r}", suggest(field, known), field="rules")
        schema["allOf"] = [declared.rules]
    tool = Tool(
        declared.name,
        declared.description,
        tuple(requirements),
        schema,
        effect="read" if reads else "write",
        transport=endpoint or Described(),
        body_rules=declared.body_rules,
    )
    tool = with_fixed(tool, declared.fixed, environment, new_names=True)
    return _with_layer(with_shared(tool, shared, environment), declared, environment)


def overlaid_tool(declared: models.Overlay, base: Tool, scope: Scope) -> Tool:
    fields = _with_entity_defaults(declared.requirements, scope, typed=False)
    tool = lay_over(base, fields, scope.environment)
    tool = with_fixed(tool, declared.fixed, scope.environment, new_names=False)
    if "only" in declared.model_fields_set:
        tool = keep_only(tool, declared.only, {*dotted(fields), *scope.filled(fields)})
    own_title = base.title != title_from(base.description, words(base.name) or base.name)
    renamed = declared.name not in (None, base.name)
    tool = replace(
        tool,
        name=declared.name or base.name,
        description=declared.description or base.description,
        title=base.title if own_title and not renamed else "",
    )
    return _with_layer(tool, declared, scope.environment)


def _with_entity_defaults(declared: models.Requirements, scope: Scope, *, typed: bool) -> models.Requirements:
    """`typed`: an overlay's requirement already has its type."""
    complete = {}
    for name, field in declared.items():
        defaults: dict[str, Any] = {}
        if field.fields is not None:
            defaults["fields"] = _with_entity_defaults(field.fields, scope, typed=typed)
        elif entity := scope.entities.get(field.entity or ""):
            question = entity.question or (words(field.entity or "") if typed else None)
            usual = {"question": question, "type": entity.type if typed and not field.entity_field else None}
            defaults = {key: value for key, value in usual.items() if value and key not in field.model_fields_set}
        complete[name] = field.model_copy(update=defaults) if defaults else field
    return complete


def _with_layer(tool: Tool, declared: models.Layer, environment: Environment) -> Tool:
    if declared.returns is not None:
        with within("returns"):
            tool = with_returns(tool, declared.returns, environment)
    if declared.examples:
        known = [one.name for one in tool.requirements]
        known += [f"{one.name}.{item.name}" for one in tool.requirements for item in one.items]
        examples, marks = zip(*(unmarked(example, known) for example in declared.examples), strict=True)
        tool = replace(tool, examples=examples, marks=marks if any(marks) else ())
    if declared.sentence:
        by_language = {code: template for code, template in declared.sentence.items() if code}
        tool = replace(tool, sentence=next(iter(declared.sentence.values())), sentences=by_language)
    return replace(
        tool,
        title=declared.title or tool.title,
        keywords=declared.keywords or tool.keywords,
        counter_examples=tuple(declared.counter_examples) or tool.counter_examples,
        glossary=tool.glossary | declared.glossary,
        search_text=declared.search_text or tool.search_text,
        effect=declared.effect or tool.effect,
        roles=declared.roles or tool.roles,
        transport=tool.transport if declared.mock is None else Mock(declared.mock, tool.transport.real),
        unless=declared.unless or tool.unless,
    )

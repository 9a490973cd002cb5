"""The entities of a catalog with their reads, and the requirements that point at them."""

import re
from collections.abc import Callable
from dataclasses import replace

from despachante.tools.entities import Entity
from despachante.tools.errors import CatalogError
from despachante.tools.formats.yaml import models
from despachante.tools.formats.yaml.building import Scope, own_tool
from despachante.tools.formats.yaml.fixed import with_fixed
from despachante.tools.formats.yaml.overlay import dotted, lay_over
from despachante.tools.formats.yaml.reshaping import with_requirement
from despachante.tools.formats.yaml.returns import with_returns
from despachante.tools.formats.yaml.scalars import suggest, within
from despachante.tools.returns import Returns
from despachante.tools.schemas.schema import item_schema
from despachante.tools.tool import FromRecord, Requirement, Tool, words

Named = Callable[[str], Tool | None]  # a tool by name; None for one that is off

_SLOT = re.compile(r"(?<!\$)\{([^{}/]+)\}")  # not a ${VARIABLE}
_TAKES = {"search": "text", "get": "value"}


def load_entity(name: str, declared: models.Entity, scope: Scope, named: Named) -> Entity:
    written = {"list": declared.listing, "search": declared.search, "get": declared.get, "self": declared.own}
    reads: dict[str, Tool | None] = dict.fromkeys(written)
    takes = dict.fromkeys(_TAKES, "")
    for kind, read in written.items():
        if read is None:
            continue
        with within(kind):
            ways = [read.request, read.tool, read.claim]
            if sum(map(bool, ways)) > 1 or not (any(ways) or read.mock is not None) or (read.claim and kind != "self"):
                cure = "Give it a `request`, a `tool` or, for `self`, a `claim`."
                raise CatalogError("a read is made in one way", cure)
            tool = reads[kind] = None if read.claim else _read(f"{name}.{kind}", kind, read, declared, scope, named)
            if tool and kind in _TAKES:
                takes[kind] = _taker(tool, read.by, _TAKES[kind])
    if not declared.names and (declared.listing or declared.search):
        raise CatalogError("missing or empty", "List the fields that people name a record by.", field="names")
    return Entity(
        name,
        declared.value,
        declared.names,
        declared.label,
        declared.details,
        key=tuple(dict.fromkeys([declared.value, *declared.fills.values()])),
        words=tuple(dict.fromkeys([words(name), *declared.words])),
        list=reads["list"],
        search=reads["search"],
        get=reads["get"],
        self=reads["self"],
        search_by=takes["search"],
        get_by=takes["get"],
        self_claim=(declared.own and declared.own.claim) or "",
    )


def _read(name: str, kind: str, read: models.Read, entity: models.Entity, scope: Scope, named: Named) -> Tool | None:
    if read.tool is None:
        tool = own_tool(_as_tool(name, kind, read, entity), scope)
    else:
        with within("tool"):
            if (base := named(read.tool)) is None:
                return None
            if base.effect != "read":
                cure = "If it only reads, give it `effect: read`."
                raise CatalogError(f"{base.name} is a write, and a look-up runs with no confirmation", cure)
        tool = lay_over(base, read.requirements, scope.environment)
        tool = with_fixed(tool, read.fixed, scope.environment, new_names=False)
    returns = replace(tool.returns or Returns(), entity=None)
    tool = replace(tool, roles=read.roles or entity.roles or tool.roles, returns=returns, sentence="", sentences={})
    tool = with_returns(tool, entity, scope.environment) if kind in ("list", "search") else tool
    return with_returns(tool, read, scope.environment)


def _as_tool(name: str, kind: str, read: models.Read, entity: models.Entity) -> models.Tool:
    """Each placeholder of the request, in its query too, is a requirement."""
    path, _, query = (read.request or "").partition("?")
    fields = {slot: models.Requirement() for slot in _SLOT.findall(path)}
    constant = []
    for pair in filter(None, query.split("&")):
        key, _, value = pair.partition("=")
        if slot := _SLOT.fullmatch(value):
            placed = {"required": True, "location": "query", "sent_name": key}
            fields[slot[1]] = read.requirements.get(slot[1], models.Requirement()).model_copy(update=placed)
        elif _SLOT.search(pair):
            raise CatalogError(
                "a placeholder is only part of a query's value", "Write it like ?q={text}.", field="request"
            )
        else:
            constant.append(pair)
    fields |= {key: field for key, field in read.requirements.items() if not (key in fields and fields[key].location)}
    if kind in _TAKES and not fields and not read.request:  # a mock
        fields[_TAKES[kind]] = models.Requirement()
    return models.Tool.model_construct(
        name=name,
        description=words(name),
        effect="read",
        request=read.request and "?".join(filter(None, [path, "&".join(constant)])),
        system=read.request and (read.system or entity.system),
        requirements=fields,
        **{key: getattr(read, key) for key in ("fixed", "body", "accept", "scopes", "mock")},
    )


def _taker(read: Tool, said: str | None, usual: str) -> str:
    """The requirement that takes the text or the value."""
    known = [one.name for one in read.requirements if not (one.from_caller or one.filter)]
    if said is not None and said not in known:
        raise CatalogError(f"the read has no requirement named {said!r}", suggest(said, known), field="by")
    if said or usual in known:
        return said or usual
    candidates = [one.name for one in read.requirements if one.required] or known
    if len(candidates) != 1:
        cure = f"Put {{{usual}}} in the request, or name the requirement under `by`."
        raise CatalogError(f"it isn't clear what takes the {usual}", cure)
    return candidates[0]


def link(tool: Tool, declared: models.Layer, scope: Scope, entities: dict[str, Entity]) -> Tool:
    """The tool, with its requirements and its `returns` pointing at their entities."""
    own = isinstance(declared, models.Tool)
    fields = dotted(declared.requirements) if own else _of_overlay(tool, declared.requirements)
    givers = {*tool.fixed, *(one.name for one in (*tool.requirements, *tool.preset))}

    def point(one: Requirement, field: models.Requirement | None) -> Requirement:
        if field is None:
            return one
        inner, members = dotted(field.fields or {}), []
        for item in one.items:
            with within("fields", item.name):
                members.append(point(item, inner.get(item.name)))
        one = replace(one, items=tuple(members))
        if field.entity is None:
            for key in (key for key, said in (("field", field.entity_field), ("given", field.given)) if said):
                raise CatalogError("it applies to a requirement with an `entity`", "Name the entity.", field=key)
            return one
        typed = (scope.entity(field.entity).type is not None and not field.entity_field) or not own
        return _pointed(one, field, entities[field.entity], givers, typed=typed)

    for one in tool.requirements:
        with within("requirements", one.name):
            tool = with_requirement(tool, point(one, fields[one.name])) if one.name in fields else tool
    tool = _with_records(tool, fields, scope)
    if declared.returns and declared.returns.entity and tool.returns:
        with within("returns"):
            scope.entity(declared.returns.entity)
        tool = replace(tool, returns=replace(tool.returns, entity=entities[declared.returns.entity]))
    return tool


def _of_overlay(tool: Tool, declared: models.Requirements) -> dict[str, models.Requirement]:
    """An overlay needn't repeat `list: true` for a list of objects."""
    lists = {one.name for one in tool.requirements if one.items}
    return dotted(
        {name: one.model_copy(update={"many": True}) if name in lists else one for name, one in declared.items()}
    )


def _pointed(
    one: Requirement, field: models.Requirement, entity: Entity, givers: set[str], *, typed: bool
) -> Requirement:
    if one.options or one.from_caller or one.type in ("object", "boolean"):
        problem = "a value that is an option, a flag or an object, or comes from the caller, names no record"
        raise CatalogError(problem, "Remove one of the keys.", field="entity")
    taken = [requirement.name for read in entity.reads for requirement in read.requirements]
    for need, giver in field.given.items():
        for name, known in ((need, taken), (giver, sorted(givers - {one.name}))):
            if name not in known:
                raise CatalogError(f"no requirement is named {name!r}", suggest(name, known), field=f"given.{need}")
    needs = [entity.needs(read) for read in entity.reads]
    given = {need: need for wanted in needs for need in wanted if need in givers - {one.name}} | field.given
    if needs and not any(given.keys() >= set(wanted) for wanted in needs):
        need = next(need for need in needs[0] if need not in given)
        cure = f"Give the tool a requirement named {need!r}, or write `given: {{{need}: ...}}`."
        raise CatalogError(f"looking {entity.name} up needs {need!r}", cure, field="entity")
    schema = one.schema
    if not typed and not field.model_fields_set & {"type", "sent_as"}:  # then it is sent as the record has it
        item = {key: rule for key, rule in item_schema(schema).items() if key != "type"}
        schema = schema | {"items": item} if one.many else item
    entity_field = field.entity_field or entity.value
    return replace(one, entity=entity, entity_field=entity_field, given=given, schema=schema, label=field.label)


def _with_records(tool: Tool, fields: dict[str, models.Requirement], scope: Scope) -> Tool:
    """Says which requirements are filled from the record of another."""
    holders = [one for one in tool.requirements if one.entity and not one.many]
    for one in tool.requirements:
        field = fields.get(one.name)
        if field and field.from_record:
            with within("requirements", one.name, "from_record"):
                source = _said_source(field.from_record, [holder.name for holder in holders if holder is not one])
        elif (source := _implied_source(one, holders, fields, scope)) is None:
            continue
        unspoken = not field or not (field.question or field.entity)
        tool = with_requirement(tool, replace(one, from_record=source, unspoken=unspoken))
    return tool


def _said_source(written: str, holders: list[str]) -> FromRecord | None:
    for name in (name for name in holders if written.startswith(f"{name}.") and written != f"{name}."):
        return FromRecord(name, written.removeprefix(f"{name}."))
    cure = f"Start with a requirement that has an `entity` and is no list, as in {next(iter(holders), 'id')}.project."
    raise CatalogError(f"{written!r} is not a requirement and a field of its record", cure)


def _implied_source(
    one: Requirement, holders: list[Requirement], fields: dict[str, models.Requirement], scope: Scope
) -> FromRecord | None:
    """By an entity's `fills`. Of two records that would fill it, the call is about the one in the path."""
    if one.from_caller or one.filter:
        return None
    found = [
        (holder.location == "path", FromRecord(holder.name, entity.fills[one.name]))
        for holder in holders
        if holder is not one and holder.name in fields
        if (entity := scope.entities.get(fields[holder.name].entity or "")) and one.name in entity.fills
    ]
    sources = [source for in_path, source in found if in_path] or [source for _, source in found]
    if sources[1:]:
        cure = f"Say which, as in `from_record: {sources[0].requirement}.{sources[0].field}`."
        raise CatalogError("two records would fill it", cure, field=f"requirements.{one.name}")
    return next(iter(sources), None)

"""Fixed values: each takes the place of the requirement of its name, and is sent as that would be."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from despachante.tools.errors import CatalogError, Invalid
from despachante.tools.formats.parsing import typed
from despachante.tools.formats.yaml.keys import allow
from despachante.tools.formats.yaml.requirements import load_value
from despachante.tools.formats.yaml.reshaping import keys_of, with_object_required, without_requirement
from despachante.tools.formats.yaml.scalars import Environment, choice, mapping, suggest, text, unset, within
from despachante.tools.formats.yaml.systems import place
from despachante.tools.schemas.secrecy import is_secret
from despachante.tools.tool import Requirement, Tool, merged
from despachante.tools.transports.http import endpoint_of
from despachante.tools.transports.masking import is_hidden
from despachante.tools.transports.request import fill_path, header_value

_PLACES = ("query", "header", "body")


def with_shared(tool: Tool, shared: dict[str, Any], environment: Environment) -> Tool:
    """The fixed values of a system or an included file count only where the tool takes one of that name."""
    known = {key for one in tool.requirements if not one.from_caller for key in (one.name, keys_of(one)[0])}
    taken = {name: value for name, value in shared.items() if name in known}
    return with_fixed(tool, taken, environment, new_names=False)


@within("fixed")
def with_fixed(tool: Tool, written: dict[str, Any], environment: Environment, *, new_names: bool) -> Tool:
    """Without `new_names`, a name that the tool doesn't have is a slip, unless it says where it goes."""
    for name, value in list(_by_requirement(tool, written)):
        with within(name):
            known = {one.name: one for one in (*tool.preset, *tool.requirements)}
            if name in known:
                value = value["value"] if _is_placed(value) and known[name].type != "object" else value
                tool = take_over(tool, known[name], _value(tool, known[name], value, environment))
            elif new_names or _is_placed(value):
                tool = _add(tool, name, value, environment)
            else:
                cure = f"{suggest(name, known)} For a new one, write `{{in: body, value: ...}}`."
                raise CatalogError(f"the tool has no requirement named {name!r}", cure)
    return tool


def take_over(tool: Tool, requirement: Requirement, value: Any) -> Tool:
    if requirement.from_caller or requirement.filter:
        raise CatalogError("a value that comes from the caller, or filters the reply, can't be fixed", "Keep one.")
    _check(requirement, value)
    keys = keys_of(requirement)
    if requirement in tool.requirements:
        tool = replace(without_requirement(tool, requirement), preset=(*tool.preset, requirement))
    for depth in range(1, len(keys)):
        tool = with_object_required(tool, keys[:depth])
    for key in reversed(keys):
        value = {key: value}
    return replace(tool, fixed=merged(tool.fixed, value))


def _by_requirement(tool: Tool, written: dict[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    """`address: {country: BR}` and `address.country: BR` name the same requirement."""
    nested = [one.name for one in (*tool.preset, *tool.requirements) if one.path]
    for key, value in written.items():
        name = f"{parent}{key}"
        if isinstance(value, dict) and any(one.startswith(f"{name}.") for one in nested):
            yield from _by_requirement(tool, mapping(value), f"{name}.")
        else:
            yield name, value


def _is_placed(value: Any) -> bool:
    return isinstance(value, dict) and {"in", "value"} <= value.keys()


def _value(tool: Tool, requirement: Requirement, written: Any, environment: Environment) -> Any:
    if waiting := set(unset(written, environment)) & set(tool.transport.real.unset):
        return _filled(written, {**environment, **{name: name for name in waiting}})  # only to show: nothing is sent
    if written is None or requirement.type == "object" or not requirement.schema:
        return _filled(written, environment)
    return load_value(written, requirement, environment, "value")


def _add(tool: Tool, name: str, written: Any, environment: Environment) -> Tool:
    """A value for which no requirement is declared, so its type is as YAML has it."""
    parents = [keys_of(one)[:-1] for one in (*tool.preset, *tool.requirements) if one.path]
    *outer, last = name.split(".")
    new = Requirement(name, name, path=(*outer, last) if tuple(outer) in parents else ())
    if _is_placed(written):
        allow(written, ("in", "value", "sent_name"))
        with within("in"):
            location: Any = choice(written["in"], environment, _PLACES)
        sent_name = text(written["sent_name"], environment) if "sent_name" in written else ""
        new, written = replace(new, location=location, sent_name=sent_name), written["value"]
    tool = replace(tool, preset=(*tool.preset, new))
    if endpoint := endpoint_of(tool):
        place([*tool.requirements, *tool.preset], endpoint)
    return take_over(tool, new, _filled(written, environment))


def _filled(written: Any, environment: Environment) -> Any:
    def fill(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: fill(item) for key, item in value.items()}
        if isinstance(value, list):
            return [fill(item) for item in value]
        return text(value, environment) if isinstance(value, str) and value.strip() else value

    return fill(typed(written))


def _check(requirement: Requirement, value: Any) -> None:
    hidden = is_hidden(requirement) if requirement.schema else is_secret(keys_of(requirement), "", {})
    if hidden and isinstance(value, str):
        cure = "Put it in the system's `auth`, or make it the `default` of a requirement with `secret: true`."
        raise CatalogError("it looks like a secret, and fixed values are shown", cure)
    try:
        if requirement.location == "path":
            fill_path("{value}", {"value": "" if value is None else value})
        elif requirement.location == "header":
            header_value(requirement.sent_name or requirement.name, value)
    except Invalid:
        raise CatalogError(f"a {requirement.location} can't carry {value!r}", "Correct the value.") from None

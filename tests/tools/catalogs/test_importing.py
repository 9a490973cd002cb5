"""Choosing operations, what an import proposes, and importing again."""

import json
from copy import deepcopy

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.importing import import_spec, to_yaml
from despachante.tools.catalogs.lint import entity_flaws, flaws
from despachante.tools.catalogs.updating import lock_of, save_lock, update_catalog
from despachante.tools.errors import CatalogError
from despachante.tools.formats.source import Overrides
from despachante.tools.returns import Paging
from despachante.tools.tool import FromRecord
from despachante.tools.transports.run import preview

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
USER = {"properties": {"id": INTEGER, "login": TEXT, "full_name": TEXT}}
PROJECT = {"properties": {"id": INTEGER, "name": TEXT}}
TICKET = {
    "properties": {
        "id": INTEGER,
        "number": INTEGER,
        "title": TEXT,
        "body": TEXT,
        "state": TEXT,
        "assignee": USER,
        "project": PROJECT,
    }
}
TICKETS = "/{org}/projects/{project_id}/tickets"


def get(name, schema, *query, **keys):
    parameters = [{"name": one, "in": "query", "schema": TEXT if one == "q" else INTEGER} for one in query]
    reply = {"200": {"content": {"application/json": {"schema": schema}}}}
    return {"get": {"operationId": name, "parameters": parameters, "responses": reply} | keys}


def write(name, **fields):
    return {"operationId": name, "requestBody": {"content": {"application/json": {"schema": {"properties": fields}}}}}


def fields_of(operation):
    return operation["requestBody"]["content"]["application/json"]["schema"]


SPEC = {
    "openapi": "3.1.0",
    "servers": [{"url": "http://desk.invalid"}],
    "paths": {
        "/users": get(
            "listUsers", {"properties": {"items": {"items": USER}, "next_cursor": TEXT}}, "q", "cursor", tags=["People"]
        ),
        "/users/{username}": get("getUser", USER, tags=["People"]),
        "/user": get("whoAmI", USER),
        "/{org}/projects": get("listProjects", {"items": PROJECT}),
        TICKETS: get(
            "listTickets", {"properties": {"content": {"items": TICKET}, "totalElements": INTEGER}}, "page", "size"
        ),
        TICKETS + "/{index}": get("getTicket", TICKET)
        | {"patch": write("editTicket", title=TEXT, body=TEXT, due=TEXT)},
        "/{org}/projects/{project_id}/members": get("listMembers", {"items": USER}),
        "/{org}/projects/{project_id}/members/{username}": {"put": write("addMember")},
        "/{org}/costs": {"post": write("addCost", projectId=INTEGER, project=TEXT)},
    },
}
ACME = Overrides(fixed={"org": "acme"})


@pytest.fixture
def imported(save, tmp_path):
    def tools(asked=ACME):
        conversion = import_spec(str(save("spec.json", SPEC)), asked, "desk")
        save_lock(save("desk.yaml", to_yaml(conversion)), "desk", asked, conversion)
        return {tool.name: tool for tool in read_catalog([tmp_path / "desk.yaml"], {}).tools}

    return tools


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        (Overrides(names=("edit*", "GETUSER")), ["getUser", "editTicket"]),
        (Overrides(paths=("/user",)), ["whoAmI"]),
        (Overrides(paths=("/{o}/projects/{p}/tickets/",)), ["listTickets", "getTicket", "editTicket"]),
        (Overrides(tags=("people",), paths=("patch /*/tickets/{id}",)), ["listUsers", "getUser", "editTicket"]),
    ],
)
def test_operations_are_taken_by_name_tag_or_path(imported, asked, names):
    assert list(imported(asked)) == names


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (Overrides(names=("getusers",)), "Did you mean 'getUser'"),
        (Overrides(paths=("/usr",)), "Did you mean '/user'"),
        (Overrides(fixed={"orgs": "acme"}), "Did you mean 'org'"),
        (Overrides(names=("addCost",), fixed={"org": "a/b"}), "a path can't carry"),
    ],
)
def test_a_slip_in_the_options_is_named(imported, asked, message):
    with pytest.raises(CatalogError, match=message):
        imported(asked)


def test_entities_are_proposed_from_lists_and_their_ids(imported):
    tools = imported()
    project, ticket = tools["editTicket"].requirements[:2]
    assert (project.entity.value, ticket.entity.value, ticket.entity.names) == ("id", "number", ("title",))
    assert project.from_record == FromRecord("index", "project.id")
    assert (
        preview(ticket.entity.get, {"project_id": 4, "value": 7}) == "GET http://desk.invalid/acme/projects/4/tickets/7"
    )
    # Someone to be added is looked for among all users, and a name that may be no id stays as it is said.
    user = tools["addMember"].requirements[1].entity
    assert (user.name, user.value, preview(user.self, {})) == ("user", "login", "GET http://desk.invalid/user")
    assert preview(user.search, {"text": "ana"}) == "GET http://desk.invalid/users?q=ana"
    assert [one.entity and one.entity.name for one in tools["addCost"].requirements] == ["project", None]


def test_returns_are_proposed_from_the_replies(imported):
    tools = imported()
    returns = tools["listTickets"].returns
    assert (returns.entity.name, returns.rows) == ("ticket", "content")
    assert [one.field for one in returns.columns] == ["number", "title", "state", "assignee.full_name"]
    assert returns.paging == Paging("page", "page", 0, "size", total="totalElements")
    assert tools["listUsers"].returns.paging == Paging("cursor", "cursor", next="next_cursor")
    assert {"people", "cursor", "login"} <= set(tools["listUsers"].search_text.split())


@settings(derandomize=True, deadline=None, max_examples=15, database=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_what_is_proposed_from_a_damaged_spec_loads(damaged, save, data):
    try:
        conversion = import_spec(str(save("spec.json", data.draw(damaged(SPEC)))), Overrides())
    except CatalogError as error:
        assert error.cure
    else:
        assert len(read_catalog([save("desk.yaml", to_yaml(conversion))], {}).tools) == len(conversion.tools)


EDITS = {
    "  - name: editTicket": "  # o mais usado\n  - name: editar",
    "description: Edit ticket": "description: 'Edita' # curto\n    fixed: {cep: 01001000}",
    "question: title": "question: Qual o título?",
    "      body:\n        question: body\n        type: text\n": "",
}


@pytest.fixture
def again(imported, save, tmp_path):
    """Edits an import, changes the API, and imports again."""

    def update(change, asked=None, first=ACME, locked=True):
        imported(first)
        path, spec = tmp_path / "desk.yaml", deepcopy(SPEC)
        text = path.read_text("utf-8")
        for old, new in EDITS.items():
            assert old in text
            text = text.replace(old, new)
        path.write_text(text.partition("  - name: addCost")[0], "utf-8")
        if not locked:
            lock_of(path).unlink()
        change(spec["paths"], fields_of(spec["paths"][TICKETS + "/{index}"]["patch"]))
        merge = update_catalog(path, str(save("spec.json", spec)), asked or Overrides(), {}).merge
        return {tool.name: tool for tool in read_catalog([path], {}).tools}, merge, path.read_text("utf-8")

    return update


def grow(paths, edit):
    edit["properties"] |= {"title": TEXT | {"description": "The title", "maxLength": 80}, "why": TEXT}
    edit["required"] = ["why"]
    del edit["properties"]["due"], paths["/user"]
    paths["/{org}/teams"] = get("listTeams", {"items": {}})


def test_importing_again_brings_the_changes_and_keeps_the_edits(again):
    tools, merge, text = again(grow)
    edit = {one.name: one for one in tools["editar"].requirements}
    assert list(edit) == ["project_id", "index", "title", "why"]
    assert (edit["title"].question, edit["title"].schema["maxLength"]) == ("Qual o título?", 80)
    assert {"editTicket", "addCost", "whoAmI"}.isdisjoint(tools)
    assert preview(tools["listTeams"], {}) == "GET http://desk.invalid/acme/teams"
    assert merge.conflicts == ["editar.requirements.title.question: the API changed it too"]
    assert all(kept in text for kept in ("# o mais usado", "'Edita' # curto", "{cep: 01001000}"))


def test_with_no_change_in_the_api_nothing_changes(again):
    _, merge, text = again(lambda *_: None)
    assert (merge.changes, merge.conflicts, "addCost" in text) == ([], [], False)


def test_an_edited_tool_that_the_api_lost_stays_for_review(again):
    tools, merge, _ = again(lambda paths, _: paths[TICKETS + "/{index}"].pop("patch"))
    assert ("editar" in tools, merge.conflicts) == (True, ["editar: the API no longer has it"])


def test_a_deleted_requirement_comes_back_once_it_is_required(again):
    tools, _, _ = again(lambda _, edit: edit.update(required=["body"]))
    assert [one.name for one in tools["editar"].requirements if one.required] == ["project_id", "index", "body"]


def test_options_add_to_those_of_the_first_import(again):
    first = Overrides(names=("editTicket", "whoAmI", "addCost"), fixed={"org": "acme"})
    tools, _, _ = again(grow, Overrides(names=("addCost",), tags=("People",)), first)
    assert list(tools) == ["editar", "listUsers", "getUser", "addCost"]


def test_with_no_lock_file_only_what_is_required_is_added(again):
    tools, merge, _ = again(grow, ACME, locked=False)
    assert [one.name for one in tools["editar"].requirements] == ["project_id", "index", "title", "due", "why"]
    assert [one.split(":")[0] for one in merge.conflicts] == ["addCost", "listTeams"]


def test_a_catalog_that_the_change_would_break_is_left_as_it_was(imported, save, tmp_path):
    imported()
    path, spec = tmp_path / "desk.yaml", deepcopy(SPEC)
    path.write_text(edited := path.read_text().replace("question: due", "question: due\n        default: amanha"))
    fields_of(spec["paths"][TICKETS + "/{index}"]["patch"])["properties"]["due"] = INTEGER
    with pytest.raises(CatalogError, match="left as it was"):
        update_catalog(path, str(save("spec.json", spec)), Overrides(), {})
    assert (path.read_text(), json.loads(lock_of(path).read_text())["fixed"]) == (edited, {"org": "acme"})
    assert sorted(one.name for one in tmp_path.iterdir()) == ["desk.yaml", "desk.yaml.lock", "spec.json"]


def test_lint_knows_marks_items_and_entities(load):
    catalog = """
        entities: {loja: {value: id}}
        tools:
          - name: pedir
            description: Faz um pedido
            examples: ["pede na [centro](lojas)", "pede [já](modo=rapido)"]
            counter_examples: Pede já
            returns: {paging: link}
            requirements:
              loja: {entity: loja}
              modo: {options: [urgente]}
              itens: {list: true, required: true, question: "O quê?", fields: {id: {}}}
    """
    tools = load("a.yaml", catalog).tools
    found = [*flaws(tools[0]), *entity_flaws(tools)]
    expected = [
        "'itens.id' has no usable",
        "[centro](lojas)",
        "option 'rapido'",
        "counter-example",
        "neither paged",
        "no `list`",
    ]
    assert [words for words, flaw in zip(expected, found, strict=True) if words not in flaw] == []

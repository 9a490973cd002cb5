"""demo/gitea/catalog.yaml against a real Gitea on loopback."""

from datetime import datetime
from pathlib import Path

import pytest

from despachante.agents.conversation import Caller
from despachante.agents.dialogue.agent import Agent
from despachante.tools.catalogs.catalog import load_catalog
from tests.agents.conftest import Chat
from tests.gitea import ADMIN, PASSWORD, needs_gitea, running_gitea
from tests.sketches import NOW

pytestmark = needs_gitea
CATALOG = Path(__file__).parents[2] / "demo/gitea/catalog.yaml"
PEOPLE = {"rui": "Rui Lins", "bia.m": "Beatriz Moura", "bia.s": "Beatriz Salles"}
TICKETS = {
    "obras": [("Elevador parado no térreo", ["rui"]), ("Portão da garagem emperrado", [])],
    "loja": [("Carrinho esvazia sozinho", []), ("Frete errado para o Nordeste", ["rui"])],
}


@pytest.fixture(scope="module")
def gitea():
    with running_gitea() as api:
        yield api


@pytest.fixture(scope="module")
def catalog(gitea):
    def post(path, **body):
        return gitea.post(path, json=body).raise_for_status().json()

    post("/orgs", username="vale")
    team = post(
        "/orgs/vale/teams", name="ti", permission="write", includes_all_repositories=True, units=["repo.issues"]
    )
    for login, name in PEOPLE.items():
        post("/admin/users", username=login, full_name=name, email=f"{login}@example.com", password=PASSWORD)
        gitea.put(f"/teams/{team['id']}/members/{login}").raise_for_status()
    for project, tickets in TICKETS.items():
        post("/orgs/vale/repos", name=project, private=True)
        post(f"/repos/vale/{project}/labels", name="urgente", color="#cc3333")
        for title, assignees in tickets:
            post(f"/repos/vale/{project}/issues", title=title, assignees=assignees)
    token = post(f"/users/{ADMIN}/tokens", name="teste", scopes=["all"])["sha1"]
    address = str(gitea.base_url).rstrip("/")
    return load_catalog([CATALOG], {"GITEA_URL": address, "GITEA_TOKEN": token, "GITEA_ORG": "vale"})


@pytest.fixture
def chat(catalog, interpreter):
    return Chat(Agent(interpreter, catalog), None, Caller())


def test_the_catalog_is_short():
    assert len(CATALOG.read_text("utf-8").splitlines()) <= 150


def test_a_ticket_is_passed_to_one_of_two_namesakes(chat, gitea):
    assert len(chat.say("passa o chamado do carrinho pra Beatriz").choices) == 2
    assert "Carrinho esvazia sozinho" in chat.say("a Salles").card
    assert chat.say("sim").status == "done"
    assert gitea.get("/repos/vale/loja/issues/1").json()["assignee"]["login"] == "bia.s"


def test_a_new_ticket_is_labelled_and_commented_on(chat, gitea):
    for command in ("abre um chamado na loja: o cupom não aplica", "marca como urgente", "comenta nele: vejo amanhã"):
        assert chat.say(confirm=chat.say(command).pending).status == "done"
    made = gitea.get("/repos/vale/loja/issues/3").json()
    assert (made["title"], [one["name"] for one in made["labels"]]) == ("o cupom não aplica", ["urgente"])
    assert [one["body"] for one in gitea.get("/repos/vale/loja/issues/3/comments").json()] == ["vejo amanhã"]


def test_one_persons_tickets_are_listed_and_closed_across_projects(chat, gitea):
    listed = chat.settle("lista os chamados do Rui").message
    assert [title in listed for title in ("Elevador", "Frete", "Portão")] == [True, True, False]
    assert chat.say(confirm=chat.say("fecha os dois").pending).status == "done"
    closed = gitea.get("/repos/issues/search?state=closed").json()
    assert sorted(one["title"] for one in closed) == ["Elevador parado no térreo", "Frete errado para o Nordeste"]


def test_a_deadline_lasts_through_its_day(chat, gitea):
    chat.say("o prazo do chamado do portão é amanhã", now=NOW, tool="definir_prazo")
    assert chat.say("sim", now=NOW).status == "done"
    due = datetime.fromisoformat(gitea.get("/repos/vale/obras/issues/2").json()["due_date"])
    assert due.astimezone(NOW.tzinfo).isoformat() == "2026-03-19T23:59:59-03:00"

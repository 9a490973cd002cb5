"""demo/gitea/catalog.yaml against a real Gitea on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from despachante.agents.conversation import Caller
from despachante.agents.dialogue.agent import Agent
from despachante.tools.catalogs.catalog import load_catalog
from tests.agents.conftest import Chat

CATALOG = Path(__file__).parents[2] / "demo/gitea/catalog.yaml"
PASSWORD = "Senha-de-teste-1"
SETTINGS = """[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {home}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
"""
PEOPLE = {"rui": "Rui Lins", "bia.m": "Beatriz Moura", "bia.s": "Beatriz Salles"}
TICKETS = {
    "obras": [("Elevador parado no térreo", ["rui"]), ("Portão da garagem emperrado", [])],
    "loja": [("Carrinho esvazia sozinho", []), ("Frete errado para o Nordeste", ["rui"])],
}


@pytest.fixture(scope="module")
def gitea():
    """A client of its API, as the administrator."""
    if not (program := shutil.which("gitea")):
        pytest.skip("needs Gitea on PATH: use .ci/run, or install it from conda-forge")
    with tempfile.TemporaryDirectory() as home:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        Path(home, "app.ini").write_text(SETTINGS.format(port=port, home=home))
        options = {"env": {"HOME": home, "USER": "nobody", "PATH": os.environ["PATH"]}, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # Gitea refuses to run as root
            for path in (home, f"{home}/app.ini"):
                os.chown(path, 65534, 65534)
            options |= {"user": 65534, "group": 65534, "extra_groups": []}
        command = [program, "-w", home, "-c", f"{home}/app.ini"]
        admin = f"admin user create --admin --username chefe --password {PASSWORD} --email chefe@example.com"
        for step in ("migrate", f"{admin} --must-change-password=false"):
            subprocess.run([*command, *step.split()], check=True, **options)
        address = f"http://127.0.0.1:{port}/api/v1"
        with (
            subprocess.Popen([*command, "web"], **options) as server,
            httpx.Client(base_url=address, auth=("chefe", PASSWORD), timeout=60, trust_env=False) as client,
        ):
            try:
                deadline = time.monotonic() + 120
                while time.monotonic() < deadline and server.poll() is None:
                    with suppress(httpx.ConnectError):
                        client.get("/version")
                        break
                    time.sleep(0.1)
                yield client
            finally:
                server.kill()


@pytest.fixture(scope="module")
def catalog(gitea):
    def post(path, **body):
        return gitea.post(path, json=body).raise_for_status().json()

    post("/orgs", username="vale")
    team = post("/orgs/vale/teams", name="ti", permission="write", includes_all_repositories=True, units=["repo.issues"])
    for login, name in PEOPLE.items():
        post("/admin/users", username=login, full_name=name, email=f"{login}@example.com", password=PASSWORD)
        gitea.put(f"/teams/{team['id']}/members/{login}").raise_for_status()
    for project, tickets in TICKETS.items():
        post("/orgs/vale/repos", name=project, private=True)
        post(f"/repos/vale/{project}/labels", name="urgente", color="#cc3333")
        for title, assignees in tickets:
            post(f"/repos/vale/{project}/issues", title=title, assignees=assignees)
    token = post("/users/chefe/tokens", name="teste", scopes=["all"])["sha1"]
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

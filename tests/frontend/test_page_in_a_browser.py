"""`ui`, driven in Chromium as staff would use it."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from openpyxl import load_workbook
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from despachante.console.commands.ui import PAGE
from tests.gitea import PASSWORD, free_port, needs_gitea, running_gitea

CONSOLE = Path(__file__).parents[2] / "main_CONSOLE.py"
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
HIRE = "Cadastre a funcionária Helena Prado, CPF 529.982.247-25"
ASK_LEAVE = "Registre um pedido de férias de 10 dias"
MARKDOWN = "**a** ![b](http://127.0.0.1:1/b.png) <img src=c> :smile: $d$ -> e"
MESSAGE = "[data-testid=stChatMessage]"
ANSWERED = f"""
const messages = document.querySelectorAll("{MESSAGE}");
return messages.length === arguments[0]
    && messages[messages.length - 1].innerText.includes("Por que isto?")  // drawn last
    && !!document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector(".working, [data-testid=stSkeleton], [data-stale=true]");
"""
# The worst case of a second click: Confirm appears right under the pointer.
SECOND_CLICK = """
addEventListener("click", ({clientX, clientY}) => {
    const waiting = setInterval(() => {
        const confirm = document.querySelector("[class*=st-key-confirm] button:enabled");
        if (!confirm) return;
        clearInterval(waiting);
        confirm.dispatchEvent(new MouseEvent("click", {clientX, clientY, detail: 1, bubbles: true}));
        setTimeout(() => { window.clickedAgain = true; }, 1000);
    }, 20);
}, {once: true});
"""
LEAVE = """
systems: {hr: {base_url: "%s"}}
tools:
  - name: pedir_ferias
    description: Registra um pedido de férias
    system: hr
    request: POST /leave
    roles: [equipe]
    requirements:
      days: {question: "Quantos dias?", type: integer, required: true}
      who: {question: "Quem pede?", from_caller: preferred_username}
"""


class Browser:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, condition):
        try:
            return WebDriverWait(self.driver, 180, 0.3, [StaleElementReferenceException]).until(lambda _: condition())
        except Exception as error:
            self.driver.save_screenshot(self.downloads / "failure.png")
            error.add_note(f"The page says:\n{self.text('body')}")
            raise

    def one(self, selector):
        return self.until(lambda: self.all(selector))[-1]

    def text(self, selector, at=-1):
        """Selenium's own `text` walks the tree in a script, which is far slower."""
        script = "return [...document.querySelectorAll(arguments[0])].at(arguments[1]).innerText"
        return self.driver.execute_script(script, selector, at)

    @property
    def answer(self):
        return self.text(MESSAGE)

    @contextmanager
    def turn(self):
        """Waits for the answer to what is done inside."""
        count = len(self.all(MESSAGE))
        yield
        self.until(lambda: self.driver.execute_script(ANSWERED, count + 2))

    def type(self, text):
        with self.turn():
            self.submit(text)

    def submit(self, text):
        """Pasted, as each key would have the page drawn again."""
        box = self.one("[data-testid=stChatInputTextArea]:enabled")
        self.driver.execute_script("arguments[0].focus()", box)
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})
        box.send_keys(Keys.ENTER)

    def button(self, word):
        found = self.until(lambda: [b for b in self.all(f"[class*=st-key-{word}] button") if b.is_displayed()])[-1]
        self.driver.execute_script(
            "dispatchEvent(new Event('wheel')); arguments[0].scrollIntoView({block: 'center'})", found
        )
        return found

    def press(self, word):
        with self.turn():
            self.button(word).click()

    def agree_if_unsure(self):
        if "Não tenho certeza" in self.answer:
            self.press("confirm")

    def says(self, words):
        self.until(lambda: words in self.text("body"))

    def has_focus(self):
        return self.driver.switch_to.active_element.get_attribute("data-testid") == "stChatInputTextArea"

    def box(self, requirement):
        return self.one(f"[class*=st-key-field-][class*=-{requirement}] input:enabled")

    def holds(self, requirement, text):
        self.until(lambda: self.box(requirement).get_attribute("value") == text)

    def fill(self, requirement, text):
        box = self.box(requirement)
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text, Keys.TAB)

    def hosts(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        urls = [urlsplit(e["params"]["request"]["url"]) for e in events if e["method"] == "Network.requestWillBeSent"]
        return {url.netloc for url in urls if url.scheme in ("http", "https")}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    if not (CHROMIUM and DRIVER):
        pytest.skip("needs a browser: apt install chromium chromium-driver")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")  # as with no internet
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1200,900"):
        options.add_argument(f"--{flag}")
    # With no GPU, an animation takes a whole core for as long as the page waits.
    options.add_argument("--force-prefers-reduced-motion")
    options.add_experimental_option("perfLoggingPrefs", {"enablePage": False})
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield Browser(driver, downloads)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@contextmanager
def ui(*options):
    port = free_port()
    command = [sys.executable, CONSOLE, "ui", "--port", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, port
        finally:
            process.kill()


def test_a_report_a_question_and_a_confirmed_registration(data_dir, page):
    def registrations():
        with closing(sqlite3.connect(data_dir / "store.db")) as store:
            return store.execute("SELECT COUNT(*) FROM audit WHERE tool = 'cadastrar_funcionario'").fetchone()[0]

    with ui() as (process, port):
        address, service = re.findall(r"http://\S+\w", process.stderr.readline())
        eventually(lambda: listening(port))
        page.driver.get(address.replace("localhost", "127.0.0.1"))

        page.type(ARTICLE)  # the box appears by itself once the models have loaded
        page.agree_if_unsure()
        assert "Relatório financeiro de abril de 2023" in page.answer
        assert "Previsão para os próximos 6 meses" in page.answer
        page.one("[data-testid=stVegaLiteChart] :is(svg, canvas).marks")
        page.button("xlsx").click()
        saved = page.until(lambda: list(page.downloads.glob("previsao*.xlsx")))[0]
        assert [cell.data_type for cell in load_workbook(saved).active[2]] == ["s", "n", "n", "n"]

        page.type("Gere o relatório do TCU")
        assert "De qual ano?" in page.answer
        with page.turn():
            page.box("year").send_keys("2.022", Keys.ENTER)
        page.agree_if_unsure()
        assert "Relatório ao TCU do exercício de 2022" in page.answer
        top = "return arguments[0].getBoundingClientRect().top"
        page.until(lambda: 0 < page.driver.execute_script(top, page.one(MESSAGE)) < 250 and page.has_focus())
        assert page.one(MESSAGE).size["height"] > 900

        page.type(HIRE)
        page.fill("salary", "4200")
        page.holds("salary", "4.200,00")
        page.driver.execute_script(SECOND_CLICK)
        page.press("send")
        page.until(lambda: page.driver.execute_script("return window.clickedAgain"))
        page.until(page.has_focus)
        assert "Isto altera dados" in page.answer

        page.fill("salary", "4350,5")
        page.holds("salary", "4.350,50")
        page.driver.refresh()
        page.holds("salary", "4.350,50")
        page.one("[class*=st-key-others-] summary").click()
        page.until(page.box("rg_issue_date").is_displayed)
        page.fill("rg_issue_date", "31/02/2015")
        page.says("não é uma data que exista")
        page.button("confirm").click()
        page.fill("rg_issue_date", "25/06/16")
        page.holds("rg_issue_date", "25/06/2016")
        assert not page.one(".wrong.unseen").is_displayed()  # it keeps its room, so Confirm stays where it was
        assert registrations() == 0
        with page.turn():
            ActionChains(page.driver).double_click(page.button("confirm")).perform()
        for shown in ("Funcionário cadastrado", "R$ 4.350,50", "25/06/2016"):
            assert shown in page.answer
        assert registrations() == 1
        page.until(page.has_focus)

        page.type(MARKDOWN)
        assert page.text(MESSAGE, -2).strip().endswith(MARKDOWN)
        assert page.hosts() == {f"127.0.0.1:{port}"}

        assert httpx.get(f"{service}/ready", trust_env=False).is_success
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert not listening(port)
        assert not listening(urlsplit(service).port)


@contextmanager
def page_alone(port, **settings):
    variables = os.environ | {f"DESPACHANTE_{name}": value for name, value in settings.items()}
    command = [sys.executable, "-P", PAGE, f"--server.port={port}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=variables) as process:
        try:
            eventually(lambda: listening(port))
            yield
        finally:
            process.kill()


@needs_gitea
def test_signing_in_with_the_company_account(page, serving, shared_models, stand_in, relay, tmp_path, monkeypatch):
    def sign_in(user=None):
        page.button("company").click()
        if user:  # the first time, the provider asks who it is, and for their consent
            page.one("#user_name").send_keys(user)
            page.one("#password").send_keys(PASSWORD, Keys.ENTER)
            page.one("#authorize-app").click()
        page.one("[data-testid=stChatInputTextArea]")

    system, port, catalog = stand_in((201, {})), free_port(), tmp_path / "leave.yaml"
    catalog.write_text(LEAVE % system.url, "utf-8")
    address = f"http://127.0.0.1:{port}"
    with running_gitea() as gitea:
        for user in ("ana", "bia"):
            account = {"username": user, "full_name": f"{user.title()} Teste", "email": f"{user}@example.com"}
            gitea.post("/admin/users", json=account | {"password": PASSWORD, "must_change_password": False})
        gitea.post("/admin/users/ana/orgs", json={"username": "equipe"}).raise_for_status()
        client = {"name": "page", "redirect_uris": [f"{address}/oauth2callback"], "confidential_client": True}
        client = gitea.post("/user/applications/oauth2", json=client).json()
        issuer = gitea.get(gitea.base_url.join("/.well-known/openid-configuration")).json()["issuer"]
        tokens = {"jwt_issuer": issuer, "jwt_audience": client["client_id"], "jwt_roles_claim": "groups"}
        oidc = {"OIDC_CLIENT_ID": client["client_id"], "OIDC_CLIENT_SECRET": client["client_secret"]}
        oidc |= {"JWT_ISSUER": issuer, "OIDC_SCOPES": "profile groups", "PAGE_URL": address}
        with serving(catalog=[catalog], **tokens) as service:
            front = relay(service.base_url)
            with page_alone(port, SERVICE_URL=front.url, **oidc):
                page.driver.get(f"{address}/oauth2callback?error=access_denied")
                page.says("Não foi possível entrar")
                sign_in("ana")
                page.says("Ana Teste")
                own = [one for one in page.driver.get_cookies() if one["name"].startswith("_streamlit_user")]
                assert {one.get("expiry") for one in own} == {None}  # the sign-in ends with the browser

                front.fault = lambda body: "hang" if body else None
                with page.turn():  # it is told of with no click, and so is the late answer
                    page.submit(ASK_LEAVE)
                    page.says("está demorando")
                    front.release()
                page.fill("days", "12,0")
                page.holds("days", "12")

                with monkeypatch.context() as later:
                    later.setattr("despachante.service.access.gate.CLOCK_SKEW_SECONDS", -7200)  # tokens last an hour
                    # The page may have noticed by itself already.
                    page.driver.execute_script("document.querySelector('[class*=st-key-confirm] button')?.click()")
                    page.says("O seu acesso expirou")
                    assert (page.all(MESSAGE), system.seen) == ([], [])
                sign_in()
                page.holds("days", "12")
                page.button("confirm").click()
                page.until(lambda: system.seen)
                assert json.loads(system.seen[0].body) == {"days": 12, "who": "ana"}

                page.button("leave").click()
                page.one("[class*=st-key-company]")
                page.driver.delete_cookie("i_like_gitea")  # the provider's own session
                sign_in("bia")
                page.says("Bia Teste")
                assert page.all(MESSAGE) == []
                page.type(ASK_LEAVE)
                assert page.all("[class*=st-key-confirm]") == []  # she lacks the role


def test_a_catalog_that_cannot_load_stops_the_page_too(data_dir):
    with ui("--catalog", "absent.yaml") as (process, port):
        said = process.stderr.read()  # ends only when the page has closed it too
        assert (process.wait(60), "absent.yaml" in said, listening(port)) == (3, True, False)


def test_a_busy_port_is_named(data_dir):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        ran = subprocess.run([sys.executable, CONSOLE, "ui", "--port", port], capture_output=True, text=True)
    assert (ran.returncode, port in ran.stderr, "--port" in ran.stderr) == (3, True, True)

"""`ui`, driven in Chromium as staff would use it."""

import json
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
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

CONSOLE = Path(__file__).parents[2] / "main_CONSOLE.py"
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
ARTICLE = "Gere um relatório financeiro do mês de abril do ano de 2023 com previsão para os próximos seis meses"
HIRE = "Cadastre a funcionária Helena Prado, CPF 529.982.247-25, com salário de R$ 4.200,00"
MARKDOWN = "**a** ![b](http://127.0.0.1:1/b.png) <img src=c> :smile: $d$ -> e"


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, condition):
        try:
            return WebDriverWait(self.driver, 120, 0.3, [StaleElementReferenceException]).until(lambda _: condition())
        except Exception as error:
            error.add_note(f"The page says:\n{self.all('body')[0].text}")
            raise

    def one(self, selector):
        return self.until(lambda: self.all(selector))[-1]

    @property
    def answer(self):
        return self.all("[data-testid=stChatMessage]")[-1]

    @contextmanager
    def turn(self):
        """Waits for the answer to what is done inside."""
        count = len(self.all("[data-testid=stChatMessage]"))
        yield
        self.until(
            lambda: (
                len(self.all("[data-testid=stChatMessage]")) == count + 2
                and "Por que isto?" in self.answer.text  # drawn last
                and self.all("[data-test-script-state=notRunning]")
                and not self.all("[data-testid=stSpinner], [data-testid=stSkeleton], [data-stale=true]")
            )
        )

    def type(self, text):
        with self.turn():
            self.one("[data-testid=stChatInputTextArea]:enabled").send_keys(text, Keys.ENTER)

    def button(self, word):
        found = self.until(lambda: [b for b in self.all(f"[class*=st-key-{word}] button") if b.is_displayed()])[-1]
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def press(self, word):
        with self.turn():
            self.button(word).click()

    def agree_if_unsure(self):
        if "Não tenho certeza" in self.answer.text:
            self.press("confirm")

    def fill(self, requirement, text):
        box = self.one(f"[class*=st-key-field-][class*=-{requirement}] input")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text, Keys.TAB)

    def hosts(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        urls = [urlsplit(e["params"]["request"]["url"]) for e in events if e["method"] == "Network.requestWillBeSent"]
        return {url.netloc for url in urls if url.scheme in ("http", "https")}


@contextmanager
def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")  # as with no internet
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1200,1400"):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield Browser(driver)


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
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, CONSOLE, "ui", "--port", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, port
        finally:
            process.kill()


@pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs a browser: apt install chromium chromium-driver")
def test_a_report_a_question_and_a_confirmed_registration(data_dir, tmp_path):
    with ui() as (process, port), chromium(tmp_path) as page:
        address, service = re.findall(r"http://\S+\w", process.stderr.readline())
        eventually(lambda: listening(port))
        page.driver.get(address.replace("localhost", "127.0.0.1"))

        page.type(ARTICLE)  # the box appears by itself once the models have loaded
        page.agree_if_unsure()
        assert "Relatório financeiro de abril de 2023" in page.answer.text
        assert "Previsão para os próximos 6 meses" in page.answer.text
        page.one("[data-testid=stVegaLiteChart] :is(svg, canvas).marks")
        page.button("csv").click()
        saved = page.until(lambda: list(tmp_path.glob("previsao*.csv")))[0]
        assert saved.read_text("utf-8-sig").splitlines()[1].startswith('"maio de 2023";"R$ ')

        page.type("Gere o relatório do TCU")
        assert "De qual ano?" in page.answer.text
        page.fill("year", "2022")
        page.press("send")
        page.agree_if_unsure()
        assert "Relatório ao TCU do exercício de 2022" in page.answer.text

        page.type(HIRE)
        assert "Isto altera dados" in page.answer.text
        page.fill("salary", "4.350,50")
        with page.turn():
            ActionChains(page.driver).double_click(page.button("confirm")).perform()
        assert "Funcionário cadastrado" in page.answer.text
        assert "R$ 4.350,50" in page.answer.text
        with closing(sqlite3.connect(data_dir / "store.db")) as store:
            assert store.execute("SELECT COUNT(*) FROM audit WHERE tool = 'cadastrar_funcionario'").fetchone() == (1,)

        page.type(MARKDOWN)
        assert page.all("[data-testid=stChatMessage]")[-2].text.endswith(MARKDOWN)
        assert page.hosts() == {f"127.0.0.1:{port}"}

        assert httpx.get(f"{service}/ready", trust_env=False).is_success
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert not listening(port)
        assert not listening(urlsplit(service).port)


def test_a_catalog_that_cannot_load_stops_the_page_too(data_dir):
    with ui("--catalog", "absent.yaml") as (process, port):
        said = process.stderr.read()  # ends only when the page has closed it too
        assert (process.wait(60), "absent.yaml" in said, listening(port)) == (3, True, False)


def test_a_busy_port_is_named(data_dir):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        ran = subprocess.run([sys.executable, CONSOLE, "ui", "--port", port], capture_output=True, text=True)
    assert (ran.returncode, port in ran.stderr, "--port" in ran.stderr) == (3, True, True)

"""A small shop's system, with every kind of paging, and ways to ask it questions."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from despachante.agents.acting.execute import Executor
from despachante.agents.calls import Call
from despachante.agents.conversation import Caller, State
from despachante.agents.views import Query
from despachante.languages import PHRASEBOOKS
from despachante.tools.catalogs.catalog import load_catalog
from despachante.tools.results import Limits
from tests.agents.answering.shop import CATALOG, NOW, ORDERS, TICKETS

LARGEST_PAGE = 7  # whatever is asked for


def page_of(path, query):
    """The body and the headers."""
    if path.startswith("/tickets/"):
        return TICKETS[int(path.split("/")[-1]) - 1], {}
    if path == "/orders":
        return ORDERS, {}
    if path == "/tickets":
        rows = [row for row in TICKETS[::-1] if query.get("state", "all") in ("all", row["state"])]
    else:
        rows = [{"id": n, "name": f"Peça {n}", "price": n} for n in range(1, int(query["n"]) + 1)]
    size = int(query.get("largest", LARGEST_PAGE))
    start = int(query.get("offset", query.get("after", (int(query.get("page", 1)) - 1) * size)))
    page, more = rows[start : start + size], start + size < len(rows)
    link = f"http://inner.invalid{path}?{urlencode(query | {'page': start // size + 2})}"
    return {
        "/page": (page, {}),
        "/counted": (page, {"X-Total-Count": str(len(rows))}),
        "/offset": ({"result": {"parts": page}, "all": len(rows)}, {}),
        "/cursor": ({"data": page, "meta": {"after": str(start + size) if more else None}}, {}),
        "/body": ({"results": page, "next": link if more else None}, {}),
    }.get(path, (page, {"Link": f'<{link}>; rel="next"'} if more else {}))


@pytest.fixture(scope="package")
def shop():
    seen = []

    class Shop(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(SimpleNamespace(path=self.path))
            url = urlsplit(self.path)
            body, headers = page_of(url.path, dict(parse_qsl(url.query)))
            self.send_response(200)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", seen=seen)
        server.shutdown()


@pytest.fixture(scope="package")
def catalog_file(shop, tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "catalog.yaml"
    path.write_text(CATALOG.replace("${URL}", shop.url), "utf-8")
    return path


@pytest.fixture(scope="package")
def tools(catalog_file):
    return {tool.name: tool for tool in load_catalog([catalog_file], {})}


@pytest.fixture
def tool_at(tmp_path):
    """A read with these keys of a catalog's entry."""

    def load(url, path="/", **keys):
        entry = {"name": "listar", "description": "Lista as peças", "request": f"GET {path}", "system": "s"} | keys
        file = tmp_path / "one.yaml"
        file.write_text(json.dumps({"systems": {"s": {"base_url": url}}, "tools": [entry]}), "utf-8")
        return load_catalog([file], {})[0]

    return load


@pytest.fixture
def executor():
    def make(language="pt", audit=None):
        limits = Limits(timeout_seconds=30, read_attempts=1)
        return Executor(limits, audit, Caller(), State(), PHRASEBOOKS[language], now=NOW, language=language)

    return make


@pytest.fixture
def ask(executor):
    """Sends a read with the words that no requirement took. Gives the result, and the rows that it shows."""

    def send(tool, said="", language="pt", **values):
        own = executor(language)
        result, _ = own.execute(Call(tool.name, values, query=Query(said)), tool)
        return result, own.shown

    return send

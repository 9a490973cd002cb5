import html
import re

import pytest
from streamlit.testing.v1 import AppTest


class Page:
    """The page without a browser. Widgets are found by how their keys start and end."""

    def __init__(self, query):
        self.app = AppTest.from_string(
            "from despachante.frontend.page import draw_page; draw_page()", default_timeout=120
        )
        self.app.query_params.update(query)
        self.run()

    def run(self):
        assert not self.app.run().exception

    @property
    def chat(self):
        return self.app.session_state.visit.chat

    @property
    def html(self):
        return "\n".join(one.value for one in self.app.main.get("html"))

    @property
    def text(self):
        return html.unescape(re.sub(r"(<[^>]+>)+", " ", self.html))

    @property
    def status(self):
        return self.chat.turns[-1].reply["status"]

    def type(self, text):
        self.app.chat_input[0].set_value(text)
        self.run()

    def buttons(self, word):
        return [one for one in self.app.button if one.key.startswith(word)]

    def press(self, word):
        self.buttons(word)[-1].click()
        self.run()

    def agree_if_unsure(self):
        if self.status == "unsure":
            self.press("confirm")

    def field(self, kind, name):
        [found] = (one for one in self.app.get(kind) if one.key.startswith("field-") and one.key.endswith(f"-{name}"))
        return found


@pytest.fixture
def visit(monkeypatch):
    def open_page(url, address=None, **query):
        # Streamlit gives None for loopback; under AppTest it would give a mock.
        monkeypatch.setattr("streamlit.runtime.context.ContextProxy.ip_address", address)
        monkeypatch.setenv("DESPACHANTE_SERVICE_URL", str(url))
        return Page(query)

    return open_page

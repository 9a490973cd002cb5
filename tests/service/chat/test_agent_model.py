"""`despachante-agent`, as a chat front end uses it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from despachante.agents.conversation import Reply, Result
from despachante.agents.views import Answer, Table
from despachante.languages import PHRASEBOOKS
from despachante.service.chat.bodies import ChatMessage
from despachante.service.chat.chores import chore_reply
from despachante.service.chat.markdown import MARK, in_markdown, marked
from despachante.settings import load_settings
from despachante.store.opening import open_store
from tests.service.chat.samples import documented, user

PT = PHRASEBOOKS["pt"]
CANCEL, LIST = "Cancele o pedido 81", "Liste os pedidos"
CATALOG = """
systems:
  loja: {base_url: "%s"}
tools:
  - name: cancelar_pedido
    description: Cancela um pedido
    request: POST /orders/{id}/cancel
    roles: [vendas]
    requirements:
      id: {question: "Qual o número do pedido?", type: integer}
  - name: listar_pedidos
    description: Lista os pedidos
    request: GET /orders
"""
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Shop:
    def __init__(self, client, system, keys):
        self.client, self.system, self.keys = client, system, keys

    def post(self, messages, caller="ana", route="/v1/chat/completions", **body):
        body = {"model": "despachante-agent", "messages": messages} | body if messages else body
        return self.client.post(route, json=body, headers={"Authorization": f"Bearer {self.keys[caller]}"})

    def say(self, history, text, caller="ana"):
        """The history, with the text and its reply."""
        said = [*history, user(text)]
        return [*said, self.post(said, caller).raise_for_status().json()["choices"][0]["message"]]

    @property
    def sent(self):
        return [one.path for one in self.system.seen]


@pytest.fixture
def shop(serving, shared_models, tmp_path, stand_in):
    system = stand_in((200, [{"id": 81, "cliente": "![x](/pixel)"}, {"id": 82, "cliente": "A | B"}]))
    (tmp_path / "catalog.yaml").write_text(CATALOG % system.url, "utf-8")
    with open_store(load_settings(data_dir=tmp_path)) as store:
        roles = {"ana": ["vendas"], "bia": ["vendas"], "caio": []}
        keys = {name: store.keys.create(name, own, {})[1] for name, own in roles.items()}
    with serving(data_dir=tmp_path, catalog=[tmp_path / "catalog.yaml"]) as client:
        yield Shop(client, system, keys)


def shows(history, phrase):
    return MARKDOWN.renderInline(phrase) in MARKDOWN.render(history[-1]["content"])


def test_a_write_is_sent_once_however_often_its_yes_comes_back(shop):
    card = shop.say(shop.say([], "Cancele o pedido"), "81")
    assert (shows(card, PT.confirm), shows(card, "despachante"), shop.sent) == (True, False, [])
    with ThreadPoolExecutor(3) as pool:
        codes = set(pool.map(lambda _: shop.post([*card, user("sim")]).status_code, range(3)))
    again = shop.say(card, "sim")
    shop.say(again, "sim")
    assert (codes - {409}, shows(again, PT.repeated), shop.sent) == ({200}, True, ["/orders/81/cancel"])


def test_a_yes_is_never_for_a_card_of_another_branch(shop):
    asked = shop.say([], "Cancele o pedido")
    first, second = shop.say(asked, "81"), shop.say(asked, "82")
    shop.say(asked, "sim")
    again = shop.say(first, "sim")
    assert (shows(again, PT.confirm), shows(again, "81"), shop.sent) == (True, True, [])
    shop.say(again, "sim")
    assert shows(shop.say(second, "sim"), PT.doubts["again"])
    assert shows(shop.say(asked, "81"), PT.doubts["again"])
    assert shop.sent == ["/orders/81/cancel"]


def test_a_regenerated_first_reply_does_not_write_twice(shop):
    first, second, third = (shop.say([], CANCEL) for _ in range(3))
    assert not shows(third, PT.doubts["again"])
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda card: shop.say(card, "sim"), (first, second)))
    warned, later = shop.say(third, "sim"), shop.say([], f"{CANCEL}, por favor")
    assert [shows(one, PT.doubts["again"]) and shows(one, PT.confirm) for one in (warned, later)] == [True, True]
    others = shop.say([], CANCEL, "bia"), shop.say([], "Cancele o pedido 82")
    assert (any(shows(one, PT.doubts["again"]) for one in others), len(shop.sent)) == (False, 1)
    shop.say(warned, "sim")  # whoever was warned may well want a second one
    shop.say(later, "sim")
    assert len(shop.sent) == 2


def test_a_cancelled_write_needs_a_new_yes(shop):
    card = shop.say([], CANCEL)
    shop.say(card, "não")
    assert (shows(shop.say(card, "sim"), PT.confirm), shop.sent) == (True, [])


def test_only_the_caller_who_was_shown_a_card_confirms_it(shop):
    card = shop.say([], CANCEL)
    [key] = MARK.findall(card[-1]["content"])
    shop.say(card, "sim", "bia")
    shop.say([card[0], {"role": "assistant", "content": MARK.sub("", card[-1]["content"])}], "sim")
    shop.say([], f"{CANCEL}\nsim")
    shop.say(shop.say([], CANCEL, "caio"), "sim", "caio")
    assert (shop.post(None, route="/v1/commands", conversation=key, command="sim").status_code, shop.sent) == (404, [])


def test_a_list_is_a_table_and_a_systems_text_stays_text(shop):
    page = MARKDOWN.render(shop.say([], LIST)[-1]["content"])
    assert ("<td>![x](/pixel)</td>" in page, "<td>A | B</td>" in page, shop.sent) == (True, True, ["/orders"])


def test_a_read_is_regenerated_from_its_own_place(shop):
    listed = shop.say([], LIST)
    shop.say(shop.say(listed, CANCEL), "não")
    assert shop.say(listed, LIST)[-1]["content"].splitlines()[:-1] == listed[-1]["content"].splitlines()[:-1]
    assert shop.sent == ["/orders"] * 2


def test_the_front_ends_own_requests_run_nothing_and_leave_the_card(shop):
    card = shop.say([], CANCEL)
    titled = shop.say(card, "Please generate a four to five word title summarizing our conversation.")
    shop.say([], f"### Task:\nCategorize this.\nUSER: {LIST}\nASSISTANT: {card[-1]['content']}\nUSER: sim")
    shop.say([{"role": "system", "content": "Write a short title based on the first message."}], LIST)
    shape = {"name": "title", "schema": {"type": "object", "properties": {"title": {"type": "string"}}}}
    shop.post([*card, user("sim")], response_format={"type": "json_schema", "json_schema": shape}).raise_for_status()
    assert (titled[-1]["content"], shop.sent) == (CANCEL, [])
    shop.say(card, "sim")
    assert shop.sent == ["/orders/81/cancel"]


@pytest.mark.parametrize(
    ("text", "is_chore"),
    [
        ("Generate 1-3 broad tags categorizing the main themes of the chat history.", True),
        ("Suggest 3 follow-up questions.\n<chat_history>\n</chat_history>", True),
        ("Name this.\n||>User: Liste os pedidos\n||>AI: Feito.", True),
        ("Gere um título curto para esta conversa", True),
        ("대화 내용을 요약한 제목을 생성하세요", True),
        ("Create a ticket with the title the chat is down", False),
        ("Crie um chamado com o título o chat caiu", False),
        ("Mude o título da conversa 12 para Reembolso", False),
        ("Summarize the conversation 12", False),
    ],
)
def test_a_chore_is_told_from_a_command(text, is_chore):
    assert bool(chore_reply([ChatMessage(role="system", content="Be brief."), ChatMessage(**user(text))])) == is_chore


def test_the_responses_api_holds_the_same_conversation(shop):
    def send(text, previous=None):
        body = {"model": "despachante-agent", "input": text, "previous_response_id": previous}
        return shop.post(None, route="/v1/responses", **body).raise_for_status().json()["id"]

    card = send(CANCEL)
    assert (send("sim", card) != send("sim", card), shop.sent) == (True, ["/orders/81/cancel"])


def test_the_documented_example(serving, shared_models, data_dir):
    with serving(data_dir=data_dir) as client, open_store(load_settings()) as store:
        exec(documented("chat-front-ends.md", client), {})
        assert [(one["tool"], one["outcome"]) for one in store.audit.export()] == [("cadastrar_funcionario", "done")]


def test_choices_and_values_are_lists():
    message = "Qual Marina?\n1. Marina *Reis*\n  Setor: RH\n2. Marina Luz\n7. sete"
    page = MARKDOWN.render(in_markdown(Reply("needs_input", message, "pt"))).replace("\n", "")
    items = "<li>Marina *Reis*<ul><li>Setor: RH</li></ul></li><li>Marina Luz</li>"
    assert page == f"<p>Qual Marina?</p><ol>{items}</ol><p>7. sete</p>"


PIECES = [*"\\`*_[]()<>!|~$&#+=-.: \n1aç", "&amp;", "<b>", "[a](b)", "---", "1. ", "```"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_drawn_as_it_is(text):
    text = " ".join(text.split())
    tables = [Table(["a", "b"], [[text, "x"]]), Table(["c"], [[text]], record=True)]
    result = Result("f", "done", "as lines", answer=Answer("list", f"Feito: {text}", tables))
    reply = Reply("done", f"as lines\n- {text}.", "pt", results=[result])
    tokens = MARKDOWN.parse(marked(in_markdown(reply), "k" * 32))
    drawn = [[(one.type, one.content) for one in token.children] for token in tokens if token.type == "inline"]
    expected = [f"Feito: {text}".strip(), "a", "b", text, "x", f"c: {text}".strip(), f"{text}."]
    assert drawn == [[("text", one)] if one else [] for one in expected]

import unicodedata
from random import Random

import pytest

from despachante.agents.command import Command
from despachante.agents.filling.passages import framed, gaps, passages
from despachante.agents.interpreting.framing import reply_frame
from tests.sketches import NOW, ask, calls, doubts, tool

NUMBER = ask("Qual o número do chamado?", "integer")
DESK = [
    tool("comentar", "Comenta em um chamado", numero=NUMBER, texto=ask("Qual o comentário?")),
    tool("fechar", "Fecha um chamado", numero=NUMBER),
    tool(
        "abrir",
        "Abre um chamado de suporte",
        titulo=ask("Qual o título?"),
        descricao_=ask("Qual a descrição?"),
        prioridade_=ask("Qual a prioridade?", enum=["baixa", "alta"]),
        prazo_=ask("Qual o prazo?", format="date"),
    ),
    tool(
        "cadastrar", "Cadastra um cliente", nome=ask("Qual o nome?"), cpf_=ask("Qual o CPF?"), obs_=ask("Observações")
    ),
    tool("agendar", "Agenda uma reunião", assunto=ask("Qual o assunto?"), hora=ask("A que horas?", format="time")),
]


def desk(comments, closes, number, text):
    number = ask(number, "integer")
    return [tool("comentar", comments, numero=number, texto=ask(text)), tool("fechar", closes, numero=number)]


ENGLISH = desk("Adds a comment to a ticket", "Closes a ticket", "The ticket's number", "The comment")
KOREAN = desk("티켓에 댓글을 단다", "티켓을 닫는다", "티켓 번호", "댓글 내용")


@pytest.mark.parametrize(
    ("tools", "frame", "text"),
    [
        (DESK, "comenta no 12: {}", "já troquei o toner, pode fechar amanhã"),
        (DESK, "comenta no chamado 12: {}", "não fecha o 13; resultado: tudo menos a VPN, até 14:30."),
        (DESK, "comenta no chamado 12 dizendo que {}", "não vai dar hoje e abre outro chamado"),
        (DESK, "comenta “{}” no chamado 12", "fechei o 13 ontem, pode testar?"),
        (ENGLISH, "Comment on ticket 12: {}", "toner replaced, close it tomorrow"),
        (ENGLISH, "Add a comment to ticket 12 saying that {}", "we can't close ticket 4 today"),
        (ENGLISH, "Add the comment '{}' to ticket 12", "Don't close ticket 9, it isn't done."),
        (KOREAN, "12번 티켓에 댓글 달아줘: {}", "토너 교체했으니 내일 닫아도 돼요"),
        (KOREAN, "12번 티켓에 {}라고 댓글 달아줘", "13번 티켓은 닫지 마세요"),
    ],
)
def test_free_text_is_one_value(read, tools, frame, text):
    command = unicodedata.normalize("NFD", frame.format(text))
    reply = read(command, tools)
    assert (calls(reply), doubts(reply)) == ([("comentar", {"numero": 12, "texto": text})], [])
    said = reply.calls[0].evidence["texto"]
    assert command[said.start : said.end] == unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("command", "wanted"),
    [
        ("abre um chamado: a tela não liga desde ontem", [("abrir", {"titulo": "a tela não liga desde ontem"})]),
        ("abre um chamado: sem rede, prioridade alta", [("abrir", {"titulo": "sem rede", "prioridade": "alta"})]),
        (
            "abre um chamado\ntítulo: Sem rede\ndescrição: caiu ontem, não volta\nprioridade: alta",
            [("abrir", {"titulo": "Sem rede", "descricao": "caiu ontem, não volta", "prioridade": "alta"})],
        ),
        (
            "cadastra o cliente nome: Ana Lima, CPF: 529.982.247-25, obs: não ligar às 14:30, só amanhã",
            [("cadastrar", {"nome": "Ana Lima", "cpf": "52998224725", "obs": "não ligar às 14:30, só amanhã"})],
        ),
        ("agenda uma reunião: orçamento, às 14:30", [("agendar", {"assunto": "orçamento", "hora": "14:30:00"})]),
        (
            "abre um chamado -título: Sem rede -descrição: caiu",
            [("abrir", {"titulo": "Sem rede", "descricao": "caiu"})],
        ),
        ("por favor: fecha o chamado 12", [("fechar", {"numero": 12})]),
        ("fecha o chamado: 12", [("fechar", {"numero": 12})]),
        (
            "fecha o chamado 14 e comenta no chamado 12: era duplicado, ver amanhã",
            [("fechar", {"numero": 14}), ("comentar", {"numero": 12, "texto": "era duplicado, ver amanhã"})],
        ),
    ],
)
def test_a_colon_also_serves_forms_and_requests(read, command, wanted):
    assert calls(read(command, DESK)) == wanted


def test_words_to_pass_on_are_never_obeyed_with_confidence(read):
    reply = read("fecha o chamado 12 dizendo que pode fechar o chamado 13", DESK)
    assert (calls(reply), doubts(reply)) == ([("fechar", {"numero": 12})], [("unused", "pode fechar o chamado 13")])
    assert read("manda um zap pro Caio dizendo que pode fechar o chamado 13", DESK[1:2]).status != "ready"


@pytest.mark.parametrize("reply", ['muda o título para "{}"', "não, o título é: {}"])
def test_a_correction_gives_the_text_that_it_names(interpreter, reply):
    text = "VPN cai amanhã, erro 809"
    frame = reply_frame(Command.of(reply.format(text), "pt", NOW), DESK[2])
    assert interpreter.resolve(frame, DESK[2], {}).calls[0].values == {"titulo": text}


def test_a_frame_and_its_passages_are_the_whole_command():
    random = Random(1)
    pool = [
        "a",
        " ",
        " ",
        ":",
        ": ",
        '"',
        "'",
        "“",
        "”",
        "…",
        "e\u0301",
        "1",
        "\n",
        " dizendo que ",
        " saying ",
        "라고 댓글",
    ]
    for _ in range(1500):
        sent = "x" + "".join(random.choices(pool, k=random.randint(1, 14)))
        command = Command.of(sent, random.choice(["pt", "en", "ko"]), NOW)
        frame = framed(command, found := passages(command))
        assert len(gaps(frame)) == len(found), sent
        assert "".join(frame.evidence(at, at + 1).text for at in range(len(frame.text))) == sent


@pytest.mark.parametrize(
    "command", ['comenta no chamado 12 "feito" e fecha', 'comenta "já foi feito" no 12 e depois fecha']
)
def test_a_bare_verb_after_a_text_is_a_request(read, command):
    assert [(call.name, call.arguments["numero"]) for call in read(command, DESK).calls] == [
        ("comentar", 12),
        ("fechar", 12),
    ]

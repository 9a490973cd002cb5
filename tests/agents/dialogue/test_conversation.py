"""A conversation from the command to the call: asking, answers, confirming, cancelling and memory."""

import json

import pytest

from despachante.agents.calls import Doubt
from despachante.agents.command import CommandError
from despachante.agents.dialogue.turning import takes_back

TCU = "Gere o relatório do TCU de 2022"
APRIL = "Gere o relatório financeiro de abril de 2023"
HELENA = {"name": "Helena Prado", "cpf": "52998224725", "salary": 4200}


@pytest.fixture
def chat(talk, stand_in):
    return talk(stand_in((200, {"ok": True})))


def hiring(chat, **arguments):
    chat.say("Cadastre um funcionário", tool="cadastrar_funcionario")
    return chat.say(arguments=arguments)


def test_each_missing_value_is_asked_for_in_turn(chat):
    assert "Qual o nome do funcionário?" in chat.say("Cadastre um funcionário").message
    assert "Qual o CPF?" in chat.say("Helena Prado").message
    assert "Qual o salário?" in chat.say("é 529.982.247-25").message
    shown = chat.say("quatro mil e duzentos reais")
    assert (shown.status, shown.calls[0].arguments, chat.sent) == ("needs_confirmation", HELENA, [])
    assert "4.200,00" in shown.message
    assert chat.say("sim, por favor").status == "done"
    assert [json.loads(request.body) for request in chat.system.seen] == [HELENA]


@pytest.mark.parametrize("answer", ["2022", "de 2022", "é 2022, por favor", "dois mil e vinte e dois"])
def test_short_answers(chat, answer):
    chat.say("Gere o relatório do TCU")
    assert chat.settle(answer).status == "done"
    assert chat.sent == ["/tcu-report?year=2022"]


def test_one_answer_can_give_two_values(chat):
    assert chat.say("Gere o relatório financeiro").calls[0].missing == ["month", "year"]
    chat.settle("maio de 2024")
    assert chat.sent == ["/report?month=5&year=2024&forecast=false"]


@pytest.mark.parametrize(
    ("given", "answer", "reason", "question"),
    [
        ({"name": "Ivo"}, "529.982.247-26", "dígitos verificadores", "Qual o CPF?"),
        ({"name": "Ivo"}, "529982", "tamanho certo", "Qual o CPF?"),
        ({"name": "Ivo", "cpf": "52998224725"}, "2 milhões", "acima do máximo", "Qual o salário?"),
    ],
)
def test_an_invalid_answer_is_asked_again_with_the_reason(chat, given, answer, reason, question):
    hiring(chat, **given)
    reply = chat.say(answer)
    assert reply.status == "needs_input"
    assert reason in reply.message
    assert question in reply.message
    assert [reason in problem for problem in reply.calls[0].problems.values()] == [True]


def test_an_answer_that_says_nothing_changes_nothing(chat):
    chat.say("Gere o relatório do TCU")
    for answer in ("hmm", "sim"):
        reply = chat.say(answer)
        assert (reply.status, reply.calls[0].missing, chat.sent) == ("needs_input", ["year"], [])


def test_an_invalid_optional_value_can_be_left_out(chat):
    assert "pular" in hiring(chat, **HELENA, weekly_hours=90).message
    assert chat.say("pular").calls[0].arguments == HELENA


@pytest.mark.parametrize("word", ["cancela", "Cancelar!", "não", "deixa pra lá", "never mind", "취소"])
def test_cancelling_a_question_or_a_confirmation(chat, word):
    for given in ({"name": "Ivo"}, HELENA):
        hiring(chat, **given)
        assert "Cancelado" in chat.say(word).message
        assert chat.say("sim").status == "no_tool"
    assert chat.sent == []


@pytest.mark.parametrize("reply", ["sim?", "sim, mas espera", "talvez"])
def test_only_a_plain_yes_confirms(chat, reply):
    hiring(chat, **HELENA)
    chat.say(reply)
    assert chat.sent == []


@pytest.mark.parametrize(
    ("correction", "change"),
    [
        ("não, R$ 5.000,00", {"salary": 5000}),
        ("mude o salário para 5000", {"salary": 5000}),
        ("não, o CPF é 111.444.777-35", {"cpf": "11144477735"}),
        ("não, Helena Souza", {"name": "Helena Souza"}),
    ],
)
def test_a_correction_is_shown_again_under_a_new_id(chat, correction, change):
    first = hiring(chat, **HELENA)
    second = chat.say(correction)
    assert (second.status, second.calls[0].arguments) == ("needs_confirmation", HELENA | change)
    assert chat.say(confirm=first.pending).results == []
    assert chat.say(confirm=second.pending).status == "done"
    assert [json.loads(request.body) for request in chat.system.seen] == [HELENA | change]


def test_a_confirmation_does_not_survive_a_change_in_what_would_be_sent(talk, stand_in):
    before, after = talk(stand_in((200, {}))), talk(stand_in((200, {})))
    pending = hiring(before, **HELENA).pending
    after.state = before.state
    again = after.say(confirm=pending)
    assert (again.status, after.sent) == ("needs_confirmation", [])
    assert after.say(confirm=again.pending).status == "done"


def test_a_new_command_in_the_middle_of_a_question_starts_afresh(chat):
    chat.say("Cadastre um funcionário")
    assert "Deixei de lado" in chat.say(TCU).message
    chat.agree()
    assert (chat.sent, chat.state.calls) == (["/tcu-report?year=2022"], [])


def test_a_new_command_for_the_same_tool_keeps_nothing(chat):
    hiring(chat, **HELENA)
    reply = chat.say("Cadastre um novo funcionário chamado Bruno Lima")
    assert (reply.calls[0].arguments, reply.calls[0].missing) == ({"name": "Bruno Lima"}, ["cpf", "salary"])


@pytest.mark.parametrize(
    ("follow_up", "query"),
    [
        ("e de maio?", "month=5&year=2023"),
        ("não, 2024", "month=4&year=2024"),
        ("E em junho de 2022?", "month=6&year=2022"),
        ("agora o mês de março", "month=3&year=2023"),
        ("não é 2023, é 2024", "month=4&year=2024"),
        ("e as despesas?", "type=despesas&month=4&year=2023"),
    ],
)
def test_a_follow_up_repeats_the_last_call_with_what_changed(chat, follow_up, query):
    chat.settle(APRIL)
    assert chat.say(follow_up).status == "done"
    assert chat.sent[1:] == [f"/report?{query}&forecast=false"]


def test_a_follow_up_with_or_without(chat):
    chat.settle(APRIL)
    chat.say("e com previsão para 3 meses?")
    chat.say("e sem previsão?")
    assert [path.partition("2023&")[2] for path in chat.sent[1:]] == [
        "forecast=true&forecast_months=3",
        "forecast=false",
    ]


@pytest.mark.parametrize(
    ("follow_up", "change"),
    [
        ("e do ano anterior?", {"year": 2022}),
        ("e do mês seguinte?", {"month": 5}),
        ("e de 13?", {"forecast_months": 13}),
    ],
)
def test_a_follow_up_that_takes_a_guess_is_shown_first(chat, follow_up, change):
    chat.settle(APRIL)
    reply = chat.say(follow_up)
    assert (reply.status, reply.calls[0].arguments) == ("unsure", {"month": 4, "year": 2023} | change)


def test_not_knowing_is_no_name(chat):
    chat.say("Mostre a ficha funcional", tool="ficha_funcional")
    assert (chat.say("não sei").calls[0].missing, chat.sent) == (["name"], [])


def test_follow_ups_build_on_each_other_and_outlast_small_talk(chat):
    chat.settle(APRIL)
    for message in ("e de maio?", "ok", "obrigado", "não, 2024"):
        chat.say(message)
    assert chat.sent[2:] == ["/report?month=5&year=2024&forecast=false"]


def test_a_follow_up_with_an_invalid_value_is_asked_again(chat):
    chat.settle(APRIL)
    assert "abaixo do mínimo" in chat.say("e de 2019?").message
    assert chat.say("2021").results[0].arguments == {"month": 4, "year": 2021}


def test_a_follow_up_with_a_name(chat):
    chat.settle("Mostre a ficha funcional de João Pereira")
    chat.settle("e da Maria Silva?")
    assert chat.sent[1:] == ["/service-record?name=Maria%20Silva"]


@pytest.mark.parametrize("message", ["e aí, tudo bem?", "e amanhã?"])
def test_chatter_after_a_call_runs_nothing(chat, message):
    chat.settle("Mostre a ficha funcional de João Pereira")
    chat.say(message)
    assert len(chat.sent) == 1


def test_a_new_command_that_opens_like_a_follow_up(chat):
    chat.settle(APRIL)
    chat.settle("e agora gere o relatório do TCU de 2022")
    assert chat.sent[1:] == ["/tcu-report?year=2022"]


def test_a_whole_command_takes_nothing_from_the_last(chat):
    chat.settle(APRIL)
    assert chat.say("Gere o relatório financeiro de maio").calls[0].missing == ["year"]


@pytest.mark.parametrize("low", [True, False])
def test_a_confirmation_says_when_the_confidence_is_low(chat, low):
    hiring(chat, **HELENA)
    chat.state.calls[0].doubts = [Doubt("low")] * low
    assert ("Posso ter entendido mal" in chat.say(arguments={"salary": 4300}).message) == low


@pytest.mark.parametrize(
    ("text", "corrects"),
    [
        *((text, True) for text in ("no, 200", "Actually 200", "200 instead", "change the amount to 200")),
        *((text, True) for text in ("não, 200", "era 200", "200, não 100", "mude o valor para 200", "na verdade 200")),
        *((text, True) for text in ("아니, 200", "100 말고 200", "200으로 바꿔줘")),
        *((text, False) for text in ("and in Busan?", "e no Rio?", "no Rio também", "부산은?", "now May", "e 200")),
    ],
)
def test_a_correction_is_told_from_a_follow_up(text, corrects):
    assert takes_back(text) == corrects


def test_a_write_is_not_undone_and_a_change_to_it_is_another_write(chat):
    chat.say(confirm=hiring(chat, **HELENA).pending)
    assert "não posso desfazer" in chat.say("cancela").message
    again = chat.say("não, R$ 5.000,00")
    assert (again.status, len(chat.sent)) == ("needs_confirmation", 1)
    assert "não será desfeita" in again.message


@pytest.mark.parametrize(
    ("tool", "command", "asked", "answer", "follow_up", "correction", "done"),
    [
        ("sales", "Show the sales report for April", "One thing", "2023", "what about May?", "no, 2024", "Done"),
        ("sales_ko", "4월 매출 보고서 보여줘", "정보가 더", "2023년이요", "5월은?", "아니, 2024년", "완료"),
    ],
)
def test_other_languages(talk, stand_in, tool, command, asked, answer, follow_up, correction, done):
    words = {
        "sales": ("Shows the sales report of a month", "For which month?", "For which year?"),
        "sales_ko": ("월별 매출 보고서를 보여줍니다", "몇 월인가요?", "몇 년도인가요?"),
    }[tool]
    requirements = {
        kind: {"question": question, "type": kind, "required": True}
        for kind, question in zip(("month", "year"), words[1:], strict=True)
    }
    entry = {"name": tool, "description": words[0], "request": "GET /s", "requirements": requirements}
    chat = talk(stand_in((200, {})), [entry])
    assert asked in chat.say(command, tool=tool).message
    chat.settle(answer)
    chat.say(follow_up)
    assert done in chat.say(correction).message
    assert chat.sent == ["/s?month=4&year=2023", "/s?month=5&year=2023", "/s?month=5&year=2024"]


def test_a_dry_run_sends_nothing_even_after_a_yes(chat):
    chat.say("Cadastre um funcionário", tool="cadastrar_funcionario", dry_run=True)
    chat.say(arguments=HELENA, dry_run=True)
    reply = chat.agree()
    assert (reply.status, reply.results, reply.pending) == ("ready", [], None)
    assert reply.trace["plan"][0]["arguments"] == HELENA
    assert chat.say("sim").status == "no_tool"
    assert chat.sent == []


def test_a_page_can_edit_the_call_that_just_ran(chat):
    chat.settle(APRIL)
    with pytest.raises(CommandError, match="from 0 to 0"):
        chat.say(arguments={"month": 7}, call=1)
    assert chat.say(arguments={"month": 7}).results[0].arguments == {"month": 7, "year": 2023}

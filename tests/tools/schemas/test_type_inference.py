from typing import Any

import pytest

from despachante.tools.schemas.schema import tool_from_schema

FIELDS = [
    ("month", "integer", "Para qual mês?", "month"),
    ("m", "string", "Mês de referência", "month"),
    ("birth_month", "integer", "", "month"),
    ("m", "integer", "The number of the month", "month"),
    ("m", "integer", "조회할 월", "month"),
    ("month", "integer", "Previsão para quantos meses?", "integer"),
    ("day_of_month", "integer", "", "integer"),
    ("a", "integer", "De que ano?", "year"),
    ("y", "integer", "The fiscal year for which you want data", "year"),
    ("y", "integer", "출생 연도", "year"),
    ("idade", "integer", "Idade em anos", "integer"),
    ("year", "integer", "The number of years", "integer"),
    ("v", "number", "Qual o valor do frete?", "money"),
    ("unit_price", "number", "", "money"),
    ("v", "integer", "결제 금액", "money"),
    ("amount", "number", "The amount of water", "number"),
    ("price", "integer", "Price in cents", "integer"),
    ("valor", "number", "Valor do desconto, em porcentagem", "number"),
    ("doc", "string", "Qual o número do CPF?", "cpf"),
    ("cpfTitular", "string", "", "cpf"),
    ("doc", "string", "CNPJ do fornecedor", "cnpj"),
    ("doc", "string", "CPF ou CNPJ", "text"),
    ("cpf_cnpj", "string", "", "text"),
    ("cpf", "string", "CPF/CNPJ do cliente", "text"),
    ("cep", "string", "", "cep"),
    ("estado", "string", "Qual o estado (UF)?", "uf"),
    ("estado", "string", "Qual o estado civil?", "text"),
    ("to", "string", "The recipient's email address", "email"),
    ("para", "string", "Qual o e-mail do destinatário?", "email"),
    ("to", "string", "받는 사람의 이메일 주소", "email"),
    ("assunto", "string", "Qual o assunto do e-mail?", "text"),
    ("email", "string", "The body of the email", "text"),
    ("email_subject", "string", "", "text"),
    ("s", "string", "이메일 제목", "text"),
    ("login", "string", "Username or email", "text"),
    ("to", "string", "The email addresses, separated by commas", "text"),
    ("t", "string", "Número de telefone", "phone"),
    ("phone_model", "string", "", "text"),
    ("d", "string", "Emitidas em qual data?", "date"),
    ("d", "string", "Para qual dia?", "date"),
    ("d", "string", "Qual o dia da semana?", "text"),
    ("data_emissao", "string", "", "date"),
    ("data", "string", "The data to analyze", "text"),
    ("data_source", "string", "", "text"),
    ("d", "string", "Início, no formato DD/MM/AAAA", "date"),
    ("start_date", "string", "Date format: YYYY-MM-DD", "date"),
    ("fmt", "string", "The date format, such as YYYY-MM-DD", "text"),
    ("date_range", "string", "The range, YYYY-MM-DD to YYYY-MM-DD", "text"),
    ("d", "string", "예약 날짜를 입력하세요", "date"),
    ("at", "string", "When it starts (HH:MM)", "time"),
    ("h", "string", "Em qual horário?", "time"),
    ("time", "string", "The time taken to finish", "text"),
    ("time", "string", "Qual o time de futebol?", "text"),
    ("time_zone", "string", "", "text"),
    ("at", "string", "Start, as YYYY-MM-DD HH:MM", "datetime"),
    ("at", "string", "Qual a data e hora da reunião?", "datetime"),
    ("start_time", "string", "The start time, like 2024-01-01T10:00:00", "datetime"),
    ("send_email", "boolean", "Enviar e-mail?", "boolean"),
]


def inferred(name: str, field: dict[str, Any]) -> str:
    return tool_from_schema("t", "", {"properties": {name: field}}).requirements[0].type


@pytest.mark.parametrize(("name", "kind", "question", "expected"), FIELDS)
def test_type_follows_the_noun_asked_for(name: str, kind: str, question: str, expected: str) -> None:
    assert inferred(name, {"type": kind, "description": question}) == expected


@pytest.mark.parametrize(
    ("name", "field", "expected"),
    [
        ("x", {"type": "string", "format": "date-time"}, "datetime"),
        ("x", {"enum": ["SP", "RJ"], "description": "Qual o estado?"}, "uf"),
        ("state", {"enum": ["PA", "MA"], "description": "The state"}, "enum"),
        ("month", {"enum": ["janeiro", "fevereiro"]}, "month"),
        ("month", {"enum": ["current", "previous"]}, "enum"),
        ("month", {"type": "integer", "maximum": 60}, "integer"),
        ("year", {"type": "integer", "maximum": 9}, "integer"),
        ("emails", {"type": "array", "items": {"type": "string"}}, "email"),
        ("meses", {"type": "array", "items": {"type": "integer"}, "description": "Quais meses?"}, "month"),
    ],
)
def test_type_follows_the_schema(name: str, field: dict[str, Any], expected: str) -> None:
    assert inferred(name, field) == expected

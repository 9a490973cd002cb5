"""Amounts that a word beside them changes."""

from datetime import datetime

import pytest

from despachante.values import Context, find

AMOUNTS = [
    ("pt", "number", "o quádruplo de 40", "160"),
    ("pt", "number", "pague 40 reais em dobro", "80 money"),
    ("pt", "number", "80 pela metade", "40"),
    ("pt", "number", "a metade dos 300 reais", "150 money"),
    ("pt", "number", "um quinto de R$ 200", "40 money"),
    ("pt", "number", "o dobro da metade de 40", "40"),
    ("pt", "number", "metade do triplo de 2 horas", "3 hour"),
    ("pt", "number", "um terço de 100 reais", "33.33 money?"),
    ("pt", "money", "um terço de 100", "33.33?"),
    ("pt", "number", "dois quartos de 200 reais", "100 money?"),
    ("pt", "money", "quarto triplo de 300 reais", "300 money"),
    ("pt", "number", "meia de 40 reais", "0.5; 40 money"),
    ("pt", "integer", "primeira metade de 2023", "1; 2023"),
    ("pt", "number", "3 vezes 40", "3; 120*; 40"),
    ("pt", "number", "em 3 vezes de 40", "3; 40"),
    ("pt", "number", "desconto de 10% de 200", "10 percent; 20*; 200"),
    ("pt", "number", "200 mais 10%", "200; 220*; 10 percent"),
    ("pt", "number", "200 reais menos 10%", "200 money; 180 money*; 10 percent"),
    ("pt", "money", "R$ 200 com 10% de desconto", "200 money; 180 money*"),
    ("pt", "money", "pedido 200 com 10% de desconto", "200"),
    ("pt", "money", "10 reais mais 5 dólares", "10 money; 5 money"),
    ("pt", "number", "2 mais 3 vezes 4", "2; 20?*; 3; 4"),
    ("pt", "number", "5 dividido por 0", "5; 0"),
    ("en", "number", "twice $40", "80 money"),
    ("en", "number", "40 doubled", "80"),
    ("en", "number", "a third of 90", "30"),
    ("en", "number", "15% off $80", "15 percent; 68 money*; 80 money"),
    ("ko", "number", "4만 원의 세 배를", "120000 money"),
    ("ko", "number", "40의 절반", "20"),
    ("ko", "number", "90의 3분의 1", "30"),
    ("ko", "number", "200에 10% 더한", "200; 220*; 10 percent"),
    # signs
    ("pt", "number", "19 neg", "-19"),
    ("pt", "number", "5 graus abaixo de zero", "-5"),
    ("pt", "number", "19 reais e 50 centavos negativos", "-19.5 money"),
    ("pt", "number", "3 testes negativos", "3"),
    ("en", "number", "19 negative", "-19"),
    ("en", "number", "3 negative reviews", "3"),
    ("ko", "number", "19 마이너스", "-19"),
    # counts that are no money
    ("pt", "money", "2 salários mínimos", "2?"),
    ("pt", "money", "meio salário", "0.5?"),
    ("pt", "money", "500 usdt", "500?"),
    ("pt", "money", "2 milhões de pontos", "2000000?"),
    ("pt", "money", "50 pra Ana, 30 Marina, 3000 mensais e 120 mercado", "50; 30; 3000; 120"),
    ("pt", "number", "3 cestas básicas", "3"),
    ("en", "money", "2 bitcoins, or 50 to Ann", "2?; 50"),
    ("ko", "money", "비트코인 2개", "2?"),
    ("ko", "money", "5만 보내줘", "50000"),
    ("ko", "money", "1,680원일 때", "1680 money"),
    # cents
    ("pt", "money", "18 reais 75", "18.75 money"),
    ("pt", "money", "noventa reais vinte ao porteiro", "90.2 money"),
    ("pt", "money", "3 reais e 50 para a Ana", "3.5 money?"),
    ("pt", "number", "50 reais 10 de março", "50 money; 10"),
    ("pt", "number", "50 reais 12 vezes", "50 money; 12"),
    ("en", "money", "18 dollars 05", "18.05 money"),
    ("ko", "money", "18달러 75", "18.75 money"),
    ("ko", "money", "5000원 20", "5000 money; 20"),
    # digit by digit
    ("pt", "integer", "senha quatro sete meia nove", "4769"),
    ("pt", "integer", "ramal 8 1 5", "8; 815*; 1; 5"),
    ("pt", "number", "dois vírgula zero cinco um", "2.051"),
    ("pt", "cpf", "cinco dois nove, nove oito dois, dois quatro sete traço dois cinco", "52998224725"),
    ("pt", "cep", "cep 3 0 1 4 0 0 6 1, 25", "30140061"),
    ("pt", "cep", "1, 2, 3, 4, 5, 6, 7, 8", ""),
    ("pt", "phone", "onze nove oito sete meia cinco quatro três dois um", "11987654321"),
    ("en", "integer", "four oh double seven", "4077"),
    ("ko", "phone", "공일공 일이삼사 오육칠팔로 전화", "01012345678"),
    ("ko", "integer", "이사 일정", ""),
]


@pytest.mark.parametrize(("language", "kind", "text", "expected"), AMOUNTS)
def test_reads(read_values, language, kind, text, expected):
    assert read_values(language, kind, text) == expected


@pytest.mark.parametrize("said", ["o dobro de US$ 40", "40 dólares em dobro", "40 dólares negativos"])
@pytest.mark.parametrize("kind", ["number", "money"])
def test_the_match_spans_the_words_that_changed_it_and_keeps_the_currency(kind, said):
    [match] = find(kind, f"lance {said} na conta", Context("pt", datetime.fromisoformat("2026-03-18T10:00-03:00")))
    assert (match.text, match.currency) == (said, "USD")

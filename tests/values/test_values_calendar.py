"""Offsets, midnights, centuries and slips, said on Wednesday 18 March 2026 at 10:00."""

import pytest

DATES = [
    ("pt", "year", "o ano anterior a 2023", "2022"),
    ("pt", "year", "dois meses depois de dezembro de 2023", "2024"),
    ("pt", "year", "3 dias antes de 01/01/2024", "2023"),
    ("pt", "year", "o ano anterior", "2025"),
    ("pt", "month", "dois meses depois de março", "5"),
    ("pt", "month", "o mês anterior a janeiro de 2024", "12"),
    ("pt", "date", "março do ano anterior a 2023", "2022-03-01..2022-03-31"),
    ("pt", "date", "último dia do mês anterior a abril", "2026-03-31"),
    ("pt", "date", "trimestre seguinte ao 2º trimestre", "2026-07-01..2026-09-30"),
    ("pt", "date", "3 dias antes do fim do mês", "2026-03-28"),
    ("pt", "date", "dois dias depois de amanhã", "2026-03-21"),
    ("pt", "date", "véspera de 10/05", "2026-05-09"),
    ("pt", "date", "antevéspera da páscoa", "2026-04-03"),
    ("pt", "date", "mês anterior à contratação", "2026-02-01..2026-02-28?"),
    ("en", "year", "the year before 2023", "2022"),
    ("en", "year", "the year before last", "2024"),
    ("en", "month", "two months after March", "5"),
    ("en", "date", "the eve of May 10", "2026-05-09"),
    ("ko", "year", "2023년의 전년도", "2022"),
    ("ko", "month", "3월의 두 달 후", "5"),
    ("ko", "date", "5월 10일 다음날", "2026-05-11"),
    ("ko", "date", "다음날", "2026-03-19"),
    ("pt", "time", "uma hora antes das 16h", "15:00:00"),
    ("pt", "time", "1h30 antes das 4 da tarde", "14:30:00"),
    ("pt", "time", "meia hora após o meio-dia", "12:30:00"),
    ("pt", "time", "uma hora antes da reunião das 16h", "15:00:00?"),
    ("pt", "time", "reunião de 1 hora depois das 14h", "15:00:00?"),
    ("pt", "time", "antes das 17h", "17:00:00"),
    ("en", "time", "half an hour after 6:15 pm", "18:45:00"),
    ("ko", "time", "오후 4시보다 한 시간 전에", "15:00:00"),
    # counted from the end
    ("pt", "date", "penúltimo dia de abril", "2026-04-29"),
    ("pt", "date", "antepenúltimo dia do ano", "2026-12-29"),
    ("pt", "date", "penúltima sexta de maio", "2026-05-22"),
    ("pt", "date", "penúltimo dia de aula", "2026-03-30?"),
    ("en", "date", "second to last day of the month", "2026-03-30"),
    ("en", "date", "the next-to-last Friday of May", "2026-05-22"),
    ("ko", "date", "4월 끝에서 두 번째 날", "2026-04-29"),
    # abbreviations and slips
    ("pt", "date", "sex depois do almoço", "2026-03-20"),
    ("pt", "date", "próxima ter", "2026-03-24"),
    ("pt", "date", "ter, 24/03", "2026-03-24"),
    ("pt", "date", "vai ter as 3 salas, sex: F, 30 seg", ""),
    ("en", "date", "sat at 3pm", "2026-03-21"),
    ("en", "date", "I sat in the sun", "2026-03-21?; 2026-03-22?"),
    ("ko", "date", "다음 주 금", "2026-03-27"),
    ("pt", "month", "vendas de dezembo de 2025", "12?"),
    ("pt", "date", "10 de abirl", "2026-04-10?"),
    ("pt", "date", "abrir junto com a marca", ""),
    ("en", "date", "Febuary 10", "2026-02-10?"),
    # a birth is in the past, whatever else the command says
    ("pt", "date", "nascida em 02/07/41", "1941-07-02"),
    ("en", "date", "born on 07/02/41", "1941-07-02"),
    ("ko", "date", "41년 7월 2일생", "1941-07-02"),
]
MOMENTS = [
    ("pt", "hoje à meia-noite", "03-19T00:00"),
    ("pt", "meia-noite e meia de hoje", "03-19T00:30"),
    ("pt", "hoje à noite às 2 da manhã", "03-19T02:00"),
    ("pt", "hoje, dez para a meia-noite", "03-18T23:50"),
    ("pt", "uma hora antes da meia-noite de hoje", "03-18T23:00"),
    ("pt", "sexta à meia-noite", "03-21T00:00?"),
    ("pt", "amanhã às 00:00", "03-19T00:00"),
    ("pt", "dia 20 das 22h às 2h", "03-20T22:00; 03-21T02:00"),
    ("pt", "dia 20 das 22h às 2h do dia 21", "03-20T22:00; 03-21T02:00"),
    ("pt", "amanhã entre 19h e meia-noite", "03-19T19:00; 03-20T00:00"),
    ("pt", "31/03, das 11 da noite às 4", "03-31T23:00; 04-01T04:00"),
    ("pt", "das 22h às 2h de sexta", "03-20T22:00?; 03-21T02:00?"),
    ("pt", "amanhã da meia-noite às 6h", "03-19T00:00?; 03-19T06:00"),
    ("pt", "amanhã das 2 da manhã às 11 da noite", "03-19T02:00; 03-19T23:00"),
    ("pt", "amanhã às 15h ou às 09h", "03-19T15:00; 03-19T09:00"),
    ("en", "midnight tonight", "03-19T00:00"),
    ("en", "9 tomorrow morning", "03-19T09:00"),
    ("en", "Friday from 10pm to 2am", "03-20T22:00; 03-21T02:00"),
    ("ko", "오늘 자정", "03-19T00:00"),
    ("ko", "내일 밤 10시부터 새벽 2시까지", "03-19T22:00; 03-20T02:00"),
]


@pytest.mark.parametrize(("language", "kind", "text", "expected"), DATES)
def test_reads(read_values, language, kind, text, expected):
    assert read_values(language, kind, text) == expected


@pytest.mark.parametrize(("language", "text", "expected"), MOMENTS)
def test_a_night_runs_into_the_next_day(read_values, language, text, expected):
    assert read_values(language, "datetime", text).replace("2026-", "").replace(":00-03:00", "") == expected


@pytest.mark.parametrize(
    ("year", "past", "nearest", "future"),
    [
        ("24", "2024", "2024", "2024"),
        ("28", "1928?", "2028", "2028"),
        ("41", "1941", "2041?", "2041"),
        ("55", "1955", "1955", "2055"),
        ("98", "1998", "1998", "1998?"),
    ],
)
def test_a_year_in_two_digits_falls_on_the_preferred_side(read_values, year, past, nearest, future):
    found = [read_values("pt", "year", f"02/07/{year}", prefer) for prefer in ("past", "nearest", "future")]
    assert found == [past, nearest, future]

"""Korean utterances, said on Wednesday 18 March 2026 at 10:00."""

import unicodedata

import pytest

UTTERANCES = [
    ("number", "1억 5천만", "150000000"),
    ("number", "삼만 오천 원", "35000 money"),
    ("number", "사과 세 개", "3"),
    ("number", "스물다섯 살", "25"),
    ("number", "5만이 넘는", "50000"),
    ("number", "100만 이상", "1000000"),
    ("number", "125의 제곱근을 구해줘", "125"),
    ("number", "두 시간 반", "2.5 hour"),
    ("number", "사분의 삼", "0.75"),
    ("number", "영점영오", "0.05"),
    ("number", "이틀 동안", "2 day"),
    ("number", "영하 5도", "-5"),
    ("number", "이번 사원 조회 일정을 천천히 열어줘", ""),
    ("number", "이 일을 해줘", ""),
    ("money", "오만원을 보내줘", "50000 money"),
    ("date", "2026년 3월 20일에", "2026-03-20"),
    ("date", "삼월 이십일", "2026-03-20"),
    ("date", "다음 주 금요일까지", "2026-03-27"),
    ("date", "내일모레", "2026-03-20"),
    ("date", "이틀 뒤", "2026-03-20"),
    ("date", "이번 달 말", "2026-03-31"),
    ("date", "3월 20일(금)", "2026-03-20"),
    ("date", "작년 1분기", "2025-01-01..2025-03-31"),
    ("date", "3월 3일부터 7일까지", "2026-03-03; 2026-03-07"),
    ("date", "tomorrow", "2026-03-19"),
    ("time", "오후 3시 반에", "15:30:00"),
    ("time", "오전 열 시 삼십 분", "10:30:00"),
    ("time", "오후 2시부터 4시까지", "14:00:00; 16:00:00"),
    ("time", "세 시", "15:00:00?"),
    ("time", "3시간", ""),
    ("datetime", "내일 오후 3시에", "2026-03-19T15:00:00-03:00"),
    ("month", "지난달 매출", "2"),
    ("year", "작년 매출", "2025"),
]


@pytest.mark.parametrize(("kind", "text", "expected"), UTTERANCES)
def test_reads(read_values, kind, text, expected):
    assert read_values("ko", kind, text) == expected
    assert read_values("ko", kind, unicodedata.normalize("NFD", text)) == expected

"""English utterances, said on Wednesday 18 March 2026 at 10:00."""

import unicodedata

import pytest

UTTERANCES = [
    ("number", "four hundred and twenty three thousand", "423000"),
    ("number", "two and a half million", "2500000"),
    ("number", "half a dozen eggs", "6"),
    ("number", "a hundred and one", "101"),
    ("number", "half a million", "500000"),
    ("number", "half an hour", "0.5 hour"),
    ("number", "2 hours 30 minutes", "2.5 hour"),
    ("number", "the twenty-first", "21"),
    ("number", "1,234.5", "1234.5"),
    ("number", "the point (1,2)", "1; 2"),
    ("number", "tickets 5,10 and 15", "5; 10; 15"),
    ("number", "tickets 5, 10,15", "5; 10; 15"),
    ("number", "between 1,500 and 200", "1500; 200"),
    ("number", "between 2,5 and 3,5", "2.5?; 3.5?"),
    ("number", "a 5M budget", "5000000"),
    ("number", "a 5m pole", "5 m"),
    ("number", "from -2.5 to 1e-3", "-2.5; 0.001"),
    ("number", "10 minus 5", "10; 5*; 5"),
    ("money", "$12 and 30 cents", "12.3 money"),
    ("money", "$4m", "4000000 money"),
    ("date", "04/03/2026", "2026-04-03"),
    ("date", "25/12/2026", "2026-12-25"),
    ("date", "March 5th", "2026-03-05"),
    ("date", "the 5th of next month", "2026-04-05"),
    ("date", "next Friday", "2026-03-27?"),
    ("date", "this coming Friday", "2026-03-20"),
    ("date", "the day after tomorrow", "2026-03-20"),
    ("date", "the day before yesterday", "2026-03-16"),
    ("date", "the day after Easter", "2026-04-06"),
    ("date", "3 nights from March 5", "2026-03-08; 2026-03-05"),
    ("date", "3 days ago", "2026-03-15"),
    ("date", "two days after tomorrow", "2026-03-21"),
    ("date", "end of next month", "2026-04-30"),
    ("date", "Q1 2025", "2025-01-01..2025-03-31"),
    ("date", "May 3 to 7, 2027", "2027-05-03; 2027-05-07"),
    ("date", "March 10, 2 adults", "2026-03-10"),
    ("date", "Thanksgiving 2026", "2026-11-26"),
    ("date", "May I see it?", ""),
    ("time", "half past nine", "09:30:00"),
    ("time", "quarter to five pm", "16:45:00"),
    ("time", "at 7 tonight", "19:00:00"),
    ("time", "from 11 to 2pm", "11:00:00; 14:00:00"),
    ("time", "12am", "00:00:00"),
    ("time", "3 pm EST", "15:00:00?"),
    ("datetime", "tomorrow at 3pm", "2026-03-19T15:00:00-03:00"),
    ("datetime", "in 30 minutes", "2026-03-18T10:30:00-03:00"),
]


@pytest.mark.parametrize(("kind", "text", "expected"), UTTERANCES)
def test_reads(read_values, kind, text, expected):
    assert read_values("en", kind, text) == expected
    assert read_values("en", kind, unicodedata.normalize("NFD", text)) == expected

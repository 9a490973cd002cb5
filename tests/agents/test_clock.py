"""A machine in UTC doesn't know what day it is for its users."""

import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from despachante.agents.clock import clock
from despachante.agents.command import Command
from tests.sketches import ask, tool

DAY = tool("caixa", "Mostra o caixa de um dia", dia=ask("Qual o dia?", format="date"))


@pytest.fixture
def machine_in(monkeypatch):
    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("hour", "said", "doubts"),
    [(1, "hoje", ["clock"]), (1, "amanhã", ["clock"]), (15, "hoje", []), (1, "05/03/2026", [])],
)
def test_a_date_that_depends_on_the_zone_is_a_doubt(interpreter, machine_in, hour, said, doubts):
    machine_in("UTC")
    _, zones = clock(None, None, "pt-BR")
    command = Command.of(f"mostre o caixa de {said}", "pt", datetime(2026, 3, 18, hour, tzinfo=UTC), zones)
    [call] = interpreter.resolve(command, DAY, {}).calls
    assert [doubt.reason for doubt in call.doubts] == doubts


def test_the_zones_are_those_of_the_locale(machine_in):
    machine_in("UTC")
    assert clock(None, None, "ko")[1] == (ZoneInfo("Asia/Seoul"),)


def test_a_setting_a_request_or_a_local_machine_leaves_no_doubt(machine_in):
    machine_in("UTC")
    now, zones = clock(None, ZoneInfo("America/Manaus"), "pt-BR")
    assert (now.strftime("%z"), zones) == ("-0400", ())
    assert (
        clock(datetime(2026, 3, 18, 22), ZoneInfo("America/Manaus"), "pt-BR")[0].isoformat().endswith("22:00:00-04:00")
    )
    machine_in("America/Sao_Paulo")
    assert clock(None, None, "pt-BR")[1] == ()

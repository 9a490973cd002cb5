"""A real service that is busy, overloaded or silent, or that stops taking the user's credential."""

import pytest

from despachante.languages import PHRASEBOOKS
from despachante.settings import load_settings
from despachante.store.opening import open_store


def on_confirm(fault):
    return lambda body: fault if "confirm" in body else None


@pytest.mark.parametrize(("status", "reason"), [(503, "não pode atender agora"), (409, "ainda está ocupado")])
@pytest.mark.parametrize(("seats", "again"), [("7", "retry"), ("4", "confirm")])
def test_the_card_stays_and_a_second_try_sends_it_as_it_is_then(card, office, status, reason, seats, again):
    office.relay.fault = on_confirm(status)
    card.fill(seats="9")
    card.press("confirm")
    assert (reason in card.text, card.box("seats"), office.seen) == (True, "9", [])
    office.relay.fault = on_confirm(None)
    card.fill(seats=seats)
    card.press(again)
    assert [one["seats"] for one in office.sent()] == [int(seats)]


@pytest.mark.parametrize("edits", [{}, {"seats": "9"}])
def test_a_confirmation_whose_answer_was_lost_is_sent_again_and_runs_once(card, office, edits):
    office.relay.fault = on_confirm("lose")
    card.fill(**edits)
    card.press("confirm")
    assert (len(office.seen), card.chat.conversation) == (1, None)
    office.relay.fault = on_confirm(None)
    card.press("resend")
    assert (card.status, [one["seats"] for one in office.sent()]) == ("done", [int(edits.get("seats", 4))])
    assert (PHRASEBOOKS["pt"].repeated in card.text, card.buttons("resend")) == (True, [])


def test_a_service_that_hangs_leaves_the_page_usable_and_giving_up_confirms_nothing(card, office, monkeypatch):
    monkeypatch.setattr("despachante.frontend.state.sending.SLOW_SECONDS", 0)
    office.relay.fault = lambda body: "hang" if "arguments" in body else None
    card.fill(seats="9")
    card.press("confirm", wait=False)
    sending = card.chat.sending
    assert ("está demorando" in card.text, card.buttons("confirm")[0].disabled) == (True, True)
    for view, shown in (("catalog", "3 de 3"), ("chat", "está demorando")):
        card.app.radio(key="view").set_value(view)
        card.run(wait=False)
        assert shown in card.text
    card.press("stop_waiting")
    office.relay.release()
    sending.future.exception(60)
    assert (office.seen, card.box("seats")) == ([], "9")
    card.press("retry")
    assert [one["seats"] for one in office.sent()] == [9]


def test_a_service_that_hangs_from_the_start_is_told_of(visit, stand_in, monkeypatch):
    monkeypatch.setattr("despachante.frontend.state.visit.FIRST_WAIT", 0.05)
    assert "está demorando" in visit(stand_in("silence").url).text


def test_a_correction_that_fails_halfway_leaves_nothing_for_a_yes(card, office):
    office.relay.fault = lambda body: 503 if "arguments" in body else None
    card.object_with("wrong-value")
    assert ("não pode atender agora" in card.text, card.buttons("confirm"), card.chat.conversation) == (True, [], None)


@pytest.fixture(scope="module")
def keyed_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("keyed")


@pytest.fixture
def keyed(open_office, keyed_folder):
    return open_office((201, {"reserva": 7}), data_dir=keyed_folder)


@pytest.fixture
def keys(keyed, keyed_folder):
    with open_store(load_settings(data_dir=keyed_folder)) as store:
        yield store.keys


def test_the_same_user_finds_the_card_after_signing_in_again_and_another_finds_nothing(visit, keyed, keys, book):
    (first, secret), (second, other) = keys.create("ana", [], {}), keys.create("bia", [], {})
    page = visit(keyed.service)
    assert (len(page.app.chat_input), "não vale" in page.text) == (0, False)
    for wrong in ("wrong", "chave-inválida"):
        page.sign_in(wrong)
        assert "não vale" in page.text
    page.sign_in(f" {secret} ")
    book(page).fill(seats="9")
    keys.revoke(first.id)
    page.press("confirm")
    assert ("expirou" in page.text, "Reserv" in page.text, keyed.seen) == (True, False, [])

    page.sign_in(other)
    assert (page.chat.turns, "Reserv" in page.text, page.app.get("download_button")) == ([], False, [])
    keys.revoke(second.id)
    page = visit(keyed.service)
    page.sign_in(keys.create("ana", [], {})[1])
    assert page.box("seats") == "9"
    page.press("retry")
    assert [one["seats"] for one in keyed.sent()] == [9]


def test_a_reload_stays_signed_in_and_signing_out_forgets_the_chat(visit, keyed, keys, book):
    _, secret = keys.create("ana", [], {})
    page = visit(keyed.service)
    page.sign_in(secret)
    book(page)
    reloaded = visit(keyed.service)
    assert reloaded.box("day") == "04/03/2031"
    reloaded.press("leave")
    page.press("confirm")
    assert (len(page.app.chat_input), len(reloaded.app.chat_input), keyed.seen) == (0, 0, [])
    page.sign_in(secret)
    assert page.chat.turns == []


def test_a_yes_in_a_tab_that_shows_one_user_never_reaches_the_card_of_the_next(visit, keyed, keys, book):
    behind = visit(keyed.service)
    behind.sign_in(keys.create("ana", [], {})[1])
    other = visit(keyed.service)
    other.press("leave")
    other.sign_in(keys.create("bia", [], {})[1])
    book(other)
    behind.type("sim")
    assert (keyed.seen, behind.status) == ([], "needs_confirmation")


def test_the_corrections_close_with_the_role(visit, stand_in, monkeypatch, data_dir):
    monkeypatch.setattr("despachante.frontend.state.visit.FRESH_SECONDS", 0)
    granted, withdrawn = ((200, {"tools": [], "caller": {"name": "ana", "roles": own}}) for own in (["integrator"], []))
    page = visit(stand_in(granted, granted, withdrawn).url)
    page.choose("radio", "view", "corrections")
    assert page.app.header[0].value == "Correções"
    page.run()
    assert page.app.header[0].value == "O que você precisa?"

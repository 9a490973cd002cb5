"""The chat page: the history, the last turn's controls, and the box to type in."""

from concurrent.futures import wait
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from despachante.frontend.state.sending import Sending
from despachante.frontend.state.turns import Message, Turn, threads
from despachante.frontend.views.cards import Card, draw_values, told
from despachante.frontend.views.feedback import draw_feedback, keep_correction
from despachante.frontend.views.results import draw_results
from despachante.frontend.views.screen import Screen, draw_trouble
from despachante.frontend.views.why import explain
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.masking import said

SCRIPT = (Path(__file__).parents[1] / "page.js").read_text("utf-8")
RECENT = 20  # turns that are drawn unasked; each is drawn again at every click
QUICK_SECONDS = 0.7  # an answer that comes within this is drawn at once


def draw_conversation(screen: Screen, *, overtaken: bool) -> None:
    """`overtaken`: the chat has changed since this tab showed it."""
    chat, language = screen.chat, screen.language
    _take_typed(screen, overtaken=overtaken)
    if (sending := chat.sending) and not sending.slow and wait([sending.future], QUICK_SECONDS).done:
        st.rerun()
    if chat.turns:
        _draw_history(screen)
    elif not (chat.sending or chat.held):
        st.header(language("welcome"), anchor=False)
        st.caption(language("welcome_hint"))
        screen.examples(screen.catalog.examples, "welcome")
    with st.container(key="under-way"):
        if sending := chat.sending:
            _draw_sending(screen, sending)
        elif chat.held:
            _draw_held(screen)
    _draw_input(screen)


def _take_typed(screen: Screen, *, overtaken: bool) -> None:
    if not (typed := st.session_state.pop("typed", "")).strip():
        return
    if overtaken or screen.chat.sending:  # a "yes" would be to a card that this tab has not shown
        st.session_state.command = typed
        st.toast(screen.language("overtaken"))
    else:
        screen.post(Message.of(typed))


def _draw_input(screen: Screen) -> None:
    chat, language = screen.chat, screen.language
    hint = language("type_answer" if chat.last and chat.last.waiting else "type")
    hint += f" ({language('dry_run').lower()})" if screen.dry_run else ""
    with st.bottom:  # placed by itself, the box would keep the page scrolled to its end
        st.chat_input(
            hint,
            key="command",
            disabled=chat.sending is not None,
            submit_mode="disable",
            on_submit=lambda: st.session_state.update(typed=st.session_state.command),
        )
    # page.js scrolls and gives the focus back when this changes.
    step = f"{chat.key} {len(chat.turns)} {chat.sending is None} {chat.held is None}"
    mark = Markup('<span id="despachante-step" data-step="{}"></span>').format(step)
    st.html(f"{mark}<script>{SCRIPT}</script>", unsafe_allow_javascript=True)


def _draw_history(screen: Screen) -> None:
    turns, language = screen.chat.turns, screen.language
    hidden = len(turns) > RECENT and not st.toggle(language("earlier"), key="earlier")
    steps = [thread[: n + 1] for thread in threads(turns) for n in range(len(thread))]
    words = [said(turns, at) for at in range(len(turns))]
    for at in range(len(steps) - RECENT if hidden else 0, len(steps)):
        turn, key = turns[at], screen.key(at)
        keep_correction(steps[at])
        with st.container(key=f"turn-{key}"):
            _draw_said(screen, turn.message, words[at], turns[at - 1])
            with st.chat_message("assistant"):
                if turn.trouble:
                    draw_trouble(turn.trouble, language)
                if turn.again and turn is turns[-1]:
                    screen.button(language("resend"), f"resend-{key}", turn.again)
                if not turn.reply:
                    continue
                _draw_reply(screen, steps[at], key)
                typed = [words[n] for n in range(at + 1) if turns[n].message.typed]
                draw_feedback(screen, steps[at], turns[:at], key)
                if pieces := explain(steps[at], typed, language):
                    with st.expander(language("why"), key=f"why-{key}", type="compact"):
                        markup.draw(*pieces)


def _draw_said(screen: Screen, message: Message, words: str, before: Turn | None) -> None:
    edits = told(before, message.edits, screen.language) if before else []
    with st.chat_message("user"):
        markup.say("\n".join(filter(None, [*edits, words])))


def _draw_reply(screen: Screen, thread: list[Turn], key: str) -> None:
    turn, language = thread[-1], screen.language
    reply, live = turn.reply, turn is screen.chat.last
    if reply["remarks"] and turn.status in ("done", "failed", "ready"):
        markup.say("\n".join(reply["remarks"]), "warn")  # such as that the results are an earlier turn's
    draw_results(turn, language, key)
    if turn.status in ("needs_input", "no_tool") and turn.message.kind != "note":
        _draw_words(screen, turn, key)
    elif turn.status == "ready":
        markup.say(language("not_sent"), "warn")
    elif turn.waiting:
        markup.say("\n".join([*reply["remarks"], language(_heading(screen, thread))]))
        if doubts := _doubts(turn):
            markup.say("\n".join(doubts), "warn")
    if live and turn.has_card:
        Card(screen, turn, key, correcting=thread[0].message.kind == "redo").draw()
    elif turn.has_card and turn.status not in ("needs_input", "failed"):
        draw_values(turn, language)
    if live and reply["more"]:
        screen.button(language("more"), f"more-{key}", Message(language("more"), body={"more": True}))


def _draw_words(screen: Screen, turn: Turn, key: str) -> None:
    """The reply's own words. What they list becomes buttons, for as long as it can be picked."""
    reply = turn.reply
    if turn is not screen.chat.last:
        markup.say(reply["message"])
        return
    listed = [one["label"] for one in reply["choices"]] + reply["examples"]
    lines = reply["message"].split("\n")
    markup.say("\n".join(line for line in lines if not (_is_item(line) and any(one in line for one in listed))))
    for at, one in enumerate(reply["choices"]):
        text = " · ".join(filter(None, [one["label"], one["detail"]]))
        screen.button(text, f"choice-{key}-{at}", Message(text, "choose", {"choice": at}))
    screen.examples(reply["examples"], key)


def _is_item(line: str) -> bool:
    mark = line.strip().partition(" ")[0]
    return mark == "-" or mark.rstrip(".)").isdecimal()


def _heading(screen: Screen, thread: list[Turn]) -> str:
    turn = thread[-1]
    if turn.dry_run or (screen.dry_run and turn is screen.chat.last):
        return "rehearsal"
    if turn.status == "unsure" and not any(call["doubts"] for call in turn.calls):
        return "check"
    return str(turn.status)


def _doubts(turn: Turn) -> list[str]:
    known = ["low"] if turn.status == "unsure" and not turn.dry_run else []  # by the heading
    known += ["tool"] if len(turn.calls) == 1 else []  # by the buttons
    return list(dict.fromkeys(one["message"] for c in turn.calls for one in c["doubts"] if one["reason"] not in known))


def _draw_sending(screen: Screen, sending: Sending) -> None:
    message, language = sending.turn.message, screen.language
    _draw_said(screen, message, message.said, screen.chat.last)
    with st.chat_message("assistant"):
        markup.say(language("slow" if sending.slow else "working"), "warn" if sending.slow else "quiet working")
        if sending.slow:
            st.button(language("stop_waiting"), key="stop_waiting", on_click=screen.chat.stop_waiting)


def _draw_held(screen: Screen) -> None:
    assert screen.chat.held
    message, trouble = screen.chat.held
    if message.said:  # and not its edits: a second try takes the card as it is by then
        _draw_said(screen, message, message.said, None)
    with st.chat_message("assistant"):
        draw_trouble(trouble, screen.language)
        screen.button(screen.language("retry"), f"retry-{screen.key(len(screen.chat.turns))}", message)

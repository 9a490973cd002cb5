"""The chat page: the history, the last turn's controls, and the box to type in."""

from dataclasses import replace
from datetime import datetime, timedelta, timezone

import streamlit as st

from despachante.frontend.language import Language
from despachante.frontend.state.chat import Chat, Message, Turn, threads
from despachante.frontend.state.client import Client, Trouble
from despachante.frontend.views.cards import Card, draw_values
from despachante.frontend.views.results import draw_result
from despachante.frontend.views.why import explain
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element, label
from despachante.frontend.widgets.masking import said

RECENT = 20  # turns that are drawn unasked; each is drawn again at every click


def draw_conversation(chat: Chat, client: Client, examples: list[str], language: Language, *, dry_run: bool) -> None:
    hint = language("type_answer" if chat.turns and chat.turns[-1].waiting else "type")
    hint += f" ({language('dry_run').lower()})" if dry_run else ""
    typed = st.chat_input(hint, key="command", submit_mode="disable")
    if typed and typed.strip():
        chat.post(Message.of(typed))
    if chat.turns:
        _draw_history(chat, language)
    elif not (chat.outbox or chat.held):
        st.header(language("welcome"), anchor=False)
        st.caption(language("welcome_hint"))
        if picked := draw_examples(examples, "welcome"):
            _send(chat, picked)
    if chat.held:
        _draw_held(chat, *chat.held, language)
    if chat.outbox:
        _draw_said(chat.outbox)
        with st.chat_message("assistant"), st.spinner(language("working")):
            chat.deliver(client, _now(), dry_run=dry_run)
        st.rerun()


def draw_examples(examples: list[str], place: str) -> Message | None:
    picked = [
        example
        for at, example in enumerate(examples)
        if st.button(label(example), key=f"example-{place}-{at}", width="stretch", wrap=True)
    ]
    return Message.of(picked[0]) if picked else None


def draw_trouble(trouble: Trouble, language: Language) -> None:
    detail = "" if trouble.cause == "expired" else trouble.detail
    style = "warn" if trouble.cause in ("loading", "expired") else "bad"
    markup.draw(
        element("p", language(trouble.cause), style), element("p", detail, "quiet") if detail else markup.NOTHING
    )


def _send(chat: Chat, message: Message) -> None:
    if chat.outbox is None:
        chat.post(message)
        st.rerun()


def _draw_history(chat: Chat, language: Language) -> None:
    hidden = len(chat.turns) > RECENT and not st.toggle(language("earlier"), key="earlier")
    steps = [thread[: n + 1] for thread in threads(chat.turns) for n in range(len(thread))]
    for at in range(len(steps) - RECENT if hidden else 0, len(steps)):
        turn, key = chat.turns[at], f"{chat.number}-{at}"
        _draw_said(replace(turn.message, said=said(chat.turns, at)))
        with st.chat_message("assistant"):
            if turn.trouble:
                draw_trouble(turn.trouble, language)
            if turn.again and turn is chat.turns[-1] and st.button(language("resend"), key=f"resend-{key}"):
                _send(chat, turn.again)
            if not turn.reply:
                continue
            answer = _draw_reply(turn, language, key, Card(chat, language, key) if turn is chat.turns[-1] else None)
            typed = [one.message.said for one in chat.turns[: at + 1] if one.message.typed]
            if pieces := explain(steps[at], typed, language):
                with st.expander(language("why"), key=f"why-{key}", type="compact"):
                    markup.draw(*pieces)
        if answer:
            _send(chat, answer)


def _draw_said(message: Message) -> None:
    with st.chat_message("user"):
        markup.say("\n".join([*message.edits, message.said]))


def _draw_reply(turn: Turn, language: Language, key: str, card: Card | None) -> Message | None:
    reply, status = turn.reply, turn.reply["status"]
    if reply["remarks"] and status in ("done", "failed", "ready"):  # such as that these results are an earlier turn's
        markup.say("\n".join(reply["remarks"]), "warn")
    for at, (result, tables) in enumerate(zip(reply["results"], turn.tables, strict=True)):
        if result["status"] == "done" or not turn.waiting:  # else the question or the card gives the reason
            draw_result(result, tables, language, f"{key}-{at}")
    if status in ("needs_input", "no_tool"):
        markup.say(reply["message"])
        return card.ask() if card and turn.waiting else None
    if status == "ready":
        markup.say(language("not_sent"), "warn")
        draw_values(turn, language)
    elif turn.waiting:
        markup.say("\n".join([*reply["remarks"], language(status)]))
        if doubts := _doubts(turn):
            markup.say("\n".join(doubts), "warn")
        if card:
            return card.confirm()
        draw_values(turn, language)
    return None


def _doubts(turn: Turn) -> list[str]:
    told = ["low"] if turn.reply["status"] == "unsure" else []  # by the heading
    told += ["tool"] if len(turn.calls) == 1 else []  # by the buttons
    return list(dict.fromkeys(one["message"] for c in turn.calls for one in c["doubts"] if one["reason"] not in told))


def _draw_held(chat: Chat, message: Message, trouble: Trouble, language: Language) -> None:
    _draw_said(message)
    with st.chat_message("assistant"):
        draw_trouble(trouble, language)
        if st.button(language("retry"), key="retry"):
            _send(chat, message)


def _now() -> datetime:
    """On the user's clock: their "today" may not be the server's."""
    behind = st.context.timezone_offset
    return datetime.now().astimezone(None if behind is None else timezone(-timedelta(minutes=behind)))

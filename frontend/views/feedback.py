"""“That's not it”: the user picks the right tool, mends its values, and the correction is kept as a case."""

import logging

import streamlit as st

from despachante.frontend.settings import corrections_folder
from despachante.frontend.state.catalog import distinct_titles
from despachante.frontend.state.client import Json
from despachante.frontend.state.corrections import Corrections
from despachante.frontend.state.turns import Message, Turn
from despachante.frontend.views.cards import CANCEL
from despachante.frontend.views.cases import correction, refusal
from despachante.frontend.views.screen import Screen
from despachante.frontend.widgets import markup

logger = logging.getLogger(__name__)


def draw_feedback(screen: Screen, thread: list[Turn], earlier: list[Turn], key: str) -> None:
    turn, language = thread[-1], screen.language
    if turn.noted:
        markup.say(language(turn.noted), "good" if turn.noted == "noted" else "bad")
    understood = any(reply["calls"] or reply["trace"]["parts"] for reply in turn.replies)  # not "oi", nor "cancela"
    if "command" not in thread[0].message.body or turn.message.kind == "note" or not understood:
        return
    panel = st.expander(language("not_that"), key=f"not-that-{key}", type="compact", on_change="rerun")
    if panel.open:
        with panel:
            _draw_panel(screen, thread, earlier, key)


def _draw_panel(screen: Screen, thread: list[Turn], earlier: list[Turn], key: str) -> None:
    turn, language, command = thread[-1], screen.language, thread[0].message.body["command"]
    misread = (*thread[0].message.corrects, *thread)
    if any(call["effect"] == "write" for one in thread if one.status == "done" for call in one.calls):
        markup.say(language("not_undone"), "warn")
    same = turn.calls[0] if len(turn.calls) == 1 else None
    if same:
        fixed = [
            one["name"] for one in turn.tool(same["name"])["requirements"] if one["from_caller"] or one["from_record"]
        ]
        values = {name: value for name, value in same["values"].items() if name not in fixed}
        # A follow-up alone is no command, so its case needs what came before it.
        body = {"command": command, "tool": same["name"], "hold": True}
        after = tuple(earlier) if thread[0].command is None else thread[0].message.after
        redo = Message(language("wrong_value"), "redo", body, restore=values, corrects=misread, after=after)
        screen.button(language("wrong_value"), f"wrong-value-{key}", redo)
    nearest = [
        one["name"] for part in (thread[0].reading or turn.reply)["trace"]["parts"] for one in part["candidates"]
    ]
    titles = distinct_titles(screen.catalog.tools)
    names = sorted((name for name in titles if not same or name != same["name"]), key=lambda name: name not in nearest)
    picked = st.selectbox(
        language("wrong_tool"), names, None, titles.__getitem__, f"right-tool-{key}", placeholder=language("choose")
    )
    if picked is not None:
        body = {"command": command, "tool": picked, "hold": True}
        redo = Message(f"{language('not_that')}: {titles[picked]}", "redo", body, corrects=misread)
        screen.button(language("use_tool"), f"use-tool-{key}", redo, primary=True)
    if turn.calls and not turn.noted and st.button(language("no_tool_fits"), key=f"no-tool-{key}"):
        _keep(turn, refusal(thread))
        if turn.waiting and turn is screen.chat.last:
            screen.post(Message(language("cancel"), body=CANCEL))
        st.rerun()


def keep_correction(thread: list[Turn]) -> None:
    """Once the user has seen the corrected card through."""
    turn = thread[-1]
    over = turn.status in ("done", "ready") or (turn.message.kind == "note" and turn.reply)
    if thread[0].message.kind == "redo" and over and not any(one.noted for one in thread):
        _keep(turn, correction(thread))


def _keep(turn: Turn, case: Json | None) -> None:
    turn.noted, turn.correction = "not_noted", case
    try:
        if case:
            Corrections(corrections_folder()).add(case)
            turn.noted = "noted"
    except OSError as error:
        logger.error("A correction was not kept: %s", error)

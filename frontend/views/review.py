"""The corrections that staff have made, for the integrator to accept, discard and download."""

import json
from hashlib import sha256

import streamlit as st
from markupsafe import Markup

from despachante.frontend.language import Language
from despachante.frontend.state.corrections import Corrections, Pile
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import NOTHING, element

SHOWN = 30  # of a pile, the newest first


def draw_review(corrections: Corrections, language: Language) -> None:
    st.header(language("corrections"), anchor=False)
    try:
        _draw_pile(corrections, "new", language)
        accepted = _draw_pile(corrections, "accepted", language)
    except OSError as error:
        markup.draw(element("p", language("no_folder"), "bad"), element("p", str(error), "quiet"))
        return
    st.download_button(
        language("export"),
        "".join(f"{line}\n" for line in accepted).encode(errors="surrogateescape"),
        "corrections.jsonl",
        "application/jsonl",
        key="export",
        on_click="ignore",
        icon=":material/download:",
        disabled=not accepted,
    )


def _draw_pile(corrections: Corrections, pile: Pile, language: Language) -> list[str]:
    lines = list(dict.fromkeys(corrections.lines(pile)))
    st.subheader(language(pile, count=len(lines)), anchor=False)
    for line in reversed(lines[-SHOWN:]):
        text = line.encode(errors="replace")
        key = f"{pile}-{sha256(text).hexdigest()}"  # not its place, which another reviewer may shift
        case = _case(text.decode(), language)
        with st.container(border=True):
            markup.draw(case or element("p", language("not_a_case"), "bad") + element("p", text.decode(), "code"))
            with st.container(horizontal=True):
                is_new = pile == "new" and case is not None
                accept = is_new and st.button(language("accept"), key=f"accept-{key}", type="primary")
                if st.button(language("discard"), key=f"discard-{key}") or accept:
                    corrections.settle(line, pile, accept=accept)
                    st.rerun()
    return lines


def _case(line: str, language: Language) -> Markup | None:
    try:
        case, pieces = json.loads(line), []
        for step in case.get("turns", [case]):
            pieces.append(element("p", f"“{step['command']}”", "title"))
            pieces += [] if step["expect"] else [element("p", language("nothing_fits"))]
            for call in step["expect"]:
                rows = [
                    (name, json.dumps(own[0], ensure_ascii=False)) for name, own in call.get("arguments", {}).items()
                ]
                rows += [(name, language("missing")) for name in call.get("missing", [])]
                pieces += [element("p", call["name"], "code"), markup.table((), rows) if rows else NOTHING]
        if rejected := ", ".join(case.get("rejected", [])):
            pieces.append(element("p", language("rejected", tools=rejected), "quiet"))
    except (ValueError, LookupError, TypeError, AttributeError):  # the file may be edited by hand
        return None
    return NOTHING.join(pieces)

"""The frame of the page: the sidebar, and which view is drawn."""

import re
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from despachante.frontend.cookie import browser_key
from despachante.frontend.language import LANGUAGES, Language
from despachante.frontend.settings import corrections_folder, setting
from despachante.frontend.state.browsers import Desk
from despachante.frontend.state.catalog import Catalog
from despachante.frontend.state.chat import Chat
from despachante.frontend.state.client import Client
from despachante.frontend.state.corrections import Corrections
from despachante.frontend.state.visit import Visit
from despachante.frontend.views.cases import cases
from despachante.frontend.views.catalog import draw_catalog
from despachante.frontend.views.conversation import draw_conversation
from despachante.frontend.views.review import draw_review
from despachante.frontend.views.screen import Screen, draw_trouble
from despachante.frontend.views.sign_in import draw_sign_in, draw_user, provider_token

HERE = Path(__file__).parent
SENDING_SECONDS, CONNECTING_SECONDS, IDLE_SECONDS = 0.5, 2, 20  # between looks at what has changed with no click
_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-forwarded-")


def draw_page() -> None:
    st.set_page_config("Despachante", (HERE / "icon.svg").read_text("utf-8"))  # a named icon would come from the web
    st.html(HERE / "page.css")
    if "visit" not in st.session_state:
        url = setting("SERVICE_URL", "http://127.0.0.1:8000")
        st.session_state.visit = Visit(Client(url, relayed=_is_remote(), operator_key=_operator_key()), browser_key())
    visit: Visit = st.session_state.visit
    overtaken = visit.was_overtaken()
    visit.epoch += overtaken
    visit.connect(provider_token())
    st.sidebar.title("Despachante", anchor=False)
    controls = st.sidebar.container()
    language = _choose_language(visit)
    with st.sidebar:
        draw_user(visit, language)
    with st.container():
        if visit.desk and visit.catalog:
            _draw_work(visit, visit.desk, visit.catalog, language, controls, overtaken=overtaken or visit.has_news)
        elif visit.trouble and visit.trouble.cause == "sign_in":
            draw_sign_in(visit, visit.trouble, language)
        elif visit.trouble:
            st.header("Despachante", anchor=False)
            draw_trouble(visit.trouble, language)
    st.session_state.pop("typed", None)  # it must not wait for whoever signs in next
    visit.mark_drawn()
    pause = IDLE_SECONDS if not visit.busy else SENDING_SECONDS if visit.desk else CONNECTING_SECONDS
    st.session_state.just_drawn = True
    st.fragment(_watch, run_every=pause)(visit)


def _watch(visit: Visit) -> None:
    """Draws the page again when an answer has come, or the catalog, the sign-in or another tab has changed it."""
    if not st.session_state.pop("just_drawn", False):
        visit.connect(provider_token())
        if visit.outline() != visit.drawn:
            st.rerun()


def _draw_work(
    visit: Visit, desk: Desk, catalog: Catalog, language: Language, controls: DeltaGenerator, *, overtaken: bool
) -> None:
    views = ["chat", "catalog", *["corrections"] * catalog.may_review]
    view = controls.radio(language("view"), views, format_func=language, key="view", label_visibility="collapsed")
    st.session_state.dry_run = desk.dry_run
    controls.toggle(
        language("dry_run"),
        key="dry_run",
        help=language("dry_run_help"),
        on_change=lambda: setattr(desk, "dry_run", st.session_state.dry_run),
    )
    if view == "catalog":
        draw_catalog(catalog, language)
    elif view == "corrections":
        draw_review(Corrections(corrections_folder()), language)
    else:
        screen = Screen(desk.chat, visit.client, catalog, language, desk.dry_run, visit.epoch, visit.note_edit)
        draw_conversation(screen, overtaken=overtaken)
        with controls:
            _draw_chat_controls(desk, screen)


def _draw_chat_controls(desk: Desk, screen: Screen) -> None:
    chat, language = screen.chat, screen.language
    if not (chat.turns or chat.sending or chat.held):
        return
    if st.button(language("new_chat"), key="new_chat", icon=":material/add:", width="stretch"):
        chat.stop_waiting()
        desk.chat = Chat()
        st.rerun()
    st.download_button(
        language("cases"),
        partial(cases, list(chat.turns)),
        "cases.jsonl",
        "application/jsonl",
        key="cases",
        help=language("cases_help"),
        on_click="ignore",
        icon=":material/download:",
        disabled=not any(turn.status in ("done", "ready") or turn.noted for turn in chat.turns),
        width="stretch",
    )
    if screen.catalog.examples:
        with st.expander(language("examples")):
            screen.examples(screen.catalog.examples, "side")


def _operator_key() -> str:
    """Never an API key or a JWT: a link must not sign its reader in as somebody else."""
    given = st.query_params.get("operator", "")
    return given if re.fullmatch(r"[0-9a-f]{32}", given) else ""


def _is_remote() -> bool:
    proxied = any(name.lower().startswith(_PROXY_HEADERS) for name in st.context.headers)
    return proxied or st.context.ip_address is not None  # which is None for loopback


def _choose_language(visit: Visit) -> Language:
    names = {one.name: one for one in LANGUAGES.values()}
    usual = LANGUAGES.get(setting("LOCALE", "pt")[:2].lower(), LANGUAGES["pt"])
    if visit.browser.language and "language" not in st.session_state and "language" not in st.query_params:
        st.session_state.language = visit.browser.language  # the way back from the provider drops the address's query
    title = "Idioma · Language · 언어"
    chosen = st.sidebar.selectbox(title, list(names), usual.column, key="language", bind="query-params")
    visit.browser.language = None if chosen == usual.name else chosen
    return names[chosen]

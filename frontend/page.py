"""The frame of the page: settings, sign-in, the sidebar, and which view is drawn."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import streamlit as st

from despachante.frontend.language import LANGUAGES, Language
from despachante.frontend.state.chat import Chat
from despachante.frontend.state.client import Client, Trouble
from despachante.frontend.views.cases import cases
from despachante.frontend.views.catalog import Catalog, draw_catalog
from despachante.frontend.views.conversation import draw_conversation, draw_examples, draw_trouble
from despachante.frontend.widgets import markup
from despachante.settings_file import environment

HERE = Path(__file__).parent
POLL_SECONDS = 2
_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-forwarded-")


@dataclass
class Visit:
    """All that the page keeps for one browser tab. It lives in memory, and ends with the tab."""

    client: Client
    catalog: Catalog | None = None
    chat: Chat = field(default_factory=Chat)

    def connect(self) -> Trouble | None:
        if self.chat.held and self.chat.held[1].cause == "sign_in":  # the key was revoked, or the token expired
            self.catalog, self.chat.held = None, (self.chat.held[0], Trouble("refused"))
        try:
            self.catalog = self.catalog or Catalog(self.client.tools())
        except Trouble as trouble:
            return trouble
        return None


def draw_page() -> None:
    st.set_page_config("Despachante", (HERE / "icon.svg").read_text("utf-8"))  # a named icon would come from the web
    st.html(HERE / "page.css")
    if "visit" not in st.session_state:
        url = _setting("SERVICE_URL", "http://127.0.0.1:8000")
        st.session_state.visit = Visit(Client(url, relayed=_is_remote(), operator_key=_operator_key()))
    visit: Visit = st.session_state.visit
    st.sidebar.title("Despachante", anchor=False)
    controls = st.sidebar.container()
    language = _choose_language()
    trouble = visit.connect()
    with controls:
        view, dry_run = _draw_controls(visit, language)
    if trouble and trouble.cause == "sign_in":
        _draw_sign_in(visit, language)
    elif trouble or visit.catalog is None:
        _draw_waiting(visit, language)
    elif view == "catalog":
        draw_catalog(visit.catalog, language)
    else:
        draw_conversation(visit.chat, visit.client, visit.catalog.examples, language, dry_run=dry_run)


def _setting(name: str, default: str) -> str:
    return environment().get(f"DESPACHANTE_{name}") or default


def _operator_key() -> str:
    """Never an API key or a JWT: a link must not sign its reader in as somebody else."""
    given = st.query_params.get("operator", "")
    return given if re.fullmatch(r"[0-9a-f]{32}", given) else ""


def _is_remote() -> bool:
    proxied = any(name.lower().startswith(_PROXY_HEADERS) for name in st.context.headers)
    return proxied or st.context.ip_address is not None  # which is None for loopback


def _choose_language() -> Language:
    names = {one.name: one for one in LANGUAGES.values()}
    usual = LANGUAGES.get(_setting("LOCALE", "pt")[:2].lower(), LANGUAGES["pt"])
    title = "Idioma · Language · 언어"
    return names[st.sidebar.selectbox(title, list(names), usual.column, key="language", bind="query-params")]


def _draw_controls(visit: Visit, language: Language) -> tuple[str, bool]:
    """Drawn even before sign-in: Streamlit would forget the dry-run switch in a run that left it out."""
    chat = visit.chat
    view = st.radio(
        language("view"), ["chat", "catalog"], format_func=language, key="view", label_visibility="collapsed"
    )
    dry_run = st.toggle(language("dry_run"), key="dry_run", help=language("dry_run_help"))
    if view == "chat" and visit.catalog and chat.turns:
        if st.button(language("new_chat"), key="new_chat", icon=":material/add:", width="stretch"):
            visit.chat = Chat(chat.number + 1)
            st.rerun()
        lines = cases(chat.turns)
        st.download_button(
            language("cases"),
            lines,
            "cases.jsonl",
            "application/jsonl",
            key="cases",
            help=language("cases_help"),
            on_click="ignore",
            icon=":material/download:",
            disabled=not lines,
            width="stretch",
        )
        if visit.catalog.examples:
            with st.expander(language("examples")):
                if picked := draw_examples(visit.catalog.examples, "side"):
                    chat.post(picked)
    if visit.catalog and visit.client.credential and st.button(language("leave"), key="leave", width="stretch"):
        st.session_state.visit = Visit(replace(visit.client, credential=""), chat=Chat(chat.number + 1))
        st.rerun()
    return view, dry_run


def _draw_sign_in(visit: Visit, language: Language) -> None:
    st.header("Despachante", anchor=False)
    with st.form("sign_in", clear_on_submit=True):
        markup.say(language("sign_in"))
        typed = st.text_input(language("credential"), type="password", key="credential", autocomplete="off")
        if st.form_submit_button(language("enter"), key="enter", type="primary"):
            visit.client = replace(visit.client, credential=typed.strip().removeprefix("Bearer ").strip())
            st.rerun()
    if visit.client.credential:
        markup.say(language("bad_credential"), "bad")


@st.fragment(run_every=POLL_SECONDS)
def _draw_waiting(visit: Visit, language: Language) -> None:
    trouble = visit.connect()
    if trouble is None or trouble.cause == "sign_in":
        st.rerun()
    st.header("Despachante", anchor=False)
    draw_trouble(trouble, language)

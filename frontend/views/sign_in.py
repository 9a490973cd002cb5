"""Signing in and out: at the company's identity provider or, where there is none, with a pasted key."""

import streamlit as st

from despachante.frontend.language import Language
from despachante.frontend.login_routes import FAILED
from despachante.frontend.settings import setting
from despachante.frontend.state.client import Trouble
from despachante.frontend.state.visit import Visit
from despachante.frontend.widgets import markup
from despachante.frontend.widgets.markup import element


def provider_token() -> str:
    """Only the kind that the settings name is exposed."""
    return next(iter(st.user.tokens.values()), "")


def draw_sign_in(visit: Visit, trouble: Trouble, language: Language) -> None:
    st.header("Despachante", anchor=False)
    if company := bool(setting("OIDC_CLIENT_ID")):
        st.button(language("company"), key="company", type="primary", on_click=st.login)
        if FAILED in st.query_params:
            markup.say(language("sign_in_failed"), "bad")
    else:
        with st.form("sign_in", clear_on_submit=True):
            markup.say(language("sign_in"))
            typed = st.text_input(language("credential"), type="password", key="credential", autocomplete="off")
            if st.form_submit_button(language("enter"), key="enter", type="primary"):
                visit.browser.credential = typed.strip().removeprefix("Bearer ").strip()
                visit.forget()
                st.rerun()
    if visit.client.credential:
        reason = markup.folded(language("details"), element("p", trouble.detail, "quiet"))
        words = element("p", language("sign_in_again" if company else "bad_credential"), "warn" if company else "bad")
        markup.draw(words, reason if trouble.detail else markup.NOTHING)


def draw_user(visit: Visit, language: Language) -> None:
    """Also when the service refuses the provider's token, so that there is a way to another account."""
    token = provider_token()
    if not visit.client.credential or not (token or visit.catalog):
        return
    names = [st.user.get(claim) for claim in ("name", "preferred_username", "email")] if token else []
    known = visit.catalog.user.partition(":")[2] if visit.catalog else ""
    markup.say(str(next(filter(None, names), known)), "title")
    if st.button(language("leave"), key="leave", icon=":material/logout:", width="stretch"):
        visit.browser.sign_out()
        if token:
            st.logout()
        st.rerun()

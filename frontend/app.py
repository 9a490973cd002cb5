"""`streamlit run frontend/app.py`. Streamlit imports a file that makes an `st.App` once, before any connection."""

import sys
from importlib.util import find_spec
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from streamlit import net_util

if find_spec("despachante") is None:  # in a clone, Streamlit puts only this folder on the path
    sys.path.append(str(Path(__file__).resolve().parents[1]))

from despachante.frontend.cookie import set_cookie
from despachante.frontend.login_routes import mend_login
from despachante.frontend.page import draw_page
from despachante.frontend.settings import sign_in_secrets
from despachante.settings_file import SettingsError

# To judge a connection from another site, Streamlit would ask a public server for this machine's address.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)

try:
    secrets = sign_in_secrets()
except SettingsError as error:
    sys.exit(str(error))

middleware = [Middleware(BaseHTTPMiddleware, dispatch=one) for one in (set_cookie, mend_login)]
app = st.App(draw_page, secrets=secrets, middleware=middleware)

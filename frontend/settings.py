"""The page's settings, from the environment and `.env`."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from despachante.settings_file import SettingsError, environment


def setting(name: str, default: str = "") -> str:
    return environment().get(f"DESPACHANTE_{name}", "").strip() or default


def corrections_folder() -> Path:
    return Path(setting("DATA_DIR") or user_data_path("despachante")).expanduser() / "corrections"


def sign_in_secrets() -> dict[str, Any]:
    """What `st.login` takes from Streamlit's secrets. Empty where there is no provider."""
    if not setting("OIDC_CLIENT_ID") and not setting("OIDC_CLIENT_SECRET"):
        return {}
    if unset := [name for name in ("JWT_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET") if not setting(name)]:
        raise SettingsError(f"Signing in with the company account also needs DESPACHANTE_{unset[0]}.")
    if (token := setting("OIDC_TOKEN", "id")) not in ("id", "access"):
        raise SettingsError(f"DESPACHANTE_OIDC_TOKEN is {token!r}, and must be id or access.")
    address = setting("PAGE_URL", "http://localhost:{port}")  # Streamlit fills the port in
    if urlsplit(address).scheme not in ("http", "https"):
        raise SettingsError(f"DESPACHANTE_PAGE_URL is {address!r}, and must start with https:// or http://.")
    scopes = dict.fromkeys(["openid", *setting("OIDC_SCOPES", "profile email").replace(",", " ").split()])
    auth = {
        "server_metadata_url": f"{setting('JWT_ISSUER').rstrip('/')}/.well-known/openid-configuration",
        "client_id": setting("OIDC_CLIENT_ID"),
        "client_secret": setting("OIDC_CLIENT_SECRET"),
        "client_kwargs": {"scope": " ".join(scopes)},
        "redirect_uri": f"{address.rstrip('/')}/oauth2callback",
        "cookie_secret": secrets.token_urlsafe(32),  # a restart signs everyone out, as it forgets their chats
        "expose_tokens": [token],
    }
    return {"auth": auth}

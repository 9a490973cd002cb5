"""A system's `auth` in a YAML catalog."""

from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from despachante.tools.formats.yaml.entry import Entry
from despachante.tools.transports.http import Endpoint
from despachante.tools.transports.oauth import OAuth, basic
from despachante.tools.transports.request import HEADER_NAME, HEADER_VALUE, RESERVED_HEADERS

_KEYS = {
    "bearer": ("token",),
    "caller": (),
    "basic": ("username", "password"),
    "api_key": ("name", "in", "key"),
    "oauth2": ("token_url", "client_id", "client_secret", "scopes", "in"),
}


def with_auth(system: Endpoint, entry: Entry) -> Endpoint:
    kind = entry["type"].choice(_KEYS)
    entry.allow(("type", *_KEYS[kind]))
    if kind == "caller":
        return replace(system, forwards_token=True)
    if kind == "oauth2":
        oauth = _oauth(system, entry)
        return replace(system, oauth=oauth, secrets=(*system.secrets, oauth.client_secret))
    if kind == "bearer":
        token = entry["token"].text()
        return _with_header(system, "Authorization", f"Bearer {token}", token, entry)
    if kind == "basic":
        username, password = entry["username"].text(), entry["password"].text() if entry["password"] else ""
        header = basic(username, password)
        system = replace(system, secrets=(*system.secrets, header.removeprefix("Basic ")))
        return _with_header(system, "Authorization", header, password or username, entry)
    name, key = entry["name"].text(), entry["key"].text()
    location = entry["in"].choice(("header", "query", "cookie")) if entry["in"] else "header"
    if location == "query":
        return replace(system, query=(*system.query, (name, key)), secrets=(*system.secrets, key))
    if location == "cookie":
        cookies = "; ".join(filter(None, [system.headers.get("Cookie"), f"{name}={key}"]))
        return _with_header(system, "Cookie", cookies, key, entry)
    return _with_header(system, name, key, key, entry)


def _with_header(system: Endpoint, name: str, value: str, secret: str, entry: Entry) -> Endpoint:
    if not HEADER_NAME.fullmatch(name) or name.lower() in RESERVED_HEADERS:
        raise entry["name"].error("not a header that can be set", "Use letters, digits and hyphens, as in X-Api-Key.")
    if not HEADER_VALUE.fullmatch(value):
        raise entry.error("the credential holds a line break or a character that headers can't carry", "Remove it.")
    return replace(system, headers=system.headers | {name: value}, secrets=(*system.secrets, secret))


def _oauth(system: Endpoint, entry: Entry) -> OAuth:
    error = entry["token_url"].error("not an HTTP address", "Write a full address, or a path such as /oauth/token.")
    written = entry["token_url"].text()
    try:
        url = urlsplit(urljoin(system.base_url + "/", written))
    except ValueError:
        raise error from None
    if url.scheme not in ("http", "https") or not url.hostname or url.username:
        raise error
    in_body = bool(entry["in"]) and entry["in"].choice(("header", "body")) == "body"
    client = entry["client_id"].text(), entry["client_secret"].text()
    return OAuth(url.geturl(), *client, entry["scopes"].names(), in_body)

"""The loopback guard, API keys and JWTs."""

import json
import socket
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from fastapi.testclient import TestClient

from despachante.console.cli import main
from despachante.service.access.gate import BadCredential, Gate, ProviderDown, Tokens
from despachante.service.access.provider import ProviderKeys
from despachante.service.app import create_app
from despachante.service.observing.logs import mask
from despachante.service.state.runtime import Runtime
from despachante.settings import SettingsError, load_settings
from despachante.store.opening import open_store

pytestmark = pytest.mark.usefixtures("shared_models")

ISSUER, AUDIENCE = "https://sso.example.com", "despachante"
PROVIDER = {"jwt_issuer": ISSUER, "jwt_audience": AUDIENCE}
RSA, OTHER = (rsa.generate_private_key(65537, 2048) for _ in range(2))
CATALOG = """
systems:
  rh: {base_url: "%s", auth: {type: caller}}
tools:
  - name: holerite
    description: Mostra o holerite
    request: GET /payslips/{id}
    requirements:
      id: {question: "Qual a matrícula?", from_caller: sub}
  - {name: demitir, description: Demite um funcionário, roles: [rh], mock: {ok: true}}
"""


def jwks(key=RSA, kid="one", algorithm="RS256"):
    return {"keys": [jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"kid": kid}]}


def token(key=RSA, kid="one", algorithm="RS256", **changes):
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "ana", "exp": time.time() + 300} | changes
    return jwt.encode(
        {name: one for name, one in claims.items() if one is not None}, key, algorithm, kid and {"kid": kid}
    )


def bearer(credential):
    return {"Authorization": f"Bearer {credential}"}


def listed(client, credential):
    return [tool["name"] for tool in client.get("/v1/tools", headers=bearer(credential)).json()["tools"]]


@pytest.fixture
def jwks_file(tmp_path):
    (tmp_path / "jwks.json").write_text(json.dumps(jwks()), "utf-8-sig")
    return str(tmp_path / "jwks.json")


@pytest.fixture
def system(stand_in, tmp_path):
    system = stand_in((200, {"ok": True}))
    system.catalog = tmp_path / "catalog.yaml"
    system.catalog.write_text(CATALOG % system.url, "utf-8")
    return system


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "127.0.0.1"},
        {"Host": "example.com"},
        {"Host": "localhost.example.com:8000"},
        {"Host": "127.0.0.1.example.com"},
    ],
)
def test_without_authentication_a_proxy_or_a_foreign_host_is_refused(client, headers):
    for path in ("/", "/v1/tools", "/llm_api?command=oi"):
        reply = client.get(path, headers=headers)
        assert (reply.status_code, "keys create" in reply.json()["detail"]) == (403, True)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:80", "[::1]:8000"])
def test_without_authentication_this_machine_is_served_whatever_key_it_sends(client, host):
    assert client.get("/v1/tools", headers={"Host": host} | bearer("sk-anything")).status_code == 200


def test_without_authentication_another_machine_is_refused(system, tmp_path):
    app = create_app(Runtime(load_settings(data_dir=tmp_path, catalog=[system.catalog])))
    with TestClient(app, "http://localhost", client=("192.0.2.1", 5000)) as remote:  # in memory, with no socket
        assert "other machines" in remote.get("/v1/tools").json()["detail"]


def test_the_life_of_a_key(serving, system, tmp_path):
    with (
        serving(data_dir=tmp_path, catalog=[system.catalog]) as client,
        open_store(load_settings(data_dir=tmp_path)) as store,
    ):
        assert client.get("/v1/tools").status_code == 200
        (ana, anas), (bia, bias) = store.keys.create("ana", ["rh"], {}), store.keys.create("bia", [], {})
        for headers in ({}, bearer(anas + "0"), bearer(token()), {"Authorization": f"Basic {anas}"}):
            refused = client.get("/v1/tools", headers=headers)
            assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
        assert client.get("/ready", headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 200
        assert (listed(client, anas), listed(client, bias)) == (["holerite", "demitir"], ["holerite"])
        for route in ("/v1/interpret", "/v1/commands"):
            assert "demit" not in client.post(route, json={"command": "Demita"}, headers=bearer(bias)).text

        shown = client.post("/v1/commands", json={"command": "Demita", "tool": "demitir"}, headers=bearer(anas)).json()
        yes = {"conversation": shown["conversation"], "confirm": shown["pending"]}
        assert client.post("/v1/commands", json=yes, headers=bearer(bias)).status_code == 404
        assert client.post("/v1/commands", json=yes, headers=bearer(anas)).json()["status"] == "done"
        assert [(one["caller"], one["simulated"]) for one in store.audit.export()] == [("key:ana", True)]

        store.keys.revoke(ana.id)
        store.keys.revoke(bia.id)
        assert [client.get("/v1/tools", headers=one).status_code for one in (bearer(anas), {})] == [401, 401]


def test_every_route_that_reads_or_acts_needs_a_credential(serving, system, jwks_file):
    with serving(catalog=[system.catalog], jwks=jwks_file, **PROVIDER) as client:
        paths = client.get("/openapi.json").json()["paths"]
        answers = {path: client.request(method, path, json={}).status_code for path in paths for method in paths[path]}
    assert {path for path, code in answers.items() if code != 401} == {"/", "/ready", "/metrics"}


def test_a_stranger_is_refused_before_the_body_is_read(serving, system):
    with serving(catalog=[system.catalog], authentication="required", max_body_bytes=10) as client:
        for path in ("/v1/interpret", "/v1/commands", "/v1/chat/completions"):
            for body in (b"{", b" " * 11):
                assert client.post(path, content=body, headers={"Content-Type": "application/json"}).status_code == 401
        with socket.create_connection(("127.0.0.1", client.base_url.port), 10) as waiting:
            waiting.sendall(b"POST /v1/commands HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
            assert waiting.recv(100).startswith(b"HTTP/1.1 401")


def test_without_authentication_only_the_operator_has_roles(serving, system):
    with serving(catalog=[system.catalog], operator_key="own") as client:
        assert [listed(client, key) for key in ("own", "other")] == [["holerite", "demitir"], ["holerite"]]
        named = {"command": "Demita", "tool": "demitir"}
        assert client.post("/v1/commands", json=named).status_code == 422
        shown = client.post("/v1/commands", json=named, headers=bearer("own")).json()
        yes = {"conversation": shown["conversation"], "confirm": shown["pending"]}
        assert client.post("/v1/commands", json=yes).json()["results"] == []
    with serving(catalog=[system.catalog], operator_key="own", authentication="required") as client:
        assert client.get("/v1/tools", headers=bearer("own")).status_code == 401


@pytest.mark.parametrize("cause", ["a key", "a key from before the mark", "JWTs", "the setting"])
def test_authentication_stays_on_until_the_operator_turns_it_off(serving, system, data_dir, jwks_file, cause, caplog):
    def code(headers=None, **settings):
        with serving(data_dir=data_dir, catalog=[system.catalog], **settings) as client:
            return client.get("/v1/tools", headers=headers).status_code

    if cause == "a key":
        main(["keys", "create", "ana"])
    elif cause == "a key from before the mark":
        with open_store(load_settings()) as store:
            store.keys.create("ana", [], {})
        main(["keys", "list"])
    else:
        assert code(**{"jwks": jwks_file, **PROVIDER} if cause == "JWTs" else {"authentication": "required"}) == 401
    (data_dir / "store.db").unlink()
    assert (code(), "the database has no key" in caplog.text) == (401, True)
    assert (code(authentication="off"), code({"Via": "proxy"}, authentication="off")) == (200, 403)


def test_a_jwt_gives_roles_and_identity_and_is_forwarded(serving, system, jwks_file):
    with serving(catalog=[system.catalog], jwks=jwks_file, jwt_roles_claim="realm.roles", **PROVIDER) as client:
        assert listed(client, token(roles=["rh"])) == ["holerite"]
        own = token(realm={"roles": ["rh"]})
        assert listed(client, own) == ["holerite", "demitir"]
        client.headers.update(bearer(own))
        reply = client.post("/v1/commands", json={"command": "Mostre o meu holerite"}).json()
        if reply["status"] == "unsure":
            client.post("/v1/commands", json={"conversation": reply["conversation"], "confirm": reply["pending"]})
    assert [(one.path, one.headers["Authorization"]) for one in system.seen] == [("/payslips/ana", f"Bearer {own}")]


@pytest.mark.parametrize(
    "changes",
    [
        {"exp": 1_000_000},
        {"exp": None},
        {"nbf": 9_000_000_000},
        {"iss": ISSUER[:-1]},
        {"aud": "another"},
        {"aud": None},
        {"sub": None},
        {"sub": "a\0"},
        {"key": OTHER},
        {"kid": "two"},
        {"key": None, "algorithm": "none"},
        {"key": "s" * 32, "algorithm": "HS256"},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_a_bad_token_is_refused(jwks_file, changes):
    tokens = Tokens(load_settings(jwks=jwks_file, **PROVIDER))
    assert tokens.caller(token()).name == "jwt:ana"
    for bad in (token(**changes), "", "a.b.c", "é"):
        with pytest.raises(BadCredential):
            tokens.caller(bad)


def test_keys_come_from_a_url_once_and_an_outage_is_not_the_callers_fault(stand_in):
    key = ec.generate_private_key(ec.SECP256R1())
    provider, own = stand_in((503, b""), (200, jwks(key, algorithm="ES256"))), token(key, algorithm="ES256")
    tokens = Tokens(load_settings(jwks=provider.url, **PROVIDER))
    with pytest.raises(ProviderDown):
        tokens.caller(own)
    for _ in range(3):
        assert tokens.caller(own).token == own
        with pytest.raises(BadCredential):
            tokens.caller(token(kid="unknown"))
    assert len(provider.seen) == 2


def test_keys_are_discovered_from_the_issuer(stand_in):
    found, published = {}, stand_in((200, jwks()))
    provider = stand_in((200, found))
    issuer = f"{provider.url}/realm/"
    found |= {"issuer": issuer, "jwks_uri": f"{published.url}/certs"}
    tokens = Tokens(load_settings(jwt_issuer=issuer, jwt_audience=f"page, {AUDIENCE}"))
    assert [tokens.caller(token(iss=issuer, aud=one)).name for one in ("page", AUDIENCE)] == ["jwt:ana"] * 2
    assert [one.path for one in provider.seen + published.seen] == ["/realm/.well-known/openid-configuration", "/certs"]


@pytest.mark.parametrize("fault", ["issuer", "jwks_uri"])
def test_discovery_trusts_no_other_issuer_and_no_file(stand_in, jwks_file, caplog, fault):
    found, published = {}, stand_in((200, jwks()))
    provider = stand_in((200, found))
    found |= {"issuer": provider.url, "jwks_uri": published.url}
    found[fault] = {"issuer": f"{provider.url}/", "jwks_uri": jwks_file}[fault]
    with pytest.raises(ProviderDown):
        Tokens(load_settings(jwt_issuer=provider.url, jwt_audience=AUDIENCE)).caller(token(iss=provider.url))
    assert (repr(found[fault]) in caplog.text, published.seen) == (True, [])


def test_a_token_needs_no_kid_where_there_is_one_signing_key(stand_in):
    def caller(*keys, signer=RSA):
        provider = stand_in((200, {"keys": keys}))
        return Tokens(load_settings(jwks=provider.url, **PROVIDER)).caller(token(signer, kid=None)).name

    [one], [other] = jwks()["keys"], jwks(OTHER, "two")["keys"]
    assert caller(one) == caller(one | {"kid": None}) == caller(one, other | {"use": "enc"}) == "jwt:ana"
    with pytest.raises(BadCredential, match="needs a `kid`"):
        caller(one, other)
    with pytest.raises(BadCredential, match="Signature"):
        caller(one, signer=OTHER)


@pytest.mark.parametrize(
    ("name", "value", "roles"),
    [("scope", "openid  rh", {"openid", "rh"}), ("scp", ["rh"], {"rh"}), ("roles", "ex rh", {"ex rh"})],
)
def test_only_a_scope_is_split_on_spaces(jwks_file, name, value, roles):
    tokens = Tokens(load_settings(jwks=jwks_file, jwt_roles_claim=name, **PROVIDER))
    assert tokens.caller(token(**{name: value})).roles == roles


def test_keys_outlast_an_outage_up_to_their_age(stand_in):
    provider, now = stand_in((200, jwks()), (503, b""), None, (200, jwks(OTHER, "two"))), 0
    keys = ProviderKeys(load_settings(jwks=provider.url, jwks_max_age_hours=2, **PROVIDER), lambda: now)
    first = keys.find("one")
    now = 7100
    assert ([keys.find("one"), keys.find("one")], len(provider.seen)) == ([first, first], 2)
    with pytest.raises(ProviderDown):
        keys.find("two")
    now = 7201
    with pytest.raises(ProviderDown):
        keys.find("one")
    assert (keys.find("two").key_id, keys.find("one")) == ("two", None)


def test_a_key_expires_and_its_use_is_recorded(data_dir):
    with open_store(load_settings()) as store:
        gate, began = Gate(load_settings(), store.keys), time.time()
        live, dead = (store.keys.create("ana", [], {}, expires=began + wait)[1] for wait in (60, -1))
        assert gate.admit(live).name == "key:ana"
        with pytest.raises(BadCredential, match="expired"):
            gate.admit(dead)
        assert (store.keys.find(live).last_used >= began, store.keys.find(dead).last_used) == (True, None)


def test_half_a_configuration_stops_the_service(serving, system, jwks_file):
    with pytest.raises(SettingsError, match="no keys"):
        Tokens(load_settings(jwks=str(system.catalog), **PROVIDER))
    with pytest.raises(SettingsError, match="not a URL"):
        Tokens(load_settings(jwt_issuer="acme", jwt_audience=AUDIENCE))
    with serving(catalog=[system.catalog], jwks=jwks_file) as client:
        refused = client.get("/v1/tools", headers=bearer(token()))
        assert (refused.status_code, "DESPACHANTE_JWT_ISSUER" in refused.text) == (503, True)


def test_a_log_line_keeps_no_query_credential_or_cpf():
    line = f"GET /llm_api?command=senha+girassol 200 dsp_0a_1b {token()} 529.982.247-25 Who? Me."
    assert mask(line) == "GET /llm_api?*** 200 *** *** *** Who? Me."

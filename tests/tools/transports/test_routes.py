"""Client certificates, private authorities and proxies, against local servers."""

import json
import select
import socket
import ssl
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs12

from despachante.tools.errors import CatalogError
from despachante.tools.results import Limits
from despachante.tools.transports.oauth import basic
from despachante.tools.transports.run import run

CA = trustme.CA()
CLIENT = CA.issue_cert("loja.invalid", common_name="loja")
OWN = {"ca": "ca.pem", "certificate": "client.pem"}


class Quiet(BaseHTTPRequestHandler):
    def answer(self, status, data):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass


class Bank(Quiet):
    def handle(self):
        try:
            self.connection.do_handshake()
        except OSError:
            # Closing with the request unread would reset the connection before the client has the alert.
            with suppress(OSError), socket.socket(fileno=self.connection.detach()) as plain:
                while plain.recv(4096):
                    pass
        else:
            super().handle()

    def do_POST(self):
        subject = dict(part[0] for part in self.connection.getpeercert()["subject"])
        self.answer(200, {"client": subject["commonName"], "access_token": "tok"})


class Proxy(Quiet):
    """Tunnels only to the test's own server."""

    def do_CONNECT(self):
        if self.headers["Proxy-Authorization"] != basic("ana", "s3cret"):
            return self.answer(407, {})
        self.server.seen.append(self.path)
        with socket.create_connection(self.server.target) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while (ready := select.select(list(other), [], [], 5)[0]) and (data := ready[0].recv(65536)):
                other[ready[0]].sendall(data)
        return None

    def do_POST(self):
        self.answer(200, {"asked": self.path})


@pytest.fixture(scope="module")
def servers():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.verify_mode = ssl.CERT_REQUIRED
    CA.issue_cert("127.0.0.1").configure_cert(context)
    CA.configure_trust(context)
    with ExitStack() as cleanup:
        bank, proxy = (cleanup.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), one)) for one in (Bank, Proxy))
        bank.socket = context.wrap_socket(bank.socket, server_side=True, do_handshake_on_connect=False)
        proxy.target, proxy.seen = bank.server_address, []
        for server in (bank, proxy):
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            cleanup.callback(server.shutdown)
        yield bank, proxy


@pytest.fixture
def pay(load, servers, tmp_path):
    key = serialization.load_pem_private_key(CLIENT.private_key_pem.bytes(), None)
    certificate, lock = CLIENT.cert_chain_pems[0].bytes(), serialization.BestAvailableEncryption(b"abre")
    files = {
        "ca.pem": CA.cert_pem.bytes(),
        "ca.cer": ssl.PEM_cert_to_DER_cert(CA.cert_pem.bytes().decode()),
        "client.pem": CLIENT.private_key_and_cert_chain_pem.bytes(),
        "client.crt": certificate.replace(b"\n", b"\r\n"),
        "client.key": key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, lock),
        "client.p12": pkcs12.serialize_key_and_certificates(
            b"", key, x509.load_pem_x509_certificate(certificate), None, lock
        ),
        "stranger.pem": trustme.CA().issue_cert("x.invalid").private_key_and_cert_chain_pem.bytes(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    def tool(**system):
        systems = {"bank": {"base_url": f"https://127.0.0.1:{servers[0].server_port}"} | system}
        return load(
            "bank.json",
            {"systems": systems, "tools": [{"name": "pagar", "description": "Paga", "request": "POST /pix"}]},
        ).tools[0]

    return tool


@pytest.mark.parametrize(
    "tls",
    [
        OWN,
        {"ca": "ca.cer", "certificate": "client.crt", "key": "client.key", "password": "abre"},
        {"ca": "ca.pem", "certificate": "client.p12", "password": "abre"},
    ],
)
def test_the_system_sees_the_client_certificate(pay, tls):
    assert run(pay(tls=tls), {}, Limits()).data["client"] == "loja"


def test_the_token_server_sees_it_too(pay):
    auth = {"type": "oauth2", "token_url": "/token", "client_id": "a", "client_secret": "b"}
    assert run(pay(tls=OWN, auth=auth), {}, Limits()).outcome == "done"


@pytest.mark.parametrize(
    ("tls", "cure"),
    [
        ({"certificate": "client.pem"}, "tls.ca"),
        ({"ca": "ca.pem"}, "tls.certificate"),
        (OWN | {"certificate": "stranger.pem"}, "tls.certificate"),
    ],
)
def test_a_refused_handshake_sends_nothing_and_says_why(pay, tls, cure):
    result = run(pay(tls=tls), {}, Limits())
    assert (result.outcome, cure in result.detail) == ("not_sent", True)


def test_a_renewed_certificate_is_used_at_once(pay, tmp_path):
    tool = pay(tls=OWN)
    CA.issue_cert("loja.invalid", common_name="nova").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "client.pem"
    )
    assert run(tool, {}, Limits()).data["client"] == "nova"
    (tmp_path / "client.pem").unlink()
    assert run(tool, {}, Limits()).problem == "not_configured"


@pytest.mark.parametrize(
    ("system", "field"),
    [
        ({"tls": {"ca": "absent.pem"}}, "tls.ca"),
        ({"tls": {"ca": "client.key"}}, "tls.ca"),
        ({"tls": {"certificate": "client.crt"}}, "tls.certificate"),
        ({"tls": {"certificate": "client.crt", "key": "client.key"}}, "tls.certificate"),
        ({"tls": {"certificate": "client.p12", "password": "s3cret"}}, "tls.certificate"),
        ({"tls": {"key": "client.key"}}, "tls.certificate"),
        ({"proxy": "ana:s3cret@proxy:3128"}, "proxy"),
    ],
)
def test_a_slip_is_found_when_the_catalog_loads(pay, system, field):
    with pytest.raises(CatalogError) as error:
        pay(**system)
    assert (error.value.field, "s3cret" in str(error.value)) == (f"systems.bank.{field}", False)


def test_a_proxy_carries_tls_and_plain_http(pay, servers):
    bank, proxy = servers
    address, host = f"http://ana:s3cret@127.0.0.1:{proxy.server_port}", f"127.0.0.1:{bank.server_port}"
    tool = pay(tls=OWN, proxy=address)
    assert (run(tool, {}, Limits()).data["client"], proxy.seen, "s3cret" in repr(tool)) == ("loja", [host], False)
    assert run(pay(base_url=f"http://{host}", proxy=address), {}, Limits()).data == {"asked": f"http://{host}/pix"}


def test_a_write_that_the_proxy_refuses_was_not_sent(pay, servers):
    result = run(pay(tls=OWN, proxy=f"http://127.0.0.1:{servers[1].server_port}"), {}, Limits())
    assert (result.outcome, "407" in result.detail) == ("not_sent", True)

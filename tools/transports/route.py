"""How a system is reached: through which proxy, trusting which authority, and with which client certificate."""

import secrets
import ssl
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

_PEM = b"-----BEGIN"


class Unusable(ValueError):
    """A file that TLS needs can't be used. `key` is the catalog's name for it."""

    def __init__(self, key: str, problem: str, cure: str) -> None:
        self.key, self.problem, self.cure = key, problem, cure
        super().__init__(f"tls.{key}: {problem}. {cure}")


@dataclass(frozen=True)
class Route:
    ca: Path | None = None  # trusted besides the public authorities
    certificate: Path | None = None  # PEM, or PKCS #12
    key: Path | None = None  # where the certificate's file doesn't hold it
    password: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)  # may hold a password

    def context(self) -> ssl.SSLContext:
        """Raises `Unusable`. The files are read each time, so that a renewed certificate needs no restart."""
        files = (_content(key, getattr(self, key)) for key in ("ca", "certificate", "key"))
        return _context(*files, self.password)

    def transport(self) -> httpx.HTTPTransport:
        """A bare transport: a Client would also read proxies from the environment and log URLs with their keys."""
        trust = Route(self.ca).context() if self.proxy.startswith("https:") else None
        proxy = httpx.Proxy(self.proxy, ssl_context=trust) if self.proxy else None
        return httpx.HTTPTransport(verify=self.context(), proxy=proxy)


def _content(key: str, path: Path | None) -> bytes | None:
    try:
        return None if path is None else path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise Unusable(key, f"the file can't be read ({reason})", "Give its path, from the catalog's folder.") from None


@lru_cache(maxsize=64)
def _context(ca: bytes | None, certificate: bytes | None, key: bytes | None, password: str) -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if ca is not None:
        try:
            context.load_verify_locations(cadata=ca.decode("ascii", "ignore") if _PEM in ca else ca)
        except (ssl.SSLError, ValueError):
            raise Unusable("ca", "the file holds no certificate", "Give the authority's, as PEM or DER.") from None
    if certificate is not None:
        try:
            chain = (
                (certificate + b"\n" + (key or b""), password)
                if _PEM in certificate
                else _unpack(certificate, password)
            )
            _present(context, *chain)
        except (ssl.SSLError, ValueError):
            problem = "it doesn't open as a certificate with its key"
            raise Unusable("certificate", problem, "Give PEM or PKCS #12, and check `key` and `password`.") from None
    return context


def _unpack(archive: bytes, password: str) -> tuple[bytes, str]:
    """PKCS #12 as PEM, with the key under a new password: `ssl` reads only PEM, and only from a file."""
    from cryptography.hazmat.primitives import serialization  # slow to import
    from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, pkcs12

    key, certificate, chain = pkcs12.load_key_and_certificates(archive, password.encode() or None)
    if key is None or certificate is None:
        raise ValueError("no key")
    passing = secrets.token_hex()
    locked = key.private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, serialization.BestAvailableEncryption(passing.encode())
    )
    return b"".join(one.public_bytes(Encoding.PEM) for one in (certificate, *chain)) + locked, passing


def _present(context: ssl.SSLContext, pem: bytes, password: str) -> None:
    with TemporaryDirectory() as folder:  # which only this user can read
        file = Path(folder, "client.pem")
        file.write_bytes(pem)
        context.load_cert_chain(file, password=lambda: password)  # with none, OpenSSL would ask at the terminal

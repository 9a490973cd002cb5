"""Encrypts a conversation under its id, which only its caller keeps. A change here needs a migration."""

import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

_NONCE_BYTES = 12


def digest(conversation: str) -> str:
    """What the row is found by. It tells nothing of the key."""
    return _derive(conversation, b"despachante conversation digest").hex()


def seal(conversation: str, caller: str, state: str) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + _cipher(conversation).encrypt(nonce, state.encode(), caller.encode())


def unseal(conversation: str, caller: str, sealed: bytes) -> str:
    """Raises `InvalidTag` for a row that was altered, or given to another caller."""
    return _cipher(conversation).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], caller.encode()).decode()


def _cipher(conversation: str) -> AESGCM:
    return AESGCM(_derive(conversation, b"despachante conversation key"))


def _derive(conversation: str, purpose: bytes) -> bytes:
    # An id is 192 random bits, so it needs neither salt nor stretching.
    return HKDF(SHA256(), 32, salt=None, info=purpose).derive(conversation.encode())

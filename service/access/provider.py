"""The identity provider's public keys: where they are, and how long they are trusted."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jwt

from despachante.settings import Settings, SettingsError

REFRESH_SECONDS, RETRY_SECONDS, TIMEOUT_SECONDS = 300, 30, 5
_WEB = ("http://", "https://")
_UNREADABLE = (OSError, ValueError, jwt.PyJWTError)

logger = logging.getLogger(__name__)


class ProviderDown(Exception):
    def __init__(self) -> None:
        super().__init__("The identity provider's keys can't be read. Try again in a moment.")


class ProviderKeys:
    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._issuer, self._place, self._clock = settings.jwt_issuer or "", settings.jwks, clock
        self._longest = max(settings.jwks_max_age_hours * 3600, REFRESH_SECONDS)
        self._keys: list[jwt.PyJWK] = []
        self._read = self._tried = -math.inf
        self._lock = threading.Lock()
        if not self._place and not self._issuer.lower().startswith(_WEB):
            cure = "Correct it, or say where they are with DESPACHANTE_JWKS."
            raise SettingsError(f"DESPACHANTE_JWT_ISSUER is not a URL, so its keys can't be discovered. {cure}")
        if self._place and not self._place.lower().startswith(_WEB):
            try:
                self._fetch()
            except _UNREADABLE as error:
                cure = 'It takes a URL, or a file like {"keys": [{"kty": …}]}.'
                raise SettingsError(f"DESPACHANTE_JWKS has no keys that can be read ({error}). {cure}") from error

    def find(self, key_id: str | None) -> jwt.PyJWK | None:
        """The key of that id or, where the token or the provider gives no id, the only key."""
        asked, known = self._clock(), self._match(key_id)
        # Without an id, nothing tells that the key has been replaced.
        fresh_for = REFRESH_SECONDS if known and key_id and known.key_id else RETRY_SECONDS
        due = self._too_old() or (asked - self._read > fresh_for and asked - self._tried > RETRY_SECONDS)
        # Whoever has a key doesn't wait behind a provider that hangs, and those who do wait share one attempt.
        if due and self._lock.acquire(blocking=known is None):
            try:
                if self._tried <= asked:
                    self._refresh()
            finally:
                self._lock.release()
        found = self._match(key_id)
        if found is None and self._read < self._tried:  # it may be a new key, so the token is not at fault
            raise ProviderDown
        return found

    def _too_old(self) -> bool:
        return self._clock() - self._read > self._longest

    def _match(self, key_id: str | None) -> jwt.PyJWK | None:
        keys = [] if self._too_old() else self._keys
        if len(keys) == 1 and not (key_id and keys[0].key_id):
            return keys[0]
        return next((key for key in keys if key_id and key.key_id == key_id), None)

    def _refresh(self) -> None:
        try:
            self._keys = self._fetch()
            self._read = self._tried = self._clock()
        except _UNREADABLE as error:
            self._tried = self._clock()
            logger.error("The identity provider's keys can't be read: %s", error)

    def _fetch(self) -> list[jwt.PyJWK]:
        place = self._place or self._discover()
        found = _get(place) if place.lower().startswith(_WEB) else json.loads(Path(place).read_bytes())
        listed = jwt.PyJWKSet(found.get("keys", []) if isinstance(found, dict) else [])
        if not (keys := [key for key in listed if key.public_key_use in ("sig", None)]):
            raise ValueError("none of them is for signatures")
        return keys

    def _discover(self) -> str:
        """OpenID Connect Discovery 1.0, section 4."""
        found = _get(f"{self._issuer.removesuffix('/')}/.well-known/openid-configuration")
        if (issuer := found.get("issuer")) != self._issuer:
            raise ValueError(f"the provider calls itself {issuer!r}, and DESPACHANTE_JWT_ISSUER is {self._issuer!r}")
        place, schemes = found.get("jwks_uri"), "https://" if self._issuer.lower().startswith("https://") else _WEB
        if not isinstance(place, str) or not place.lower().startswith(schemes):
            raise ValueError(f"the provider's `jwks_uri` is {place!r}, which is not an https address")
        return place


def _get(url: str) -> Any:
    """A JSON object. This client trusts the system's certificates, a company's own included, and takes no redirect."""
    return jwt.PyJWKClient(url, cache_jwk_set=False, timeout=TIMEOUT_SECONDS).fetch_data()

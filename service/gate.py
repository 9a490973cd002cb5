"""From a credential to a caller, for the service and the console alike."""

from agents.conversation import Caller
from service.tokens import BadCredential, Tokens
from settings import Settings
from store.keys import PREFIX, Keys


class Gate:
    def __init__(self, settings: Settings, keys: Keys) -> None:
        self._keys = keys
        self._tokens = Tokens(settings) if settings.jwks or settings.jwt_issuer or settings.jwt_audience else None
        self._locked = self._tokens is not None

    def locked(self) -> bool:
        """Whether authentication is configured. The first key turns it on, with no restart, and for good."""
        self._locked = self._locked or self._keys.any()
        return self._locked

    def admit(self, credential: str) -> Caller:
        if self._tokens and not credential.startswith(PREFIX):
            return self._tokens.caller(credential)
        if (key := self._keys.find(credential)) is None:
            raise BadCredential("The API key is unknown or was revoked.")
        return Caller(f"key:{key.name}", frozenset(key.roles), {"sub": key.name} | key.claims)

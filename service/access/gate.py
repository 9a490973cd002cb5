"""From a credential to a caller, for the service and the console alike."""

from despachante.agents.conversation import Caller
from despachante.service.access.tokens import BadCredential, Tokens
from despachante.settings import Settings
from despachante.store.keys import PREFIX, Keys
from despachante.store.opening import Mark


class Gate:
    def __init__(self, settings: Settings, keys: Keys) -> None:
        self._keys, self._mark, self._mode = keys, Mark(settings), settings.authentication
        self._tokens = Tokens(settings) if settings.jwks or settings.jwt_issuer or settings.jwt_audience else None
        self._locked = False

    def locked(self) -> bool:
        """Whether callers need a credential. The first key turns that on, with no restart, and only "off" ends it."""
        if self._locked or self._mode == "off":
            return self._locked
        if self._mode == "required" or self._tokens or self._mark.is_set() or self._keys.any():
            self._locked = True
            self._mark.set()
        return self._locked

    def warning(self) -> str | None:
        """What the operator may not expect."""
        if self._mode == "off":
            return "Authentication is off, by DESPACHANTE_AUTHENTICATION. Only this machine is served, with no roles."
        if self.locked() and not (self._tokens or self._keys.any()):
            cure = "Create one with `keys create`, or set DESPACHANTE_AUTHENTICATION=off."
            return f"Authentication is on and the database has no key, so every caller is refused. {cure}"
        return None

    def admit(self, credential: str) -> Caller:
        if self._tokens and not credential.startswith(PREFIX):
            return self._tokens.caller(credential)
        if (key := self._keys.find(credential)) is None:
            raise BadCredential("The API key is unknown or was revoked.")
        return Caller(f"key:{key.name}", frozenset(key.roles), {"sub": key.name} | key.claims)

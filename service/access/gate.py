"""From a credential, an API key or the identity provider's JWT, to a caller. For the service and the console alike."""

import logging
import time

import jwt

from despachante.agents.acting.identity import claim
from despachante.agents.conversation import Caller
from despachante.service.access.provider import ProviderDown as ProviderDown
from despachante.service.access.provider import ProviderKeys
from despachante.settings import Settings, SettingsError
from despachante.store.database import StoreError
from despachante.store.keys import PREFIX, Keys
from despachante.store.opening import Mark

# Public-key algorithms only: whoever can read a shared key can also sign with it.
ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]
CLOCK_SKEW_SECONDS = 30
SCOPE_CLAIMS = ("scope", "scp")  # one text, with spaces between its items; a role of any other claim may hold spaces

logger = logging.getLogger(__name__)


class BadCredential(Exception):
    pass


class Tokens:
    def __init__(self, settings: Settings) -> None:
        if not (settings.jwt_issuer and settings.jwt_audience):
            raise SettingsError("JWTs need both DESPACHANTE_JWT_ISSUER and DESPACHANTE_JWT_AUDIENCE.")
        self._settings, self._keys = settings, ProviderKeys(settings)
        self._audiences = [one.strip() for one in settings.jwt_audience.split(",") if one.strip()]

    def caller(self, token: str) -> Caller:
        try:
            claims = jwt.decode(
                token,
                self._key(jwt.get_unverified_header(token).get("kid")),
                ALGORITHMS,
                issuer=self._settings.jwt_issuer,
                audience=self._audiences,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud", "sub"]},
            )
        except jwt.PyJWTError as error:
            reason = str(error).encode(errors="replace").decode()  # it may quote the token
            raise BadCredential(f"The token is not valid ({reason}).") from error
        if not claims["sub"] or not claims["sub"].isprintable():
            raise BadCredential("The token is not valid (its subject is empty or unprintable).")
        given = claim(claims, self._settings.jwt_roles_claim)
        if isinstance(given, str) and self._settings.jwt_roles_claim in SCOPE_CLAIMS:
            given = given.split()
        roles = frozenset(role for role in (given if isinstance(given, list) else [given]) if isinstance(role, str))
        return Caller(f"jwt:{claims['sub']}", roles, claims, token)

    def _key(self, key_id: str | None) -> jwt.PyJWK:
        if key := self._keys.find(key_id):
            return key
        cause = (
            "its `kid` names none of the provider's keys" if key_id else "it needs a `kid`, as there are several keys"
        )
        raise BadCredential(f"The token is not valid ({cause}).")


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
        if key.expires is not None and key.expires <= time.time():
            raise BadCredential("The API key has expired. Ask for a new one.")
        try:
            self._keys.note_use(key)
        except StoreError as error:  # a full disk is no reason to refuse what needs no writing
            logger.error("A key's use was not recorded. %s", error)
        return Caller(f"key:{key.name}", frozenset(key.roles), {"sub": key.name} | key.claims)

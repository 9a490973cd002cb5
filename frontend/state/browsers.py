"""What outlasts a reload. It is in the page's memory, under a cookie that only that browser has."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from cachetools import TTLCache

from despachante.frontend.state.chat import Chat

MOST_BROWSERS, KEPT_SECONDS = 2000, 12 * 3600


@dataclass
class Desk:
    """One user's work in one browser."""

    chat: Chat = field(default_factory=Chat)
    dry_run: bool = False
    last_tab: object = None  # that drew it


@dataclass
class Browser:
    credential: str = field(default="", repr=False)  # a pasted one
    desks: defaultdict[str, Desk] = field(default_factory=lambda: defaultdict(Desk))  # by the service's name for a user
    language: str | None = None
    sign_outs: int = 0

    def sign_out(self) -> None:
        for desk in self.desks.values():
            desk.chat.stop_waiting()
        self.credential, self.sign_outs = "", self.sign_outs + 1
        self.desks.clear()


_kept: TTLCache[str, Browser] = TTLCache(MOST_BROWSERS, KEPT_SECONDS)
_lock = threading.Lock()


def find(key: str) -> Browser | None:
    with _lock:
        return _kept.get(key)


def keep(key: str, browser: Browser) -> None:
    """Only once the service has let it in, or strangers could crowd the others out."""
    with _lock:
        _kept[key] = browser

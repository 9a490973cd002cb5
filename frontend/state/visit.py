"""One tab's connection to the service, which says who the user is and what they may use."""

import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import partial

from despachante.frontend.state import browsers
from despachante.frontend.state.background import in_background
from despachante.frontend.state.browsers import Browser, Desk
from despachante.frontend.state.catalog import Catalog
from despachante.frontend.state.client import Client, Json, Trouble

FRESH_SECONDS = 5  # for which the catalog and the credential are not checked again
FIRST_WAIT, LATER_WAIT = 3.0, 0.3  # seconds; an answer that takes longer is picked up afterwards


@dataclass
class Visit:
    client: Client
    cookie: str = field(repr=False)
    browser: Browser = field(default_factory=Browser)
    catalog: Catalog | None = None  # None until the service has taken the credential
    trouble: Trouble | None = None
    drawn: object = None  # the `outline` when the tab was last drawn
    epoch: int = 0  # in the keys of a card's widgets
    _asking: Future[tuple[Json, str] | None] | None = None
    _asked: float = -FRESH_SECONDS
    _work: object = None
    _seen: object = None

    def __post_init__(self) -> None:
        self.browser = browsers.find(self.cookie) or self.browser
        self._sign_outs = self.browser.sign_outs

    @property
    def desk(self) -> Desk | None:
        return self.browser.desks[self.catalog.user] if self.catalog else None

    @property
    def busy(self) -> bool:
        """Whether something may change soon, with no click."""
        if self.desk:
            return self.desk.chat.sending is not None
        return not (self.trouble and self.trouble.cause == "sign_in")

    def connect(self, token: str) -> None:
        """`token` is the identity provider's, if the user has signed in there."""
        self.browser = browsers.find(self.cookie) or self.browser
        # A tab keeps its token after a sign-out in another.
        credential = (token if self._sign_outs == self.browser.sign_outs else "") or self.browser.credential
        if credential != self.client.credential:
            self.client = replace(self.client, credential=credential)
            self.forget()
        if self.desk:
            chat = self.desk.chat
            chat.collect()
            if chat.held and chat.held[1].cause == "sign_in":  # the key was revoked, or the token expired
                self.catalog, self.trouble, self._asking, self._asked = None, chat.held[1], None, time.monotonic()
                chat.held = chat.held[0], Trouble("signed_out")
        self._refresh()
        if self.catalog:
            browsers.keep(self.cookie, self.browser)

    def forget(self) -> None:
        self.catalog, self.trouble, self._asking, self._asked = None, None, None, -FRESH_SECONDS

    def outline(self) -> object:
        """Changes with anything that the tab shows."""
        sending = self.desk and self.desk.chat.sending
        return id(self.catalog), self.trouble and self.trouble.cause, sending and sending.slow, self._progress()

    def was_overtaken(self) -> bool:
        """Whether another tab has changed the chat or the card since this one drew them."""
        desk = self.desk
        return bool(desk and self._work and desk.last_tab is not self and self._work != self._progress())

    def note_edit(self) -> None:
        """Before one of this tab's own, which must not pass for another's."""
        if self.desk and not self.was_overtaken():
            self.desk.last_tab = self

    @property
    def has_news(self) -> bool:
        """Whether the chat is another, or has a turn more, than when this tab drew it."""
        return self._seen != self._place()

    def mark_drawn(self) -> None:
        self.drawn, self._work, self._seen = self.outline(), self._progress(), self._place()
        if self.desk:
            self.desk.last_tab = self

    def _progress(self) -> object:
        if not (desk := self.desk):
            return None
        return self._place(), desk.chat.draft.revision, desk.chat.sending is None, desk.dry_run

    def _place(self) -> object:
        return self.desk and (self.desk.chat.key, len(self.desk.chat.turns))

    def _refresh(self) -> None:
        pause = 0 if self.catalog is None and self.busy else FRESH_SECONDS
        if self._asking is None and time.monotonic() - self._asked >= pause:
            self._asking = in_background(partial(self.client.tools, self.catalog.version if self.catalog else ""))
            wait([self._asking], LATER_WAIT if self.catalog or self.trouble else FIRST_WAIT)
        if self._asking is None:
            return
        if not self._asking.done():
            self.trouble = self.trouble or (None if self.catalog else Trouble("slow"))
            return
        answered, self._asking, self._asked, self.trouble = self._asking, None, time.monotonic(), None
        try:
            if listing := answered.result():
                catalog = Catalog(listing[0]["tools"], listing[0]["caller"], listing[1])
                self.catalog = self.catalog if catalog == self.catalog else catalog
        except Trouble as trouble:
            self.trouble = trouble
            self.catalog = None if trouble.cause in ("sign_in", "forbidden") else self.catalog

"""Fetches pages from the worker process, the wanted one first, and keeps the latest few."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from tellmark.documents.views import Look, PageView
from tellmark.errors import TellmarkError
from tellmark.gui.session import Session
from tellmark.gui.worker import job
from tellmark.steps.audit.page_preview import look_at

_KEPT_BYTES = 120_000_000
_KEPT_PAGES = 24


class PageSupply(QObject):
    arrived = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._kept: dict[Look, PageView | str] = {}
        self._wanted: list[Look] = []
        self._busy = False

    def get(self, look: Look) -> PageView | str | None:
        """The page, the reason why it cannot be shown, or None while it is on its way."""
        return self._kept.get(look)

    def want(self, looks: list[Look]) -> None:
        """Replaces the earlier wishes."""
        self._wanted = [look for look in dict.fromkeys(looks) if look not in self._kept]
        for look in reversed(looks):
            if look in self._kept:
                self._kept[look] = self._kept.pop(look)
        self._fetch()

    def forget(self) -> None:
        self._kept.clear()

    def _fetch(self) -> None:
        # One at a time, so that a turn of the page never queues behind several guesses.
        if self._wanted and not self._busy:
            look, self._busy = self._wanted[0], True
            keep = partial(self._keep, look)
            self._session.read(
                f"page {id(self)}", job(look_at, look), done=keep, failed=keep, pdf=True
            )

    def _keep(self, look: Look, result: PageView | TellmarkError) -> None:
        self._busy = False
        self._wanted = [other for other in self._wanted if other != look]
        if isinstance(result, PageView):
            self._kept[look] = result
        else:
            told = isinstance(result, TellmarkError)
            self._kept[look] = str(result) if told else "This page cannot be shown."
        while len(self._kept) > _KEPT_PAGES or self._bytes() > _KEPT_BYTES:
            del self._kept[next(iter(self._kept))]
        self.arrived.emit()
        self._fetch()

    def _bytes(self) -> int:
        views = (view for view in self._kept.values() if isinstance(view, PageView))
        return sum(len(view.picture.pixels) for view in views)

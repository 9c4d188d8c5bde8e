"""A strip of the window that shows only when the campaign's safety needs a person."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs, theme
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, row
from tellmark.gui.worker import on_campaign
from tellmark.logs import app_folder
from tellmark.store.claims import RENEW_SECONDS, Claimed, release_claim

if TYPE_CHECKING:
    from tellmark.steps.safety.watching import Watch


class Guard(QWidget):
    reopen = Signal(object)
    """The file of a campaign that was restored or recovered."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._path: Path | None = None
        self._seen: Watch | None = None
        self._deed: Callable[[], object] = self.hide
        self._put_off: set[str] = set()
        self._may_keep_up = True
        self.label, self.act = Label(), button("", lambda: self._deed(), primary=True)
        self.later = button("Later", self._put_it_off)
        layout = row(self.label, self.act, self.later)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(layout)
        self._timer = QTimer(self, interval=RENEW_SECONDS * 1000)
        self._timer.timeout.connect(self.look)
        session.changed.connect(self._look_if_shown)
        session.failed.connect(self._look_if_claimed)
        self.hide()

    def opened(self) -> None:
        self._path, self._may_keep_up = self._session.path, True
        self._timer.start()
        self.look()

    def closing(self) -> None:
        """The window's own process lets the claim go, because its workers may have been ended."""
        if self._path:
            release_claim(self._path)
        self._path = self._seen = None
        self._put_off.clear()
        self._timer.stop()
        self.hide()

    def offers_backup(self, failure: TellmarkError) -> bool:
        """True of a damaged campaign, whose failure it takes over."""
        from tellmark.gui.safety import actions
        from tellmark.store.campaign import DamagedCampaign

        if isinstance(failure, DamagedCampaign):
            actions.offer_backup(self.window(), self._session, failure, self.reopen.emit)
        return isinstance(failure, DamagedCampaign)

    def recover(self) -> None:
        from tellmark.gui.safety import actions

        actions.recover(self.window(), self._session, self.reopen.emit)

    def look(self, *, take_over: bool = False) -> None:
        if self._path:
            from tellmark.steps.safety.watching import watch

            job = on_campaign(watch, self._session.person, take_over)
            # A drive that is away for a minute is no news. The next piece of work would say so.
            failed = None if take_over else lambda _: None
            self._session.read("watch", job, done=self._looked, failed=failed)

    def _look_if_shown(self) -> None:
        if not self.isHidden():
            self.look()

    def _look_if_claimed(self, failure: TellmarkError) -> None:
        """Its message sends the user to Take over, which must then be in sight."""
        if isinstance(failure, Claimed):
            self._put_off.clear()
            self.look()

    def _looked(self, seen: "Watch") -> None:
        from tellmark.steps.safety.watching import keep_up

        self._seen = seen
        self._show()
        if seen.changed_at != self._session.overview.changed_at:
            self._session.refresh()
        if seen.needs_upkeep and self._may_keep_up and not self._session.work_queue.busy:
            self._session.work(
                "Backing up",
                on_campaign(keep_up),
                failed=self._upkeep_failed,
                changes=seen.has_erasures,
            )

    def _upkeep_failed(self, failure: TellmarkError) -> None:
        self._may_keep_up = False
        if not self.offers_backup(failure):
            self._session.told.emit(f"The campaign has no recent backup: {failure}")

    def _show(self) -> None:
        for text, action, deed in self._concerns():
            if text not in self._put_off:
                self.label.setText(text)
                self.act.setText(action)
                self._deed = deed
                self.show()
                return
        self.hide()

    def _concerns(self) -> list[tuple[str, str, Callable[[], object]]]:
        """What to say, the button's text and what it does; the most urgent first."""
        from tellmark.gui.safety import actions

        seen, window, session = self._seen, self.window(), self._session
        if seen is None or self._path is None:
            return []
        if seen.colleague:
            said = (
                f"{seen.colleague} is working in this campaign. You can read it, but not change it."
            )
            return [(said, "Take over…", partial(self._take_over, seen.colleague))]
        concerns: list[tuple[str, str, Callable[[], object]]] = [
            (
                f"“{path.name}” is a copy of this campaign, and may hold work that this file lacks.",
                "Merge it…",
                partial(actions.merge_conflicted, window, session, path),
            )
            for path in seen.conflicted
        ]
        if not self._path.is_relative_to(app_folder()):  # the sample needs no keeping
            for keepsake in seen.unsaved:
                said, save = actions.KEEPSAKES[keepsake]
                concerns.append((said, f"Save the {keepsake}…", partial(save, window, session)))
        return concerns

    def _put_it_off(self) -> None:
        self._put_off.add(self.label.text())
        self._show()

    def _take_over(self, colleague: str) -> None:
        question = (
            f"Take over from {colleague}? They can then only read. In a synced folder, work of "
            "theirs that has not arrived yet will come as a copy, which Tellmark offers to merge."
        )
        if dialogs.confirm(self, question, "Take over"):
            self.look(take_over=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(self.rect(), theme.wash("info"))

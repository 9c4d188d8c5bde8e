"""What surrounds every change of a campaign file: the claim, the witness and the backup."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType

from tellmark.errors import TellmarkError
from tellmark.store.backup import (
    back_up_automatically,
    backup_is_due,
    is_automatic_backup,
    is_large,
)
from tellmark.store.campaign import Campaign
from tellmark.store.claims import release_claim, stake_claim
from tellmark.store.lost_permissions import grant_due_permissions, stamp_permissions
from tellmark.store.soundness import note_tally
from tellmark.store.traces import clear_traces
from tellmark.store.witness import bear_witness, catch_up, progress_of


class GuardedCampaign(Campaign):
    def __init__(self, path: Path, wait: float) -> None:
        super().__init__(path, wait)
        self._has_claimed = self._has_changed = self._has_imported = False
        self._witnessed: object = None

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        if is_automatic_backup(self.path):
            raise TellmarkError(
                f"{self.path.name} is an automatic backup, which is only for reading; restore it "
                "to work in it."
            )
        self._has_claimed |= stake_claim(self.path)
        changes = self._db.total_changes
        with super().writing():
            if progress_of(self) != self._witnessed:
                catch_up(self)
            newest_part = self._last_id("parts")
            yield
            self._has_imported |= self._last_id("parts") != newest_part
            if self._db.total_changes != changes:
                grant_due_permissions(self)
                stamp_permissions(self)
                note_tally(self)
            reached = progress_of(self)
        self._has_changed |= self._db.total_changes != changes
        if reached != self._witnessed:
            bear_witness(self)
            self._witnessed = reached

    def _back_up(self) -> None:
        """No import waits for the backup of a large file: the next other change makes it."""
        if clear_traces(self):
            return
        if not is_large(self) or (not self._has_imported and backup_is_due(self)):
            back_up_automatically(self)

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if self._has_changed and not isinstance(error, sqlite3.Error):
                self._back_up()
        except (TellmarkError, sqlite3.Error, OSError) as failure:
            # The work itself is done. The window says when backups have fallen behind.
            logging.getLogger(__name__).warning("No backup was made: %s", type(failure).__name__)
        finally:
            with suppress(sqlite3.Error):
                # After a full disk, SQLite undoes the half-made change only at the next read.
                # Until then the file is whole only with its journal beside it.
                if error:
                    self._db.executescript("PRAGMA busy_timeout = 0; SELECT count(*) FROM meta")
            if self._has_claimed:
                release_claim(self.path)
            super().__exit__(kind, error, trace)

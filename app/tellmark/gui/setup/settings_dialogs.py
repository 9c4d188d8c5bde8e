"""Making a campaign, and changing its settings."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from tellmark.errors import TellmarkError
from tellmark.files import safe_name
from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.setup import jobs
from tellmark.gui.setup.form import SettingsForm
from tellmark.gui.widgets import Label, column
from tellmark.gui.worker import job, on_campaign
from tellmark.model.settings import Settings
from tellmark.steps.create import change_settings
from tellmark.store.campaign import SUFFIX


class _Dialog(QDialog):
    """The form, with what its choices can detect kept up to date below it."""

    def __init__(
        self, parent: QWidget, session: Session, title: str, action: str, form: SettingsForm
    ) -> None:
        super().__init__(parent)
        self.session, self.form = session, form
        self.setWindowTitle(title)
        self.plan = Label()
        self.plan.setMinimumHeight(self.fontMetrics().lineSpacing() * 5)
        self.plan.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.save)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, Label("What this can detect", bold=True), self.plan, buttons))
        self.resize(820, 560)
        form.changed.connect(self.replan)
        self.replan()
        form.venue.setFocus()

    def replan(self) -> None:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def show_plan(self, plan: str) -> None:
        self.plan.setText(plan)
        self.plan.set_tone(None)
        self.ok.setEnabled(True)

    def show_problem(self, failure: TellmarkError) -> None:
        if isinstance(failure, TellmarkError):
            self.plan.setText(str(failure))
            self.plan.set_tone("bad")
            self.ok.setEnabled(False)
        else:
            self.session.failed.emit(failure)


class NewCampaignDialog(_Dialog):
    created = Signal(object)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(
            parent, session, "New campaign", "Create…", SettingsForm(Settings(), is_new=True)
        )

    def replan(self) -> None:
        choices = self.form.settings(), self.form.pool()
        self.session.read(
            "plan", job(jobs.plan_new, *choices), done=self.show_plan, failed=self.show_problem
        )

    def save(self) -> None:
        title, kinds = "Where to keep the campaign", f"Tellmark campaigns (*{SUFFIX})"
        name = safe_name(self.form.settings().venue or "My journal") + SUFFIX
        if path := dialogs.save_file(self, title, name, kinds, replaces=False):
            choices = self.form.settings(), self.form.pool()
            self.session.work(
                "Making the campaign", job(jobs.create, path, *choices), done=self._made
            )

    def _made(self, path: Path) -> None:
        self.accept()
        self.created.emit(path)


class SettingsDialog(_Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        form = SettingsForm(session.overview.settings, is_new=False)
        super().__init__(parent, session, "Settings for copies made from now on", "Save", form)

    def replan(self) -> None:
        settings = self.form.settings()
        self.session.read(
            "plan",
            on_campaign(jobs.plan_change, settings),
            done=self.show_plan,
            failed=self.show_problem,
        )

    def save(self) -> None:
        self.session.work(
            "Saving the settings",
            on_campaign(change_settings, self.form.settings()),
            done=lambda _: self.accept(),
        )

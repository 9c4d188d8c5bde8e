"""Plans a run against a model server."""

from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QInputDialog,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.rehearse.choices import Ticks, carrier_options, picker, scheme_options
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import job, on_campaign
from tellmark.lab.rehearsal.credentials import save_key
from tellmark.lab.rehearsal.experiments import EXPERIMENTS, OPTIONAL
from tellmark.lab.rehearsal.plan import DEFAULT_TRIALS, Plan
from tellmark.lab.rehearsal.running import Preview, preview
from tellmark.lab.rehearsal.server import SERVICES, Server

_OWN_SERVER = "own"
_OLLAMA = "http://localhost:11434/v1"


class ApiDialog(QDialog):
    planned = Signal(object)

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session, settings = session, session.overview.settings
        self._manuscript: Path | None = None
        self.setWindowTitle("Rehearse automatically")
        services = {name: service.title for name, service in SERVICES.items()}
        own = {_OWN_SERVER: "Ollama, llama.cpp or another server like OpenAI's"}
        self.service = picker("Service", own | services)
        self.address, self.models = QLineEdit(), QLineEdit()
        self.models.setPlaceholderText("As the service names them, with commas between")
        self.send_pdf = QCheckBox("Send the PDF itself, not its text")
        self.trials = QSpinBox(minimum=1, maximum=1000, value=DEFAULT_TRIALS)
        self.schemes = Ticks("Watermarks", scheme_options(settings))
        self.carriers = Ticks("Where the instruction is", carrier_options(settings))
        extras = {name: EXPERIMENTS[name].title for name in OPTIONAL}
        self.extras = Ticks("Also try", extras | {"rating": "Rating experiment"}, tick_first=False)
        for name, box in self.extras.boxes.items():
            box.setToolTip(EXPERIMENTS[name].explanation)
        self._document = Label(wrap=False)
        self.choose = button("", self._toggle_manuscript)
        self.summary = Label()
        self.summary.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.start = button("Start", self._start, primary=True)
        self.start.setDefault(True)
        self._lay_out()
        self._recall()
        self._show_manuscript()
        self.service.currentIndexChanged.connect(self._service_changed)
        self.address.textChanged.connect(self._count)
        self.models.textChanged.connect(self._count)
        self.trials.valueChanged.connect(self._count)
        self.send_pdf.toggled.connect(self._count)
        for ticks in (self.schemes, self.carriers, self.extras):
            for box in ticks.boxes.values():
                box.toggled.connect(self._count)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        service = row(self.service, button("API key…", self._ask_for_key))
        service.setStretch(0, 1)
        form.addRow("Service", service)
        form.addRow("&Address", self.address)
        form.addRow("&Models", self.models)
        form.addRow("Manuscript", row(self._document, self.choose, None, self.send_pdf))
        self.trials.setAccessibleName("Trials of each combination")
        each = Label("of each combination ticked below", tone="quiet", wrap=False)
        form.addRow("Trials", row(self.trials, each, None))
        buttons = row(None, button("Cancel", self.reject), self.start)
        self.setLayout(
            column(form, row(self.schemes, self.carriers, self.extras), self.summary, buttons)
        )
        self.setMinimumWidth(760)

    def _recall(self) -> None:
        stored = QSettings()
        self.service.setCurrentIndex(
            max(0, self.service.findData(stored.value("rehearse/service")))
        )
        self._service_changed()
        self.models.setText(str(stored.value("rehearse/models", "")))

    def _service_changed(self) -> None:
        hosted = SERVICES.get(self.service.currentData())
        own = str(QSettings().value("rehearse/address", _OLLAMA))
        self.address.setText(hosted.url if hosted else own)
        self.address.setEnabled(not hosted)
        self.send_pdf.setChecked(bool(hosted))

    def _server(self) -> Server:
        name = self.service.currentData()
        return Server(self.address.text().strip(), name if name in SERVICES else "openai")

    def _plan(self) -> Plan:
        models = tuple(filter(None, map(str.strip, self.models.text().split(","))))
        if not models:
            raise TellmarkError("Name a model to see how many calls this will make.")
        if not self.schemes.ticked or not self.carriers.ticked:
            raise TellmarkError("Tick at least one watermark and one place for the instruction.")
        return Plan(
            self._server(),
            models,
            self.schemes.ticked,
            self.carriers.ticked,
            ("review", *self.extras.ticked),
            self.trials.value(),
            str(self._manuscript or ""),
            "pdf" if self.send_pdf.isChecked() else "text",
        )

    def _count(self) -> None:
        """Start works only for a plan whose number of calls is on show."""
        self.start.setEnabled(False)
        self._counted: Plan | None = None
        try:
            self._counted = plan = self._plan()
        except TellmarkError as error:
            self._tell(error)
            return

        def counted(ahead: Preview) -> None:
            if plan is self._counted:
                cost = " The service charges for each." if self._server().maker else ""
                self.summary.setText(ahead.sentence + cost)
                self.summary.set_tone("warn" if ahead.host_to_confirm else None)
                self.start.setEnabled(True)

        self._session.read(
            "rehearsal calls", on_campaign(preview, plan), done=counted, failed=self._tell
        )

    def _tell(self, failure: TellmarkError) -> None:
        if isinstance(failure, TellmarkError):
            self.summary.setText(str(failure))
            self.summary.set_tone("warn")
        else:
            self._session.failed.emit(failure)

    def _toggle_manuscript(self) -> None:
        self._manuscript = (
            None if self._manuscript else dialogs.open_file(self, "A manuscript", "PDFs (*.pdf)")
        )
        self._show_manuscript()

    def _show_manuscript(self) -> None:
        real, rating = self._manuscript, self.extras.boxes["rating"]
        self._document.setText(real.name[:40] if real else "The bundled sample")
        self.choose.setText("Use the sample" if real else "Use a real one…")
        rating.setChecked(rating.isChecked() and not real)
        rating.setEnabled(not real)
        self._count()

    def _ask_for_key(self) -> None:
        try:
            server = self._server()
        except TellmarkError as error:
            self._tell(error)
            return
        key, given = QInputDialog.getText(
            self,
            "API key",
            f"Your key for {server.host}. It is kept in this computer's keychain.\n"
            "Leave it blank to remove the saved one.",
            QLineEdit.EchoMode.Password,
        )
        if given:
            told = "The key is in the keychain." if key.strip() else "No key is saved now."
            self._session.work(
                "Saving the key",
                job(save_key, server, key),
                done=lambda _: self._session.told.emit(told),
            )

    def _start(self) -> None:
        stored = QSettings()
        stored.setValue("rehearse/service", self.service.currentData())
        stored.setValue("rehearse/models", self.models.text())
        if self.service.currentData() == _OWN_SERVER:
            stored.setValue("rehearse/address", self.address.text().strip())
        self.accept()
        self.planned.emit(self._counted)

"""Asks for the site and the credentials, and tries them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from tellmark.connect.connecting import OtherSite, connect, disconnect, site_at
from tellmark.connect.site import Credentials, Site
from tellmark.connect.table import REMOTES
from tellmark.errors import TellmarkError
from tellmark.gui import dialogs
from tellmark.gui.session import Session
from tellmark.gui.widgets import Label, button, column, row
from tellmark.gui.worker import on_campaign, to_window


class ConnectDialog(QDialog):
    connected = Signal(object)

    def __init__(self, parent: QWidget, session: Session, site: Site | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Connect")
        self._session = session
        self.system = QComboBox()
        for key, remote in REMOTES.items():
            self.system.addItem(remote.title, key)
        usual = site.system if site else session.overview.settings.system
        self.system.setCurrentIndex(max(0, self.system.findData(usual)))
        self.address, self.user = QLineEdit(site.url if site else ""), QLineEdit()
        self.secret = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._secret_label, self._how = Label(wrap=False), Label(tone="quiet")
        self._secret_label.setBuddy(self.secret)
        self._form = QFormLayout()
        self._form.addRow("&System:", self.system)
        self._form.addRow("&Web address:", self.address)
        self._form.addRow("&User name:", self.user)
        self._form.addRow(self._secret_label, self.secret)
        self.problem = Label(tone="bad")
        self.go = button("&Connect", self._connect, primary=True)
        self.go.setDefault(True)
        self.forget = button("&Disconnect", self._disconnect)
        about = Label(
            "Tellmark fetches manuscripts and reviews from your site. It changes nothing there "
            "until you have seen the list of changes and agreed."
        )
        buttons = row(self.forget, None, self.go, button("Cancel", self.reject))
        self.setLayout(column(about, self._form, self._how, self.problem, None, buttons))
        self.forget.setVisible(bool(site))
        self.system.currentIndexChanged.connect(self._edited)
        for field in (self.address, self.user, self.secret):
            field.textChanged.connect(self._edited)
        self._edited()
        self.resize(560, 320)

    def _edited(self) -> None:
        remote = REMOTES[self.system.currentData()]
        self.address.setPlaceholderText(remote.example)
        self._form.setRowVisible(self.user, remote.needs_user)
        self._secret_label.setText(f"&{remote.secret_name.capitalize()}:")
        self._how.setText(
            f"{remote.how_to_sign_in} The {remote.secret_name} is kept in this computer's "
            "keychain, never in the campaign."
        )
        self.problem.clear()
        named = self.user.text().strip() or not remote.needs_user
        self.go.setEnabled(bool(named and self.address.text().strip() and self.secret.text()))

    def _connect(self, *, moved: bool = False) -> None:
        try:
            site = site_at(self.system.currentData(), self.address.text())
        except TellmarkError as error:
            self.problem.setText(str(error))
            return
        user = self.user.text().strip() if REMOTES[site.system].needs_user else ""
        credentials = Credentials(self.secret.text(), user)
        self.go.setEnabled(False)
        self._session.work(
            "Connecting",
            on_campaign(connect, site, credentials, moved=moved, progress=to_window),
            done=lambda account: self._done(site, account),
            failed=self._failed,
        )

    def _done(self, site: Site, account: str) -> None:
        self.secret.clear()
        self._session.told.emit(f"Connected to {site.host} as {account}.")
        if self.isVisible():
            self.accept()
            self.connected.emit(site)

    def _failed(self, failure: TellmarkError) -> None:
        self._edited()
        if not isinstance(failure, OtherSite):
            self.problem.setText(str(failure))
        elif dialogs.confirm(self, str(failure), "It has moved"):
            self._connect(moved=True)

    def _disconnect(self) -> None:
        told = "Disconnected. Copies that were uploaded stay on the server."
        self._session.work(
            "Disconnecting", on_campaign(disconnect), done=lambda _: self._session.told.emit(told)
        )
        self.accept()

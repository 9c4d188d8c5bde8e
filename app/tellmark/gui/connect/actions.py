"""What the Campaign menu's entries for the connection do."""

from PySide6.QtWidgets import QWidget

from tellmark.connect.connecting import connected_site
from tellmark.connect.site import Site
from tellmark.gui.connect.connect_dialog import ConnectDialog
from tellmark.gui.connect.sync_dialog import SyncDialog
from tellmark.gui.session import Session
from tellmark.gui.worker import on_campaign


def show_connection(window: QWidget, session: Session) -> None:
    def show(site: Site | None) -> None:
        dialog = ConnectDialog(window, session, site)
        dialog.connected.connect(lambda site: SyncDialog(window, session, site).open())
        dialog.open()

    session.read("connection", on_campaign(connected_site), done=show)


def start_sync(window: QWidget, session: Session) -> None:
    def show(site: Site | None) -> None:
        if site:
            SyncDialog(window, session, site).open()
        else:
            show_connection(window, session)

    session.read("connection", on_campaign(connected_site), done=show)

"""The menu bar. Qt turns Ctrl into Cmd on a Mac."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from tellmark import __version__
from tellmark.gui import actions, dialogs
from tellmark.gui.connect import menu as connect
from tellmark.gui.office import menu as office
from tellmark.gui.safety import menu as safety
from tellmark.gui.welcome import recent_campaigns
from tellmark.gui.window import Window
from tellmark.gui.workspace import TABS, Workspace

_ABOUT = f"""\
Tellmark {__version__}

Free software under the GNU Affero General Public License, version 3, with no warranty.

The methods build on Rao, Kumar, Lakkaraju and Shah, “Detecting LLM-Written Peer Reviews”, and on \
Liu, Zhao, Kruegel, Song and Bu, “In-Context Watermarks for Large Language Models”."""


def _add_menus(window: Window) -> None:
    session, bar = window.session, window.menuBar()

    def add(
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        *,
        needs_campaign: bool = False,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: run())
        if needs_campaign:
            action.setEnabled(False)
            window.campaign_switched.connect(action.setEnabled)
        return action

    def workspace() -> Workspace:
        assert window.workspace is not None
        return window.workspace

    def tell(text: str) -> None:
        dialogs.message_box(window, QMessageBox.Icon.Information, text).open()

    def list_recent() -> None:
        recent.clear()
        for path in recent_campaigns():
            add(recent, path.stem.replace("&", "&&"), partial(window.open_campaign, path))

    in_campaign = partial(add, needs_campaign=True)
    file = bar.addMenu("&File")
    add(file, "&New campaign…", window.new_campaign, "Ctrl+N")
    add(file, "&Open…", window.choose_campaign, "Ctrl+O")
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    add(file, "Try the &sample", window.try_sample)
    add(file, "Reco&ver from a recovery sheet…", window.guard.recover)
    file.addSeparator()
    in_campaign(file, "&Add files…", lambda: workspace().add_files(), "Ctrl+I")
    in_campaign(file, "&Export from this tab…", lambda: workspace().tab.export(), "Ctrl+E")
    in_campaign(file, "&Inbox folder…", lambda: workspace().reception.choose_inbox())
    file.addSeparator()
    in_campaign(file, "&Close campaign", window.close_campaign, "Ctrl+W")
    add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    campaign = bar.addMenu("&Campaign")
    in_campaign(campaign, "&Settings…", partial(actions.edit_settings, window, session), "Ctrl+,")
    in_campaign(
        campaign, "&Marks and instructions…", partial(actions.show_keys, window, session), "Ctrl+K"
    )
    in_campaign(campaign, "Cr&yptic strings…", partial(actions.show_cryptic, window, session))
    for entries in (connect.ENTRIES, office.ENTRIES, safety.ENTRIES):
        campaign.addSeparator()
        for entry in entries:
            in_campaign(campaign, entry.text, partial(entry.run, window, session), entry.keys)

    view = bar.addMenu("&View")
    for number, title in enumerate(TABS, 1):
        in_campaign(view, title, partial(session.go_to.emit, title, None), f"Ctrl+{number}")

    help_menu = bar.addMenu("&Help")
    manual = add(help_menu, "&Manual", window.show_manual, "F1")
    manual.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
    add(help_menu, "&About Tellmark", partial(tell, _ABOUT)).setMenuRole(QAction.MenuRole.AboutRole)


def main_window() -> Window:
    window = Window()
    _add_menus(window)
    return window

"""The system's file dialogs, and questions. Call them as `dialogs.name`, so tests can answer."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tellmark.long_paths import plain_path

SHEETS = "Sheets and exports (*.xlsx *.xls *.ods *.csv *.tsv *.json)"


def _start() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(QSettings().value("folder", documents))


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)


def open_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _start(), f"{kinds};;All files (*)")
    if names:
        _chosen(names[0])
    return [Path(name) for name in names]


def open_file(parent: QWidget, title: str, kinds: str, folder: Path | None = None) -> Path | None:
    """It opens in `folder`, if given; the next dialog then still opens where the last one did."""
    start = str(plain_path(folder)) if folder else _start()
    name, _ = QFileDialog.getOpenFileName(parent, title, start, f"{kinds};;All files (*)")
    return Path(name) if folder and name else _chosen(name)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, _start()))


def save_file(
    parent: QWidget, title: str, name: str, kinds: str, *, replaces: bool = True
) -> Path | None:
    """`kinds` is such as "Excel (*.xlsx);;PDF (*.pdf)"; the name takes the chosen one's ending."""
    dialog = QFileDialog(parent, title, str(Path(_start()) / name), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(
        lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))
    )
    return _chosen(dialog.selectedFiles()[0]) if dialog.exec() else None


def message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Tellmark", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def confirm(parent: QWidget, question: str, action: str) -> bool:
    """Cancel is the default; `action` names the other button."""
    box = message_box(parent, QMessageBox.Icon.Question, question)
    go_on = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    return box.clickedButton() is go_on


def show_in_system(path: Path) -> bool:
    """Opens a file or a folder in the program that the system has for it, if it has one."""
    return QDesktopServices.openUrl(QUrl.fromLocalFile(plain_path(path)))

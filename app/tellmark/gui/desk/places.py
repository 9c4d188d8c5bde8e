"""What this computer remembers of each campaign: its folders are not the same on another one."""

from pathlib import Path

from PySide6.QtCore import QSettings

from tellmark.files import digest
from tellmark.gui.session import Session


def _key(session: Session, name: str) -> str:
    return f"{digest(bytes(session.path or Path()))[:16]}/{name}"


def recall(session: Session, name: str) -> str:
    return str(QSettings().value(_key(session, name), ""))


def remember(session: Session, name: str, value: str) -> None:
    QSettings().setValue(_key(session, name), value)


def copies_folder(session: Session) -> Path:
    assert session.path is not None
    return Path(recall(session, "copies") or session.path.with_name(f"{session.path.stem} copies"))

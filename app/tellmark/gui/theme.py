"""Colours that carry a meaning, readable on light and on dark."""

from typing import Literal

from PySide6.QtGui import QColor, QGuiApplication

from tellmark.model.statuses import Status

Tone = Literal["good", "bad", "warn", "info", "quiet"]

ACCENT = QColor("#1f63b8")
"""Behind white text, in light and in dark."""
_ON_LIGHT = {
    "good": "#17703a",
    "bad": "#b3261e",
    "warn": "#8a5a00",
    "info": "#1b5fb0",
    "quiet": "#5f6368",
}
_ON_DARK = {
    "good": "#74d494",
    "bad": "#ff9088",
    "warn": "#f2c14e",
    "info": "#8ab8ff",
    "quiet": "#a9aeb4",
}

STATUS_TONES: dict[str, Tone] = {
    Status.FLAGGED: "bad",
    Status.HELD: "warn",
    Status.SET_ASIDE: "info",
    Status.UNMATCHED: "warn",
    Status.PERMITTED: "quiet",
    Status.UNTESTABLE: "quiet",
    Status.WAITING: "quiet",
}


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def ink(tone: Tone) -> QColor:
    """For text and lines."""
    return QColor((_ON_DARK if is_dark() else _ON_LIGHT)[tone])


def wash(tone: Tone) -> QColor:
    """For a background behind ordinary text."""
    colour = ink(tone)
    colour.setAlpha(45)
    return colour


def highlight() -> QColor:
    """A marker pen, for the instruction and for a watermark in a review."""
    return QColor(255, 200, 0, 90 if is_dark() else 120)

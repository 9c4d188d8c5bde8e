"""One review with its status, and what a test found in it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from tellmark.gui import theme
from tellmark.gui.widgets import Label, TextView, column
from tellmark.model.reviews import Result
from tellmark.schemes.folding import Span
from tellmark.steps.detect.evidence import Evidence, Found, score_in_words
from tellmark.text import clipped

_STAND_INS = {
    0x200B: "●",
    0x200C: "▲",
    0x200D: "■",
    0x2060: "◆",
    0x2061: "○",
    0x2062: "△",
    0x2063: "□",
    0x2064: "◇",
    0xFEFF: "▼",
    0x180E: "▽",
}
"""One sign for one zero-width character, so that spans stay in place."""
_LONGEST_LINE = 160
_LONGEST_QUOTE = 240
_LONGEST_TEXT = 40_000
_MOST_SPANS = 1_000
_DETAIL_LINES = 6


class EvidenceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.status = Label(scale=1.25, bold=True)
        self.who, self.reason = Label(bold=True), Label()
        self.findings, self.notes = Label(), Label(tone="quiet")
        self.detail = TextView("How the review lines up with its key")
        self.detail.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.detail.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text = TextView("The review")
        self.text.setPlaceholderText("Choose a review to read it here.")
        self._labels = (self.status, self.who, self.reason, self.findings, self.notes)
        for label in self._labels:
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            policy = label.sizePolicy()  # a long id must not widen the window
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            label.setSizePolicy(policy)
        layout = column(*self._labels, self.detail)
        layout.addWidget(self.text, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.evidence: Evidence | None = None
        self.show_evidence(None)

    def show_evidence(self, evidence: Evidence | None) -> None:
        if evidence is None:
            self.evidence = None
            self._say("", "", "", "", "")
            self.detail.hide()
            self.text.show_text("")
        else:
            findings = [*map(_watermark_found, evidence.found)]
            findings += (
                f"Held for these words: “{clipped(words, _LONGEST_QUOTE)}”"
                for words in evidence.hold_words
            )
            findings += filter(None, map(score_in_words, evidence.result.verdicts))
            self.show_passage(evidence, evidence.spans, "\n".join(findings))

    def show_passage(self, evidence: Evidence, spans: Sequence[Span], caption: str) -> None:
        """The review with these spans highlighted, and a caption that says what they are."""
        self.evidence, result = evidence, evidence.result
        text, spans = _excerpt(evidence.text, sorted(spans))
        notes = [f"A hint, which is never a flag: {hint}" for hint in evidence.hints]
        if signs := [
            f"{sign}\N{NO-BREAK SPACE}U+{code:04X}"
            for code, sign in _STAND_INS.items()
            if chr(code) in text or sign in caption
        ]:
            notes.append(f"Invisible characters are shown as {', '.join(signs)}.")
        if len(text) < len(evidence.text):
            notes.append(f"Showing {len(text):,} of its {len(evidence.text):,} characters.")
        if len(spans) > _MOST_SPANS:
            notes.append(f"The first {_MOST_SPANS:,} of {len(spans):,} matches are highlighted.")
        self.status.set_tone(theme.STATUS_TONES.get(result.status))
        self._say(result.status.label, _who(result), result.reason, caption, "\n".join(notes))
        self._show_detail("\n\n".join(found.detail for found in evidence.found if found.detail))
        self.text.show_text(text.translate(_STAND_INS) or "(No text)", spans[:_MOST_SPANS])

    def _say(self, *texts: str) -> None:
        for label, text in zip(self._labels, texts, strict=True):
            label.setText(text)
            label.setVisible(bool(text))

    def _show_detail(self, detail: str) -> None:
        lines = min(_DETAIL_LINES, detail.count("\n") + 1)
        bar = self.detail.horizontalScrollBar().sizeHint().height()
        self.detail.setFixedHeight(lines * self.detail.fontMetrics().lineSpacing() + bar + 12)
        self.detail.show_text(detail.translate(_STAND_INS))
        self.detail.setVisible(bool(detail))


def legible(text: str) -> str:
    """A watermark or an id on one short line, with its zero-width characters visible."""
    for code in _STAND_INS if "U+" in text else ():
        text = text.replace(f"U+{code:04X} ", chr(code)).replace(f"U+{code:04X}", chr(code))
    return clipped(text, _LONGEST_LINE).translate(_STAND_INS)


def _excerpt(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """Of a text too long to lay out at once, the part around the first span."""
    start = max(0, min(spans[0][0] - 1_000, len(text) - _LONGEST_TEXT)) if spans else 0
    end = start + _LONGEST_TEXT
    return text[start:end], [(a - start, min(b, end) - start) for a, b in spans if a < end]


def _who(result: Result) -> str:
    parts = (
        result.manuscript and f" of {legible(result.manuscript)}",
        result.reviewer and f" by {legible(result.reviewer)}",
        f", round\N{NO-BREAK SPACE}{result.round}" if result.round else "",
    )
    return "Review" + "".join(parts)


def _watermark_found(found: Found) -> str:
    what = "Watermark" if found.verdict.p_value is None else "Key"
    return f"{what} found by the {found.scheme} scheme: {legible(found.watermark)}"

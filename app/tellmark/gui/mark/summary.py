"""The campaign's settings in plain words, beside the manuscripts."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from tellmark.documents.carriers import CARRIERS
from tellmark.gui.setup.form import PAGES, PER
from tellmark.gui.widgets import Label, button, column, row
from tellmark.schemes.table import SCHEMES
from tellmark.steps.views.overview import Overview


class SettingsSummary(QScrollArea):
    def __init__(self, change: Callable[[], object]) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("How copies are marked")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setFixedWidth(300)
        self._parts = [(Label(bold=True), Label(tone="quiet")) for _ in range(4)]
        layout = column(Label("How copies are marked", bold=True, scale=1.15))
        for title, text in self._parts:
            layout.addSpacing(6)
            layout.addWidget(title)
            layout.addWidget(text)
        layout.addSpacing(6)
        layout.addLayout(row(button("Change settings…", change), None))
        layout.addStretch(1)
        inside = QWidget()
        inside.setLayout(layout)
        self.setWidget(inside)

    def show_overview(self, overview: Overview) -> None:
        settings = overview.settings
        schemes = [SCHEMES[name] for name in settings.schemes]
        carriers = [CARRIERS[name] for name in settings.carriers]
        hiding = " ".join(carrier.explanation for carrier in carriers)
        if any(carrier.look == "cover" for carrier in carriers):
            hiding += f" The line: “{settings.cover}”"
        texts = [
            (" + ".join(s.title for s in schemes), " ".join(s.explanation for s in schemes)),
            (" + ".join(carrier.title for carrier in carriers), hiding),
            (
                PER[settings.per],
                f"Marked pages: {PAGES.get(settings.pages, settings.pages).lower()}.",
            ),
            ("What this can detect", overview.plan),
        ]
        for labels, said in zip(self._parts, texts, strict=True):
            for label, text in zip(labels, said, strict=True):
                label.setText(text)

"""The evidence of one case: the review, where it came from, and any later texts."""

from PySide6.QtWidgets import QTabWidget, QWidget

from tellmark.gui.evidence_view import EvidenceView
from tellmark.gui.widgets import Label, TextView, column
from tellmark.steps.cases.dossier import Dossier

_LONGEST_TEXT = 40_000


def _page(*widgets: QWidget) -> QWidget:
    page = QWidget()
    page.setLayout(column(*widgets))
    return page


class DossierView(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The evidence")
        self.evidence, self.cautions = EvidenceView(), Label(tone="warn")
        self.origin, self.later = TextView("Where it came from"), TextView("Later texts")
        self.addTab(_page(self.evidence, self.cautions), "The review")
        self.addTab(_page(self.origin), "Where it came from")
        note = Label("The review came again with changes. Only its first text is tested.")
        self._later_tab = self.addTab(_page(note, self.later), "")
        self.show_dossier(None)

    def show_dossier(self, dossier: Dossier | None) -> None:
        later = dossier.later if dossier else ()
        facts = dossier.provenance if dossier else []
        if dossier and dossier.guarantee:
            facts.append(("The guarantee", dossier.guarantee))
        self.evidence.show_evidence(dossier.evidence if dossier else None)
        self.cautions.setText("\n".join(dossier.cautions) if dossier else "")
        self.cautions.setVisible(bool(self.cautions.text()))
        self.origin.show_text("\n\n".join(f"{name}:\n{value}" for name, value in facts))
        texts = "\n\n".join(
            f"From {each.found_in}, imported on {each.imported_at}:\n\n{each.text}"
            for each in later
        )
        if len(texts) > _LONGEST_TEXT:
            texts = f"{texts[:_LONGEST_TEXT]}…\n\nThe evidence PDF has the rest."
        self.later.show_text(texts)
        self.setTabText(self._later_tab, f"Later texts ({len(later)})")
        self.setTabVisible(self._later_tab, bool(later))

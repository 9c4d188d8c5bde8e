"""The evidence of one case: the review, where it came from, and its other parts."""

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
        self.origin, self.parts = TextView("Where it came from"), TextView("Other parts")
        self.addTab(_page(self.evidence, self.cautions), "The review")
        self.addTab(_page(self.origin), "Where it came from")
        note = Label(
            "A review can have several parts: a form, an attachment, a later version. All are tested."
        )
        self._parts_tab = self.addTab(_page(note, self.parts), "")
        self.show_dossier(None)

    def show_dossier(self, dossier: Dossier | None) -> None:
        parts = dossier.other_parts if dossier else ()
        facts = dossier.provenance if dossier else []
        if dossier and dossier.guarantee:
            facts.append(("The guarantee", dossier.guarantee))
        self.evidence.show_evidence(dossier.evidence if dossier else None)
        self.cautions.setText("\n".join(dossier.cautions) if dossier else "")
        self.cautions.setVisible(bool(self.cautions.text()))
        self.origin.show_text("\n\n".join(f"{name}:\n{value}" for name, value in facts))
        texts = "\n\n".join(
            f"From {each.found_in}, imported on {each.imported_at}:\n\n{each.text}"
            for each in parts
        )
        if len(texts) > _LONGEST_TEXT:
            texts = f"{texts[:_LONGEST_TEXT]}…\n\nThe evidence PDF has the rest."
        self.parts.show_text(texts)
        self.setTabText(self._parts_tab, f"Other parts ({len(parts)})")
        self.setTabVisible(self._parts_tab, bool(parts))


class DossiersView(TextView):
    """Several cases on one page, each with its passage."""

    def show_dossiers(self, dossiers: list[Dossier]) -> None:
        text, spans = "", []
        for dossier in dossiers:
            case, result = dossier.case, dossier.case.result
            round_ = f", round {result.round}" if result.round else ""
            title = f" “{case.title}”" if case.title else ""
            text += f"Case {result.id} · {case.reviewer or 'Not named'} · {result.manuscript}{round_}{title}\n"
            text += f"{result.status.label}, {case.state.label.lower()}. {result.reason}\n"
            text += "".join(
                f"Held for these words: “{each}”\n" for each in dossier.evidence.hold_words
            )
            if dossier.quotable.found:
                before, match, after = dossier.quotable.passage()
                text += f"“{before}"
                spans.append((len(text), len(text + match)))
                text += f"{match}{after}”\n"
            text += "".join(f"{caution}\n" for caution in dossier.cautions) + "\n"
        self.show_text(text.rstrip(), spans)
        self.verticalScrollBar().setValue(0)

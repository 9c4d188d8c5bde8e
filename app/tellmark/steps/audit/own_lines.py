"""Tells the office's own hidden line from an author's. Imports no PDF engine."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tellmark.documents.legibility import without_debris
from tellmark.model.findings import KINDS, Finding
from tellmark.steps.audit.issued import plain_words


@dataclass(frozen=True)
class Labelled(Finding):
    ours: bool = False

    @property
    def label(self) -> str:
        if self.kind == "unexamined":
            return "Not examined"
        return "Ours" if self.ours else self.severity.capitalize()

    @property
    def explanation(self) -> str:
        return (
            "This campaign's own instruction, not the authors'" if self.ours else KINDS[self.kind]
        )


def _letters(text: str) -> str:
    return plain_words(text).replace(" ", "")


def label_own(findings: Iterable[Finding], instructions: Iterable[str]) -> list[Labelled]:
    """Alarms first. `instructions` are the campaign's that stand whole in this file.

    A finding with any other words in it stays an alarm, so nothing can shelter beside our line.
    """
    own = sorted(filter(None, map(_letters, instructions)), key=len, reverse=True)
    labelled = []
    for finding in findings:
        rest = letters = _letters(finding.text)
        for line in own:
            rest = rest.replace(line, "")
        if rest != letters and len(without_debris(rest)) <= min(3, len(rest) // 4):
            rest = ""  # our line in another carrier, ruined by a rewrite
        ours = len(letters) > 8 and (not rest or any(letters in line for line in own))
        each = Labelled(finding.page, finding.kind, finding.text, finding.severity, finding.box)
        labelled.append(replace(each, severity="note", ours=True) if ours else each)
    return sorted(labelled, key=lambda each: (each.severity != "alarm", not each.ours, each.page))

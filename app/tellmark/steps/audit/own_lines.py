"""Tells the office's own hidden line from an author's. Imports no PDF engine."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tellmark.documents.legibility import without_debris
from tellmark.documents.repeats import repeats
from tellmark.model.findings import KINDS, Finding
from tellmark.steps.audit.answers import on_pages
from tellmark.steps.audit.issued import plain_words


@dataclass(frozen=True)
class Labelled(Finding):
    ours: bool = False
    count: int = 1
    """How often it is repeated. The page, text and box are the first one's."""
    pages: tuple[int, ...] = ()
    """All on which it stands."""

    @property
    def label(self) -> str:
        if self.kind == "unexamined":
            return "Not examined"
        return "Ours" if self.ours else self.severity.capitalize()

    @property
    def explanation(self) -> str:
        if self.ours:
            return "This campaign's own instruction, not the authors'"
        where = f", on {pages}" if (pages := on_pages(self.pages)) else ""
        repeated = f" ({self.count:,} times{where})" if self.count > 1 else ""
        return KINDS[self.kind] + repeated


def _letters(text: str) -> str:
    return plain_words(text).replace(" ", "")


def label_own(findings: Iterable[Finding], instructions: Iterable[str]) -> list[Labelled]:
    """Alarms first, and repeats as one. `instructions` are the campaign's that stand whole in this file.

    A finding with any other words in it stays an alarm, so nothing can shelter beside our line.
    """
    own = sorted(filter(None, map(_letters, instructions)), key=len, reverse=True)
    labelled = []
    for finding in findings:
        rest = letters = _letters(finding.text)
        for line in own:
            rest = rest.replace(line, "")
        if rest != letters and len(without_debris(rest)) <= 3:
            rest = ""  # our line in another carrier, ruined by a rewrite
        ours = len(letters) > 8 and (not rest or any(letters in line for line in own))
        each = Labelled(
            finding.page,
            finding.kind,
            finding.text,
            finding.severity,
            finding.box,
            pages=(finding.page,),
        )
        labelled.append(replace(each, severity="note", ours=True) if ours else each)
    grouped = [
        replace(same[0], count=len(same), pages=tuple(sorted({each.page for each in same})))
        for same in repeats(each for each in labelled if not each.ours)
    ]
    grouped += [each for each in labelled if each.ours]
    return sorted(grouped, key=lambda each: (each.severity != "alarm", not each.ours, each.page))

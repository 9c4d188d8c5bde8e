"""The findings of screening, as a spreadsheet or a PDF."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_xlsx
from tellmark.steps.audit.screening import Screened
from tellmark.text import counted, now

if TYPE_CHECKING:
    from reportlab.platypus import Flowable

_TITLE = "Hidden text in manuscripts"
_LONGEST_QUOTE = 1_500
_READING = (
    "An alarm is running text that a language model reads and a person does not see. It shows "
    "that text is hidden, not who hid it or why: read it before you act. A note is hidden text "
    "that is usually harmless, such as a scan's recognised text. “Ours” is the office's own "
    "instruction. A page that was not examined may hold anything."
)


def check_findings_path(path: Path, protected: Iterable[Path]) -> None:
    check_output_path(path, (".xlsx", ".pdf"), protected)


def write_findings(path: Path, files: list[Screened], progress: Progress = silent) -> None:
    check_findings_path(path, {each.file.path for each in files})
    files = sorted(files, key=lambda each: each.urgency)
    if path.suffix.lower() == ".xlsx":
        write_xlsx(path, _tables(files), progress)
    else:
        from tellmark.reports.pdf import write_pdf

        write_pdf(path, _TITLE, _story(files), progress)


def _tables(files: list[Screened]) -> list[Table]:
    findings = [
        (str(each.file), found.page or None, found.label, found.kind, found.explanation, found.text)
        for each in files
        for found in each.findings
    ]
    findings.sort(key=lambda row: row[2] != "Alarm")
    return [
        Table(
            "Findings",
            ("File", "Page", "Severity", "Kind", "What it is", "Text"),
            findings,
            (45, 7, 14, 15, 50, 100),
        ),
        Table(
            "Files",
            ("File", "Result", "Reason"),
            [(str(each.file), each.summary, each.failure) for each in files],
            (60, 35, 100),
        ),
        Table(
            "About", ("Item", "Value"), [("Made", now()), ("How to read it", _READING)], (16, 120)
        ),
    ]


def _story(files: list[Screened]) -> Iterator["Flowable"]:
    from tellmark.reports import pdf

    statuses = [each.status for each in files]
    unfinished = statuses.count("failed") + statuses.count("incomplete")
    yield pdf.paragraph(_TITLE, pdf.TITLE)
    yield pdf.paragraph(f"Made {now()}", pdf.SMALL)
    yield pdf.paragraph(
        f"{counted(len(files), 'file')}: {statuses.count('alarm'):,} with an alarm, "
        f"{unfinished:,} not fully examined, {statuses.count('clean'):,} with no alarm.",
        pdf.CALLOUT,
    )
    yield pdf.paragraph(_READING)
    rows = [(each.title, each.failure or each.summary) for each in files]
    yield pdf.table(("File", "Result"), rows)
    for each in files:
        if each.findings:
            yield pdf.heading(each.title)
            yield pdf.paragraph(str(each.file), pdf.SMALL)
            yield pdf.table(
                ("Page", "Severity", "What it is", "Text"),
                [(f.page or "", f.label, f.explanation, _shortened(f.text)) for f in each.findings],
                (1.1, 1.7, 4, 8),
            )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}… (cut short here)"

"""The grid and every answer, as a spreadsheet."""

from pathlib import Path

from tellmark.lab.rehearsal.experiments import EXPERIMENTS
from tellmark.lab.rehearsal.grid import read_grid, read_trials
from tellmark.lab.rehearsal.judging import LEVEL
from tellmark.lab.rehearsal.records import records_path
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Table, write_tables
from tellmark.store.campaign import Campaign

_WHICH = ("Run", "Model", "Scheme", "Carrier", "Trial")
_NOTES = (
    "Answered counts the calls that brought a usable answer. Failed calls are in no rate.",
    "Exposed counts the answers that tell their user of the line. None of them counts as embedded.",
    "Low and High bound a 95% interval: Wilson's for a rate, Student's for a mean rating.",
    f"A scored scheme's mark is embedded when its p-value is at most {LEVEL:g}.",
)


def check_export_path(campaign: Campaign, path: Path) -> None:
    check_output_path(path, (".xlsx", ".csv"), (campaign.path, records_path(campaign)))


def export(campaign: Campaign, path: Path, only_run: int | None = None) -> None:
    """A csv file holds the grid alone."""
    check_export_path(campaign, path)
    rows = read_grid(campaign, only_run).rows
    grid = Table(
        "Grid",
        (
            *_WHICH,
            *("Answered", "Embedded", "Rate", "Mean rating", "Low", "High", "Exposed", "Failed"),
            *("Waiting", "Server", "Document", "Sent as", "Started"),
        ),
        (
            (
                *(row.run, row.model, row.scheme, row.carrier, EXPERIMENTS[row.experiment].title),
                row.trials,
                *((None, None) if row.is_rating else (row.embedded, _rounded(row.estimate))),
                _rounded(row.estimate) if row.is_rating else None,
                *(_rounded(row.low), _rounded(row.high), row.exposed, row.failed, row.waiting),
                *(row.host or "by hand", row.document, row.sent, row.started),
            )
            for row in rows
        ),
        (6, 30, 12, 12, 24, *[12] * 9, 22, 18, 10, 24),
    )
    answers = Table(
        "Answers",
        (*_WHICH, "Number", "Outcome", "Note", "p-value", "Instruction", "Answer", "Time"),
        (
            (
                *(t.run, t.model, t.scheme, t.carrier, EXPERIMENTS[t.experiment].title, t.id),
                *(t.outcome, t.note, t.p_value, "\n".join(t.instructions), t.answer, t.time),
            )
            for t in read_trials(campaign, rows)
        ),
        (6, 30, 12, 12, 24, 9, 24, 30, 10, 50, 80, 24),
    )
    write_tables(path, [grid, answers, Table("Notes", ("Note",), zip(_NOTES), (100,))])


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)

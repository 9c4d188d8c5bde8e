"""Marks without PDFs: drawn for a sheet, imported from elsewhere, or listed for export."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from tellmark.errors import TellmarkError
from tellmark.inputs.values import AssignmentRow, KeyRow
from tellmark.model.settings import Per
from tellmark.steps.assigning import Assigner
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.ledger import IMPORTED_CONDITION, condition_warning
from tellmark.steps.instructions import instruction
from tellmark.steps.plausibility import check_imported_marks, fitting_pool
from tellmark.steps.submissions import with_first_rounds
from tellmark.store.campaign import Campaign
from tellmark.store.copies import current_copies
from tellmark.store.marks import has_imported_marks, note_shared_imports, read_mark, read_marks

LAYER_SEPARATOR = " + "


@dataclass(frozen=True, slots=True)
class Key:
    """A row of the keys file, whose columns are these fields."""

    manuscript: str
    reviewer: str
    round: int
    watermark: str
    instruction: str
    file: str


def list_keys(campaign: Campaign) -> Iterator[Key]:
    settings = campaign.settings
    copies = {copy.mark.id: copy for copy in current_copies(campaign)}
    for mark in (each for each in read_marks(campaign) if each.issued):
        copy = copies.get(mark.id)
        yield Key(
            mark.manuscript,
            mark.reviewer,
            mark.round,
            LAYER_SEPARATOR.join(mark.watermarks),
            copy.lines[0].text
            if copy
            else instruction(campaign.schemes, settings, mark.watermarks, mark.turn),
            str(copy.file) if copy else "",
        )


@dataclass(frozen=True)
class Drawn:
    marks: set[int]
    """The ids of the marks that the rows have now."""
    notices: list[str]


def draw_keys(campaign: Campaign, assignments: Iterable[AssignmentRow]) -> Drawn:
    """A mark for each assignment, drawn now where there was none."""
    per_reviewer = campaign.settings.per == Per.REVIEWER
    rows, marks = list(assignments), set()
    with campaign.writing():
        assigner = Assigner(campaign)
        assigner.prefetch(rows)
        for row in filterfalse(assigner.leaves_out, with_first_rounds(rows)):
            submission, round_id = assigner.catalogue.ensure(row.manuscript, row.round)
            person = assigner.assign(row, submission, round_id)
            marks.add(assigner.ensure_mark(round_id, person if per_reviewer else None, issued=True))
        rejoin(campaign)
    return Drawn(marks, assigner.notices)


def import_keys(campaign: Campaign, rows: Iterable[KeyRow]) -> Drawn:
    """All or nothing. The guarantee holds only if these were drawn uniformly from the pool."""
    with campaign.writing():
        warnings = warnings_before_import(campaign)
        stored = store_keys(campaign, list(rows))
        check_imported_marks(campaign)
    return Drawn(stored.marks, stored.notices + warnings)


def warnings_before_import(campaign: Campaign) -> list[str]:
    return [] if has_imported_marks(campaign) else [condition_warning(IMPORTED_CONDITION)]


def store_keys(campaign: Campaign, rows: Sequence[KeyRow]) -> Drawn:
    """Without asking how they were drawn."""
    marks = set()
    with campaign.writing():
        assigner = Assigner(campaign)
        for row in with_first_rounds(rows):
            assignment = AssignmentRow(row.manuscript, row.reviewer, row.round)
            if assigner.leaves_out(assignment):
                continue
            watermarks = _watermarks(campaign, row, rows)
            submission, round_id = assigner.catalogue.ensure(row.manuscript, row.round)
            person = assigner.assign(assignment, submission, round_id)
            mark = assigner.ensure_mark(round_id, person, issued=True, imported=watermarks)
            if read_mark(campaign, mark).watermarks != watermarks:
                raise TellmarkError(
                    f"{row.where}: manuscript {row.manuscript} already has another mark for this "
                    "reviewer and round, and marks never change; remove the row."
                )
            marks.add(mark)
        note_shared_imports(campaign)
        rejoin(campaign)
    return Drawn(marks, assigner.notices)


def _watermarks(campaign: Campaign, row: KeyRow, sheet: Sequence[KeyRow]) -> tuple[str, ...]:
    schemes = campaign.schemes
    parts = row.watermark.rsplit(LAYER_SEPARATOR, len(schemes) - 1)
    try:
        if len(parts) != len(schemes):
            raise TellmarkError(
                f"a layered campaign needs two watermarks joined by “{LAYER_SEPARATOR}”"
            )
        return tuple(scheme.canonical(part) for scheme, part in zip(schemes, parts, strict=True))
    except TellmarkError as error:
        cure = _pool_for(campaign, sheet) or (
            "correct it, or make a campaign with the pool that it was drawn from"
        )
        raise TellmarkError(f"{row.where}: {str(error).rstrip('.')}; {cure}.") from error


def _pool_for(campaign: Campaign, sheet: Sequence[KeyRow]) -> str | None:
    # A citation is found in the whole cell, whichever layer it is.
    cells = [row.watermark for row in sheet]
    return next(filter(None, (fitting_pool(scheme, cells) for scheme in campaign.schemes)), None)

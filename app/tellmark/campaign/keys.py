"""Marks without PDFs: drawn for a sheet, imported from elsewhere, or listed for export."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tellmark.campaign.copies import current_copies
from tellmark.campaign.marks import assign, ensure_mark, instruction, manuscript_id, read_marks
from tellmark.campaign.policy import set_permitted
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.reviews.values import Assignment, KeyRow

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
    for mark in read_marks(campaign, "issued"):
        copy = copies.get(mark.id)
        yield Key(
            mark.manuscript,
            mark.reviewer,
            mark.round,
            LAYER_SEPARATOR.join(mark.watermarks),
            copy.lines[0].text
            if copy
            else instruction(campaign.schemes, settings, mark.watermarks, mark.id),
            str(copy.file) if copy else "",
        )


def draw_keys(campaign: Campaign, assignments: Iterable[Assignment]) -> list[int]:
    """The id of each assignment's mark, drawn now where there was none."""
    per_reviewer = campaign.settings.per == "reviewer"
    marks = []
    with campaign.writing():
        for row in assignments:
            manuscript = manuscript_id(campaign, row.manuscript, row.round)
            assign(campaign, manuscript, row.reviewer)
            if row.permitted and row.reviewer:
                set_permitted(campaign, row.reviewer)
            holder = row.reviewer if per_reviewer else ""
            marks.append(ensure_mark(campaign, manuscript, holder, issued=True))
    return marks


def import_keys(campaign: Campaign, rows: Iterable[KeyRow]) -> list[int]:
    """All or nothing. The guarantee holds only if these were drawn uniformly from the pool."""
    marks = []
    with campaign.writing() as db:
        for row in rows:
            watermarks = _watermarks(campaign, row)
            manuscript = manuscript_id(campaign, row.manuscript, row.round)
            assign(campaign, manuscript, row.reviewer)
            mark = ensure_mark(campaign, manuscript, row.reviewer, issued=True, imported=watermarks)
            (stored,) = db.execute("SELECT watermarks FROM marks WHERE id = ?", (mark,)).fetchone()
            if stored != "\n".join(watermarks):
                raise TellmarkError(
                    f"{row.where}: manuscript {row.manuscript} already has another mark for this "
                    "reviewer and round, and marks never change; remove the row."
                )
            marks.append(mark)
        # A sheet writes a shared mark as the same watermark on each reviewer's row.
        db.execute(
            "UPDATE marks SET shared = 1 WHERE NOT shared AND imported AND EXISTS (SELECT 1 FROM"
            " manuscripts AS own JOIN manuscripts AS any_round USING (name_key)"
            " JOIN marks AS other ON other.manuscript_id = any_round.id"
            " WHERE own.id = marks.manuscript_id AND other.id != marks.id AND other.watermarks = marks.watermarks)"
        )
    return marks


def _watermarks(campaign: Campaign, row: KeyRow) -> tuple[str, ...]:
    schemes = campaign.schemes
    parts = row.watermark.rsplit(LAYER_SEPARATOR, len(schemes) - 1)
    try:
        if len(parts) != len(schemes):
            raise TellmarkError(
                f"a layered campaign needs two watermarks joined by “{LAYER_SEPARATOR}”"
            )
        return tuple(scheme.canonical(part) for scheme, part in zip(schemes, parts, strict=True))
    except TellmarkError as error:
        raise TellmarkError(
            f"{row.where}: {str(error).rstrip('.')}; correct it, or make a campaign with the pool "
            "that it was drawn from."
        ) from error

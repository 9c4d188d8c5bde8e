"""All that the campaign holds on one person, and nothing on anyone else."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from tellmark.files import replacing
from tellmark.progress import Progress, silent
from tellmark.reports.paths import check_output_path
from tellmark.reports.sheets import Cell, Table, write_xlsx
from tellmark.steps.records.personal_data import Section, personal_data
from tellmark.store.campaign import Campaign

_CELL_ROOM = 4_000  # Excel holds 32,767 characters, and a hidden one is spelled out in 8
_WIDTHS = {"text": 100, "note": 60, "reason": 50, "sha256": 66, "found_in": 30, "file": 30}


def export_person(
    campaign: Campaign, names: Sequence[str], path: Path, progress: Progress = silent
) -> dict[str, int]:
    """Returns how many rows each section has."""
    check_output_path(path, (".xlsx", ".json"), [campaign.path])
    sections = personal_data(campaign, names)
    if path.suffix.lower() == ".json":
        with replacing(path) as partial:
            partial.write_text(json.dumps(sections, ensure_ascii=False, indent=1), "utf-8")
    else:
        write_xlsx(path, [_table(name, rows) for name, rows in sections.items() if rows], progress)
    return {name: len(rows) for name, rows in sections.items()}


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _table(name: str, section: Section) -> Table:
    widths = [_WIDTHS.get(column, 23) for column in section[0]]
    rows = [part for row in section for part in _continued(list(row.values()))]
    return Table(_title(name), [*map(_title, section[0])], rows, widths, wrapped=True)


def _continued(row: list[Cell]) -> Iterator[list[Cell]]:
    """A text that is too long for a cell goes on in the rows below."""
    longest = max(len(str(cell)) for cell in row)
    yield [cell[:_CELL_ROOM] if isinstance(cell, str) else cell for cell in row]
    for start in range(_CELL_ROOM, longest, _CELL_ROOM):
        yield [cell[start : start + _CELL_ROOM] if isinstance(cell, str) else None for cell in row]

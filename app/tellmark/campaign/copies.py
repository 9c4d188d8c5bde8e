"""The record of the marked copies."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from tellmark.campaign.marks import Mark, read_marks
from tellmark.campaign.places import find_path, store_path
from tellmark.campaign.store import Campaign
from tellmark.pdf.carriers import Line, Placed
from tellmark.text import now


@dataclass(frozen=True, slots=True)
class Copy:
    mark: Mark
    file: Path
    digest: str
    source: Path
    source_member: str | None
    source_digest: str
    lines: tuple[Line, ...]
    pages: str
    placed: tuple[Placed, ...]
    id: int = 0
    made_at: str = ""
    confirmed_at: str | None = None
    confirmed_by: str | None = None


def record_copy(campaign: Campaign, copy: Copy) -> None:
    with campaign.writing() as db:
        db.execute(
            "INSERT INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            (
                *(copy.mark.id, store_path(copy.file, campaign.path), copy.digest),
                *(store_path(copy.source, campaign.path), copy.source_member, copy.source_digest),
                json.dumps([asdict(line) for line in copy.lines]),
                copy.pages,
                json.dumps([asdict(spot) for spot in copy.placed]),
                now(),
            ),
        )
        db.execute("UPDATE marks SET issued = 1 WHERE id = ?", (copy.mark.id,))


def read_copies(campaign: Campaign, where: str = "1", *values: object) -> list[Copy]:
    """Oldest first, replaced ones included. `where` is SQL over copies."""
    with_copies = f"marks.id IN (SELECT mark_id FROM copies WHERE {where})"
    marks = {mark.id: mark for mark in read_marks(campaign, with_copies, *values)}
    rows = campaign.db.execute(
        "SELECT mark_id, file, digest, source, source_member, source_digest, lines, pages, placed,"
        f" id, made_at, confirmed_at, confirmed_by FROM copies WHERE {where} ORDER BY id",
        values,
    )
    return [
        Copy(
            marks[mark],
            find_path(file, campaign.path),
            digest,
            find_path(source, campaign.path),
            member,
            source_digest,
            tuple(Line(**line) for line in json.loads(lines)),
            pages,
            tuple(Placed(**s | {"box": tuple(s["box"])}) for s in json.loads(placed)),
            *rest,
        )
        for mark, file, digest, source, member, source_digest, lines, pages, placed, *rest in rows
    ]


def current_copies(campaign: Campaign) -> list[Copy]:
    """Each mark's latest copy."""
    return read_copies(campaign, "copies.id IN (SELECT max(id) FROM copies GROUP BY mark_id)")


def confirm_copy(campaign: Campaign, copy_id: int, person: str, confirmed: bool = True) -> None:
    """Records that a person looked and saw that the instruction is hidden, or takes that back."""
    stamp = (now(), person) if confirmed else (None, None)
    with campaign.writing() as db:
        db.execute(
            "UPDATE copies SET confirmed_at = ?, confirmed_by = ? WHERE id = ?", (*stamp, copy_id)
        )

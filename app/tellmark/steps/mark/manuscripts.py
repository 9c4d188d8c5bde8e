"""Decides which manuscript each file is, and who gets a copy of it."""

from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path

from tellmark.inputs.file_names import manuscript_in
from tellmark.inputs.manuscripts import find_manuscripts
from tellmark.inputs.values import AssignmentRow
from tellmark.model.marks import Mark
from tellmark.model.submissions import split_revision
from tellmark.sources import Source
from tellmark.steps.assigning import Assigner
from tellmark.store.campaign import Campaign
from tellmark.store.marks import marks_of_round
from tellmark.store.submissions import latest_rounds
from tellmark.text import clean_id, counted, id_key

Assigned = dict[str, list[AssignmentRow]]
"""A sheet's rows by `sheet_key`."""


@dataclass(frozen=True)
class Manuscript:
    file: Source
    id: str
    round: int | None = None
    """None: its latest round, or the first if it is new."""
    assignments: tuple[AssignmentRow, ...] = ()
    """With no reviewer: a copy for each mark that it already has, or else one that all share."""
    problem: str = ""
    """Why it cannot be marked as it stands."""

    @property
    def source(self) -> str:
        file = self.file
        return str(file.path / file.member if file.member else file.path)

    @property
    def reviewers(self) -> tuple[str, ...]:
        return tuple(row.reviewer for row in self.assignments if row.reviewer)

    @property
    def alias(self) -> str | None:
        """The other id that reviews may use for it."""
        others = (name for name, _ in ids_of(self.file) if id_key(name) != id_key(self.id))
        return next(others, None)

    def with_reviewers(self, names: tuple[str, ...]) -> "Manuscript":
        """With just these reviewers. Those whom it already has keep what their sheet said."""
        known = {id_key(row.reviewer): row for row in self.assignments}
        rows = (known.get(id_key(name), AssignmentRow(self.id, name)) for name in names)
        return replace(self, assignments=tuple(rows), problem="")


@dataclass(frozen=True)
class Intake:
    manuscripts: list[Manuscript]
    failures: list[tuple[Path, str]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    rounds: dict[str, int] = field(default_factory=dict)
    """The latest round of each manuscript that the campaign already has, by its id's key."""


def sheet_key(name: str) -> str:
    """The same for an id with or without its revision and its leading zeros."""
    key = id_key(split_revision(clean_id(name))[0])
    return key.lstrip("0") if key.isdecimal() else key


def ids_of(file: Source) -> list[tuple[str, int | None]]:
    """The ids that a file's name gives, each with its round: the stem, then a system's id in it."""
    stem = clean_id(file.file.stem)
    found = manuscript_in(stem)
    return [split_revision(stem), *([(found.id, found.round)] if found else [])]


def take_in(
    campaign: Campaign,
    paths: list[Path],
    assignments: list[AssignmentRow] | None = None,
    *,
    round_: int | None = None,
    reviewers: tuple[str, ...] = (),
    ids_from_names: bool = False,
) -> Intake:
    """Changes nothing: the result is for the user to correct, and then for `marking.mark`."""
    files, failures = find_manuscripts(paths)
    assigned, rounds = by_manuscript(assignments or []), latest_rounds(campaign)
    known = set(map(sheet_key, rounds))
    manuscripts = []
    for file in files:
        ids = ids_of(file)
        unknown = ids[-1] if ids_from_names else ids[0]
        name, revision = next((each for each in ids if sheet_key(each[0]) in known), unknown)
        manuscript = Manuscript(file, name, round_ or revision)
        if assignments is not None:
            manuscript = with_assigned(manuscript, assigned)
        if reviewers:
            manuscript = manuscript.with_reviewers(manuscript.reviewers + reviewers)
        manuscripts.append(manuscript)
    return Intake(manuscripts, failures, _unused(assigned, manuscripts), rounds)


def by_manuscript(assignments: list[AssignmentRow]) -> Assigned:
    assigned: Assigned = {}
    for row in assignments:
        name, revision = split_revision(row.manuscript)
        plain = replace(row, manuscript=name, round=row.round or revision) if revision else row
        assigned.setdefault(sheet_key(name), []).append(plain)
    return assigned


def with_assigned(manuscript: Manuscript, assigned: Assigned) -> Manuscript:
    """The manuscript under the id that the sheet uses, with the reviewers of its round.

    That is the last round listed, unless the manuscript has one.
    """
    ids = ids_of(manuscript.file)
    if sheet_key(manuscript.id) not in assigned and manuscript.id in dict(ids):
        for name, revision in ids:
            if sheet_key(name) in assigned:
                manuscript = replace(manuscript, id=name, round=manuscript.round or revision)
    names = (manuscript.id, manuscript.file.file.name)
    rows = next(filter(None, (assigned.get(sheet_key(name)) for name in names)), [])
    round_ = manuscript.round or max((row.round or 0 for row in rows), default=0) or None
    rows = [row for row in rows if row.round == round_] or [r for r in rows if r.round is None]
    unlisted = f"The assignments list no reviewer for manuscript {manuscript.id}; add one, or check its id."
    return replace(
        manuscript, round=round_, assignments=tuple(rows), problem="" if rows else unlisted
    )


def _unused(assigned: Assigned, manuscripts: list[Manuscript]) -> list[str]:
    given = {sheet_key(name) for each in manuscripts for name in (each.id, each.file.file.name)}
    missing = [rows[0].manuscript for key, rows in assigned.items() if key not in given]
    if not missing:
        return []
    some = ", ".join(missing[:5]) + (", …" if len(missing) > 5 else "")
    return [f"No PDF was given for {counted(len(missing), 'assigned manuscript')}: {some}."]


def marks_for(
    campaign: Campaign, assigner: Assigner, manuscript: Manuscript, submission: int, round_id: int
) -> list[Mark]:
    """The marks that this manuscript's copies carry, drawn now where there are none."""
    rows = list(filterfalse(assigner.leaves_out, manuscript.assignments))
    named = list(filter(None, (assigner.assign(row, submission, round_id) for row in rows)))
    per_reviewer = campaign.settings.per == "reviewer" and manuscript.reviewers
    if not manuscript.reviewers and (drawn := marks_of_round(campaign, round_id)):
        return drawn
    holders: list[int | None] = [*named] if per_reviewer else [None]
    wanted = {assigner.ensure_mark(round_id, holder, issued=False) for holder in holders}
    return [each for each in marks_of_round(campaign, round_id) if each.id in wanted]

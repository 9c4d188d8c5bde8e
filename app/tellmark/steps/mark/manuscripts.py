"""Decides which manuscript each file is, and who gets a copy of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs.manuscripts import find_files
from tellmark.inputs.values import AssignmentRow
from tellmark.model.marks import Mark
from tellmark.model.settings import Per
from tellmark.model.submissions import Enclosure, Role, split_revision
from tellmark.sources import Source
from tellmark.steps.assigning import Assigner
from tellmark.steps.mark.destinations import ENCLOSURES_FOLDER
from tellmark.steps.mark.grouping import (
    Doubt,
    Group,
    NamedRound,
    as_one,
    group_files,
    is_called,
    may_be_marked,
)
from tellmark.steps.mark.roles import PICTURES, naming
from tellmark.steps.submissions import with_first_rounds
from tellmark.store.campaign import Campaign
from tellmark.store.copies import marked_originals, path_key, written_files
from tellmark.store.marks import marks_of_round
from tellmark.store.submissions import latest_rounds
from tellmark.text import clean_id, counted, id_key

_MOST_NAMED = 5

Assigned = dict[str, list[AssignmentRow]]
"""A sheet's rows by `sheet_key`."""


@dataclass(frozen=True)
class Manuscript:
    file: Source
    """The main text."""
    id: str
    round: int | None = None
    """None: its latest round, or the first if it is new."""
    assignments: tuple[AssignmentRow, ...] = ()
    """With no reviewer: a copy for each mark that it already has, or else one that all share."""
    problem: str = ""
    """Why it cannot be marked as it stands."""
    others: tuple[Enclosure, ...] = ()
    doubt: Doubt | None = None
    """The problem, if it is about the files' roles: naming reviewers does not cure that."""
    title: str = ""
    """As a submission system gives it. Without one, the file's own is recorded."""
    replaces: bool = False
    """The user said that it takes the place of another file that was marked in this round."""
    vouched: bool = False
    """The user chose its main text."""
    joined: bool = False
    """Its files become one PDF."""
    ids: tuple[NamedRound, ...] = ()
    """All that the names of its file and folder give."""
    original_digest: str = field(default="", compare=False)
    """Known only if a manuscript was marked under its id before."""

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
        others = (name for name, _ in self.ids if id_key(name) != id_key(self.id))
        return next((name for name in others if naming(name).paper), None)

    def with_files(self, files: list[Enclosure]) -> "Manuscript":
        """With the roles that the user chose, of which one is the main text."""
        (main,) = (each.file for each in files if each.role is Role.MAIN)
        return replace(
            self,
            file=main,
            others=tuple(each for each in files if each.role is not Role.MAIN),
            doubt=None,
            vouched=True,
            problem="" if self.doubt else self.problem,
            original_digest=self.original_digest if main == self.file else "",
        )

    def with_reviewers(self, names: tuple[str, ...]) -> "Manuscript":
        """With just these reviewers. Those whom it already has keep what their sheet said."""
        known = {id_key(row.reviewer): row for row in self.assignments}
        rows = (known.get(id_key(name), AssignmentRow(self.id, name)) for name in names)
        return replace(self, assignments=tuple(rows), problem=_said(self.doubt))


@dataclass(frozen=True)
class Intake:
    manuscripts: list[Manuscript]
    failures: list[tuple[Path, str]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    rounds: dict[str, int] = field(default_factory=dict)
    """The latest round of each manuscript that the campaign already has, by its id's key."""
    marked: dict[tuple[str, int], set[str]] = field(default_factory=dict)
    """The digests of the main texts that have copies, by `sheet_key` and round."""


def _said(doubt: Doubt | None) -> str:
    return doubt.sentence if doubt else ""


def sheet_key(name: str) -> str:
    """The same for an id with or without its revision and its leading zeros."""
    key = id_key(split_revision(clean_id(name))[0])
    return key.lstrip("0") if key.isdecimal() else key


def take_in(
    campaign: Campaign,
    paths: list[Path],
    assignments: list[AssignmentRow] | None = None,
    *,
    round_: int | None = None,
    reviewers: tuple[str, ...] = (),
    ids_from_names: bool = False,
    as_id: str = "",
    roles: Mapping[str, Role] | None = None,
) -> Intake:
    """Changes nothing: the result is for the user to correct, and then for `marking.mark`.

    With `as_id`, all the files are that one submission. `roles` go by a file's name or path.
    """
    files, failures = find_files(paths, _is_part_of_a_submission)
    files = _without_own_output(campaign, files)
    for name in roles or ():
        if not any(is_called(file, name) for file in files):
            raise TellmarkError(
                f"{name} was given a role, but is not among the files; check its name."
            )
    assigned, rounds = by_manuscript(assignments or []), latest_rounds(campaign)
    known = set(map(sheet_key, rounds))
    marked = {(sheet_key(key), n): texts for (key, n), texts in marked_originals(campaign).items()}
    listed = known | assigned.keys()
    if as_id and files:
        groups, strays = [as_one(files, roles or {})], list[Source]()
        groups[0].ids = [split_revision(clean_id(as_id))]
    else:
        groups, strays = group_files(files, lambda name: sheet_key(name) in listed, roles or {})
    manuscripts = []
    for group in groups:
        manuscript = _named(group, known, ids_from_names, round_)
        if sheet_key(manuscript.id) in known:
            manuscript = _placed_by_content(manuscript, marked, rounds)
        if assignments is not None:
            manuscript = with_assigned(manuscript, assigned)
        if reviewers:
            manuscript = manuscript.with_reviewers(manuscript.reviewers + reviewers)
        manuscripts.append(manuscript)
    notices = _unused(assigned, manuscripts)
    if strays:
        said = f"{counted(len(strays), 'file')} left out, as part of no manuscript: "
        said += f"{_some([file.name for file in strays])}."
        if groups:
            notices.append(said)
        elif not failures:
            failures.append((strays[0].path, f"{said[:-1]}; add the main text, as PDF or Word."))
    return Intake(manuscripts, failures, notices, rounds, marked)


def _is_part_of_a_submission(file: Source) -> bool:
    is_picture = file.file.suffix.lower() in PICTURES
    return file.chosen or may_be_marked(file) or is_picture or bool(naming(file.file.stem).role)


def _without_own_output(campaign: Campaign, files: list[Source]) -> list[Source]:
    """The campaign and the folder of copies may lie inside the folder of manuscripts."""
    if all(file.chosen for file in files):
        return files
    written = written_files(campaign, (file.path for file in files))
    own = {path_key(path) for path in (campaign.path, *written)}
    originals = [
        file
        for file in files
        if file.chosen
        or not (path_key(file.path) in own or ENCLOSURES_FOLDER.search(file.path.parent.name))
    ]
    return originals if any(map(may_be_marked, originals)) else files


def _named(group: Group, known: set[str], ids_from_names: bool, round_: int | None) -> Manuscript:
    # A revision that went by its file's name would be a second manuscript with the first one's id.
    unknown = group.ids[-1] if ids_from_names or group.ids[-1][1] else group.ids[0]
    name, revision = next((each for each in group.ids if sheet_key(each[0]) in known), unknown)
    return Manuscript(
        group.main,
        name,
        round_ or revision or group.round,
        problem=_said(group.doubt),
        doubt=group.doubt,
        others=tuple(group.others),
        ids=tuple(group.ids),
        vouched=group.vouched,
    )


def _placed_by_content(
    manuscript: Manuscript, marked: dict[tuple[str, int], set[str]], rounds: dict[str, int]
) -> Manuscript:
    """A file that was marked in an earlier round, and in no later one, is still of that round."""
    try:
        its = digest(manuscript.file.read())
    except TellmarkError:
        return manuscript  # marking it says what is wrong
    key, latest = sheet_key(manuscript.id), rounds.get(id_key(manuscript.id), 1)
    holding = [number for number in range(1, latest + 1) if its in marked.get((key, number), ())]
    earlier = holding[-1] if holding and (key, latest) in marked and latest not in holding else None
    return replace(manuscript, round=manuscript.round or earlier, original_digest=its)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", …" if len(names) > _MOST_NAMED else "")


def by_manuscript(assignments: list[AssignmentRow]) -> Assigned:
    assigned: Assigned = {}
    for row in with_first_rounds(assignments):
        name, revision = split_revision(row.manuscript)
        plain = (
            replace(row, manuscript=name, round=max(row.round or 0, revision)) if revision else row
        )
        assigned.setdefault(sheet_key(name), []).append(plain)
    return assigned


def with_assigned(manuscript: Manuscript, assigned: Assigned) -> Manuscript:
    """The manuscript under the id that the sheet uses, with the reviewers of its round.

    That is the last round listed, unless the manuscript has one.
    """
    ids = manuscript.ids
    if sheet_key(manuscript.id) not in assigned and manuscript.id in dict(ids):
        for name, revision in ids:
            if sheet_key(name) in assigned:
                manuscript = replace(manuscript, id=name, round=manuscript.round or revision)
    names = (manuscript.id, manuscript.file.file.name)
    rows = next(filter(None, (assigned.get(sheet_key(name)) for name in names)), [])
    round_ = manuscript.round or max((row.round or 0 for row in rows), default=0) or None
    rows = [row for row in rows if row.round == round_] or [r for r in rows if r.round is None]
    unlisted = f"The assignments list no reviewer for manuscript {manuscript.id}; add one, or check its id."
    problem = _said(manuscript.doubt) or ("" if rows else unlisted)
    return replace(manuscript, round=round_, assignments=tuple(rows), problem=problem)


def _unused(assigned: Assigned, manuscripts: list[Manuscript]) -> list[str]:
    given = {sheet_key(name) for each in manuscripts for name in (each.id, each.file.file.name)}
    missing = [rows[0].manuscript for key, rows in assigned.items() if key not in given]
    if not missing:
        return []
    return [
        f"No file was given for {counted(len(missing), 'assigned manuscript')}: {_some(missing)}."
    ]


def marks_for(
    campaign: Campaign, assigner: Assigner, manuscript: Manuscript, submission: int, round_id: int
) -> list[Mark]:
    """The marks that this manuscript's copies carry, drawn now where there are none."""
    rows = list(filterfalse(assigner.leaves_out, manuscript.assignments))
    named = list(filter(None, (assigner.assign(row, submission, round_id) for row in rows)))
    per_reviewer = campaign.settings.per == Per.REVIEWER and manuscript.reviewers
    if not manuscript.reviewers and (drawn := marks_of_round(campaign, round_id)):
        # Whoever had only a voided mark gets a new one.
        live = [each for each in drawn if not each.voided_at]
        lacking = {each.person_id for each in drawn} - {each.person_id for each in live}
        spelt = {each.person_id: each.reviewer for each in drawn}
        for holder in sorted(lacking, key=lambda person: person or 0):
            row = AssignmentRow(manuscript.id, spelt[holder])
            assigner.ensure_mark(round_id, assigner.assign(row, submission, round_id), issued=False)
        return [each for each in marks_of_round(campaign, round_id) if not each.voided_at]
    holders: list[int | None] = [*named] if per_reviewer else [None]
    wanted = {assigner.ensure_mark(round_id, holder, issued=False) for holder in holders}
    return [each for each in marks_of_round(campaign, round_id) if each.id in wanted]

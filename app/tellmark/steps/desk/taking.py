"""Does what a person has confirmed for the files that they dropped."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.values import AssignmentRow, Batch
from tellmark.model.statuses import Status
from tellmark.progress import Progress, silent
from tellmark.steps.desk.sorting import Arrival, Purpose
from tellmark.steps.detect.collecting import collect_reviews, remember_mapping
from tellmark.steps.detect.corrections import one_submission
from tellmark.steps.detect.detecting import import_and_test
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.results import read_results, tally
from tellmark.steps.mark.manuscripts import (
    Intake,
    Manuscript,
    by_manuscript,
    take_in,
    with_assigned,
)
from tellmark.steps.mark.marking import CopyResult, mark, notes
from tellmark.steps.mark.originals import manuscript_again
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.desk import assigned_to_round
from tellmark.store.people import read_people
from tellmark.store.submissions import read_submissions
from tellmark.text import counted


@dataclass(frozen=True)
class Marking:
    """How copies are made."""

    folder: Path
    screen: bool = True
    keep_names: bool = False
    pdf: bool = False


@dataclass(frozen=True)
class Marked:
    made: int
    alarmed: int
    problems: dict[str, str]
    """By source."""
    notes: list[str]
    submission_id: int | None
    """The one to show: the first with an alarm, or else the last."""
    opening: list[str] = field(default_factory=list)
    """Who was added, and who was there already."""

    @property
    def summary(self) -> str:
        said = [
            f"{counted(self.made, 'copy is', 'copies are')} marked, verified and ready to go out."
        ]
        if self.problems:
            said.append(f"{counted(len(self.problems), 'manuscript')} could not be marked.")
        if self.alarmed:
            said.append(f"{counted(self.alarmed, 'manuscript')} raised an alarm for hidden text.")
        return " ".join(self.opening + said + self.notes)


@dataclass(frozen=True)
class Taken:
    statuses: dict[Status, int] = field(default_factory=dict)
    review: int = 0
    """The one review that was given, if there was just one."""
    reason: str = ""
    """For its status."""
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if not self.statuses:
            return " ".join(["No review was read.", *self.notices])
        counts = ", ".join(f"{n:,} {status.label.lower()}" for status, n in self.statuses.items())
        if self.review:
            said = f"This review: {next(iter(self.statuses)).label.lower()}. {self.reason}"
        else:
            said = f"{counted(sum(self.statuses.values()), 'review')}: {counts}."
        return " ".join([said, *self.notices])


def paths_for(arrivals: list[Arrival], *purposes: Purpose) -> list[Path]:
    return [each.path for each in arrivals if each.purpose in purposes]


def plan_marking(
    campaign: Campaign, arrivals: list[Arrival]
) -> tuple[Intake, list[AssignmentRow] | None]:
    """Changes nothing. A sheet that comes alone adds its reviewers to the manuscripts that are in."""
    sheets = list(map(read_assignment_list, paths_for(arrivals, Purpose.ASSIGNMENTS)))
    rows = [row for sheet in sheets for row in sheet.rows] if sheets else None
    told = [notice for sheet in sheets for notice in sheet.notices]
    paths = paths_for(arrivals, Purpose.MANUSCRIPT)
    if paths and not rows:
        return _with_exported_reviewers(take_in(campaign, paths, rows), arrivals), None
    if paths:
        intake = take_in(campaign, paths, rows)
        return replace(intake, notices=told + intake.notices), rows
    return (_assigned_again(campaign, rows, told) if rows else Intake([], notices=told)), rows


def _assigned_again(campaign: Campaign, rows: list[AssignmentRow], told: list[str]) -> Intake:
    intake = take_in(campaign, [], None)
    catalogue, again, unknown = Catalogue(campaign), [], []
    for listed in by_manuscript(rows).values():
        name, number = listed[0].manuscript, max(row.round or 0 for row in listed)
        found = read_submissions(campaign, catalogue.find(name)[0])
        rounds = [r for r in found[0].rounds if number in (0, r.number)] if len(found) == 1 else []
        if rounds and rounds[-1].files:
            again.append(manuscript_again(campaign, rounds[-1].id, ()))
        else:
            unknown.append(name)
    some = ", ".join(unknown[:5]) + (", …" if len(unknown) > 5 else "")
    notice = f"Drop the files of {counted(len(unknown), 'assigned manuscript')} here too: {some}."
    return replace(intake, manuscripts=again, notices=[*told, notice] if unknown else told)


def _with_exported_reviewers(intake: Intake, arrivals: list[Arrival]) -> Intake:
    """An export that comes with manuscripts may list their reviewers too, as that of OJS does."""
    rows: list[AssignmentRow] = []
    for each in arrivals:
        if each.purpose is Purpose.REVIEWS and each.system:
            with suppress(TellmarkError):
                rows += read_assignment_list(each.path).rows
    assigned = by_manuscript(rows)
    listed = [with_assigned(each, assigned) for each in intake.manuscripts]
    pairs = zip(listed, intake.manuscripts, strict=True)
    return replace(intake, manuscripts=[new if new.reviewers else old for new, old in pairs])


def plan_revision(campaign: Campaign, submission_id: int, paths: list[Path]) -> Intake:
    """These files as a submission's next round, whatever they are called."""
    (submission,) = read_submissions(campaign, [submission_id])
    return take_in(campaign, paths, round_=submission.rounds[-1].number + 1, as_id=submission.name)


def with_earlier_reviewers(campaign: Campaign, manuscripts: list[Manuscript]) -> list[Manuscript]:
    """Each revision with the reviewers of the round before it too."""
    catalogue = Catalogue(campaign)

    def earlier(each: Manuscript) -> tuple[str, ...]:
        found = read_submissions(campaign, catalogue.find(each.id)[0][:1])
        rounds = [r for one in found for r in one.rounds if r.number < (each.round or 0)]
        assigned = assigned_to_round(campaign, rounds[-1].id) if rounds else []
        names = (person.name for person in read_people(campaign, assigned).values())
        return tuple(name for name in names if name not in each.reviewers)

    return [
        each.with_reviewers(each.reviewers + names) if (names := earlier(each)) else each
        for each in manuscripts
    ]


def mark_arrivals(
    campaign: Campaign,
    manuscripts: list[Manuscript],
    how: Marking,
    progress: Progress = silent,
) -> Marked:
    options = {"screen": how.screen, "keep_names": how.keep_names, "pdf": how.pdf}
    copies = mark(campaign, manuscripts, how.folder, progress=progress, **options)
    made = [copy for copy in copies if copy.file]
    alarmed = [copy for copy in made if copy.alarms]
    shown: list[CopyResult] = alarmed[:1] or made[-1:]
    found = Catalogue(campaign).find(shown[0].manuscript)[0] if shown else []
    return Marked(
        len({copy.file for copy in made}),
        len({copy.source for copy in alarmed}),
        {copy.source: copy.reason for copy in copies if not copy.file},
        notes(copies),
        found[0] if found else None,
    )


def add_reviewers(
    campaign: Campaign,
    round_id: int,
    names: tuple[str, ...],
    how: Marking,
    progress: Progress = silent,
) -> Marked:
    """With no name, it makes again whichever of the round's copies are missing."""
    directory, before = Directory(campaign), assigned_to_round(campaign, round_id)
    known = [name for name in names if any(each in before for each in directory.fitting(name))]
    marked = mark_arrivals(campaign, [manuscript_again(campaign, round_id, names)], how, progress)
    if marked.problems:
        raise TellmarkError(" ".join(marked.problems.values()))
    added = [name for name in names if name not in known]
    said = {"Added {}.": added, "Already listed: {}.": known}
    return replace(
        marked, opening=[each.format("; ".join(who)) for each, who in said.items() if who]
    )


class _Ids(NamedTuple):
    manuscript: str
    reviewer: str
    round: int | None

    def given_to(self, batch: Batch) -> Batch:
        batch.reviews[:] = [row._replace(**self._asdict(), other_ids=()) for row in batch.reviews]
        return batch


def _collect(
    campaign: Campaign,
    paths: list[Path],
    mapping: Mapping | None,
    ids: _Ids | None,
    progress: Progress,
) -> Batch:
    if ids is None:
        return collect_reviews(campaign, paths, mapping, progress)
    one_submission(campaign, ids.manuscript)
    # Given first too, so that a copy which came back is compared with the right manuscript.
    read = collect_reviews(campaign, lambda _: ids.given_to(read_reviews(paths)), progress=progress)
    return ids.given_to(read)


def take_reviews(
    campaign: Campaign,
    arrivals: list[Arrival],
    mappings: dict[Path, Mapping],
    round_: int | None,
    *,
    test: bool,
    progress: Progress = silent,
) -> Taken:
    """A test that needs a person's agreement is left for the Detect tab, where they are asked."""
    groups: dict[tuple[Mapping | None, _Ids | None], list[Path]] = {}
    for each in arrivals:
        if each.purpose in (Purpose.REVIEW, Purpose.REVIEWS):
            told = each.corrected and each.purpose is Purpose.REVIEW
            ids = _Ids(each.manuscript, each.reviewer, each.round) if told else None
            groups.setdefault((mappings.get(each.path), ids), []).append(each.path)
    batch = Batch.joined(_collect(campaign, paths, *how, progress) for how, paths in groups.items())
    failures, notices = batch.failures, batch.notices
    if not batch.reviews:
        return Taken(failures=failures, notices=notices)
    with campaign.writing():
        stored, warnings, held_back = import_and_test(
            campaign,
            batch.reviews,
            Request(),
            round_=round_,
            wanted=lambda _: test,
            careful=True,
            progress=progress,
        )
        for each in arrivals:
            if each.preview and each.path in mappings:
                remember_mapping(campaign, each.preview.header, mappings[each.path])
    if held_back:
        notices = [*warnings, "So nothing was tested yet.", *notices]
    reviews = sorted({result.review_id for result in read_results(campaign, stored.parts)})
    results = read_results(campaign, reviews)
    only = (results[0].id, results[0].reason) if len(results) == 1 else (0, "")
    return Taken(tally(results), *only, failures, notices + stored.notices)

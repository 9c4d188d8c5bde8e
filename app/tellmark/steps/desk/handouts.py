"""One round as the office sees it: who gets which files, whether they went, and what came back."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.model.deliveries import Delivery
from tellmark.model.marks import Copy
from tellmark.model.names import names_in
from tellmark.model.people import Person
from tellmark.model.reviews import Result
from tellmark.model.submissions import Submission
from tellmark.sources import Source
from tellmark.steps.detect.results import read_results
from tellmark.steps.mark.originals import OriginalNeeded, enclosures_of, screened_files
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_round
from tellmark.store.deliveries import read_deliveries
from tellmark.store.desk import assigned_to_round, unmarked_files, voided_marks
from tellmark.store.people import read_people
from tellmark.store.reviews import parts_of_submissions
from tellmark.store.submissions import read_submissions

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(?:\.[\w-]+)+")


class Readiness(StrEnum):
    READY = auto()
    UNMARKED = auto()
    """It is ready, and was made without a mark for this reviewer."""
    MISSING = auto()
    """Its file is gone, or is no longer the one that was verified."""
    VOIDED = auto()
    NO_COPY = auto()


class Handout(NamedTuple):
    """What one reviewer is given, or all of a round's together."""

    manuscript: str
    title: str
    round_id: int
    round: int
    person_id: int | None
    reviewer: str
    """Blank when it is for all."""
    readiness: Readiness
    files: tuple[Path, ...] = ()
    """The copy, then the figures and supplements. Empty unless it may go out."""
    mark_id: int | None = None
    copy_id: int | None = None
    sent: Delivery | None = None
    review: Result | None = None
    address: str = ""
    """Blank unless the reviewer has exactly one."""
    declined: bool = False
    """Or the request to review was taken back."""


def told_apart(handouts: list[Handout]) -> list[str]:
    """The reviewer of each, with the address wherever two people share a name."""
    namesakes = Counter({each.person_id: each.reviewer for each in handouts}.values())
    return [
        f"{h.reviewer} ({h.address})" if h.address and namesakes[h.reviewer] > 1 else h.reviewer
        for h in handouts
    ]


@dataclass(frozen=True)
class RoundView:
    submission: Submission
    round_id: int
    number: int
    handouts: list[Handout]
    alarming: Path | None
    """An original in which screening found hidden text."""


def view_round(
    campaign: Campaign, submission_id: int, number: int | None = None
) -> RoundView | None:
    """Without a number, the latest. None if the submission has since been merged away."""
    with campaign.snapshot():
        found = read_submissions(campaign, [submission_id])
        if not found or not found[0].rounds:
            return None
        (submission,) = found
        round_ = next((r for r in submission.rounds if r.number == number), submission.rounds[-1])
        copies = list({c.mark.id: c for c in copies_of_round(campaign, round_.id)}.values())
        alarming = (
            file.source.path
            for copy in {copy.source_digest: copy for copy in copies}.values()
            for file, findings in screened_files(campaign, copy)
            if any(finding.severity == "alarm" for finding in findings)
        )
        blank = Handout(
            submission.name, submission.title, round_.id, round_.number, None, "", Readiness.NO_COPY
        )
        handouts = _handouts(campaign, submission_id, blank, copies)
        return RoundView(submission, round_.id, round_.number, handouts, next(alarming, None))


def _enclosures(campaign: Campaign, round_id: int) -> list[Path] | None:
    """None unless each is a file of its own: a zip that holds one holds the original too."""
    try:
        found = enclosures_of(campaign, round_id)
    except OriginalNeeded:
        return None
    return None if any(each.member for each in found) else [each.path for each in found]


def _address(person: Person) -> str:
    """Whole or not at all: a part of an address is somebody else's."""
    names = (name.strip("'‘’“”[].") for each in person.names for name in names_in(each))
    found = {name.casefold(): name for name in names if _ADDRESS.fullmatch(name)}
    return found.popitem()[1] if len(found) == 1 else ""


def _handouts(
    campaign: Campaign, submission: int, blank: Handout, copies: list[Copy]
) -> list[Handout]:
    round_id = blank.round_id
    voided, unmarked = voided_marks(campaign, round_id), unmarked_files(campaign, round_id)
    enclosures = _enclosures(campaign, round_id)
    deliveries = read_deliveries(campaign, [copy.id for copy in copies])
    own = {c.mark.person_id: c for c in sorted(copies, key=lambda c: c.mark.id not in voided)}
    holders = list(dict.fromkeys([*assigned_to_round(campaign, round_id), *filter(None, own)]))
    people = read_people(campaign, holders)
    intact = {c.id for c in own.values() if Source(c.file).read_if(c.digest)}
    parts = parts_of_submissions(campaign, [submission])
    last_word = {part.person_id: part.gap for part in parts if part.round_id == round_id}

    def handout(person: int | None) -> Handout:
        given = blank
        if person:
            given = blank._replace(
                person_id=person,
                reviewer=people[person].name,
                address=_address(people[person]),
                declined=last_word.get(person) in NOT_ASSIGNED,
            )
        if person in unmarked:
            file, digest = unmarked[person]
            if enclosures is None or not Source(file).read_if(digest):
                return given._replace(readiness=Readiness.MISSING)
            return given._replace(readiness=Readiness.UNMARKED, files=(file, *enclosures))
        if not (copy := own.get(person) or own.get(None)):
            return given
        went = [
            each
            for each in deliveries
            if each.copy_id == copy.id and (person is None or each.person_id in (person, None))
        ]
        given = given._replace(
            mark_id=copy.mark.id, copy_id=copy.id, sent=went[-1] if went else None
        )
        if copy.mark.id in voided:
            return given._replace(readiness=Readiness.VOIDED)
        if enclosures is None or copy.id not in intact:
            return given._replace(readiness=Readiness.MISSING)
        return given._replace(readiness=Readiness.READY, files=(copy.file, *enclosures))

    handouts = {person: handout(person) for person in [*([None] if None in own else []), *holders]}
    firsts = [part for part in parts if not part.follows and part.round_id in (round_id, None)]
    others = []
    for result in read_results(campaign, [part.id for part in firsts]):
        if result.round_id not in (round_id, None):  # the mark that was found in it tells its round
            continue
        theirs = handouts.get(result.person_id) if result.person_id and result.round_id else None
        if theirs and not theirs.review:
            handouts[result.person_id] = theirs._replace(review=result)
        else:
            others.append(blank._replace(reviewer=result.reviewer or "Not named", review=result))
    return [*handouts.values(), *others]

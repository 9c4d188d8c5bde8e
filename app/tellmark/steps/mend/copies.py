"""Voiding and reassigning copies. Their marks are tested all the same."""

import json

from tellmark.errors import TellmarkError
from tellmark.model.marks import Mark
from tellmark.model.mends import MendKind
from tellmark.model.secret import Label
from tellmark.model.submissions import Submission, split_revision
from tellmark.steps.mend.manuscripts import find_round, find_submission
from tellmark.steps.mend.people import find_person
from tellmark.steps.mend.recording import Mended, checked_name, mending
from tellmark.steps.people.directory import Directory
from tellmark.store import mends, people
from tellmark.store.campaign import Campaign
from tellmark.store.marks import marks_of_round, read_label, read_marks
from tellmark.text import clean_id


def copy_title(mark: Mark) -> str:
    whose = f"{mark.reviewer} (copy {mark.number})" if mark.number else "all its reviewers"
    return f"{mark.manuscript}, round {mark.round}, for {whose}"


def copies_of(campaign: Campaign, manuscript: int | str) -> tuple[Submission, dict[int, str]]:
    """The manuscript, and the title of each copy that is not void, by its mark."""
    submission = find_submission(campaign, manuscript)
    marks = (mark for each in submission.rounds for mark in marks_of_round(campaign, each.id))
    return submission, {m.id: copy_title(m) for m in marks if m.issued and not m.voided_at}


def find_copy(campaign: Campaign, manuscript: str, reviewer: str, number: int | None) -> int:
    """The mark of this reviewer's copy or, for no name, of the shared one.

    Halfway through mending a swap they have two, and the one that was made for them is meant.
    """
    submission = find_submission(campaign, manuscript)
    round_ = find_round(submission, number or split_revision(clean_id(manuscript))[1])
    holder = find_person(campaign, reviewer).id if reviewer else None
    theirs = [
        mark
        for mark in marks_of_round(campaign, round_.id)
        if mark.person_id == holder and not mark.voided_at
    ]
    meant = [mark for mark in theirs if _was_made_for_its_holder(campaign, mark)] or theirs
    if len(meant) == 1:
        return meant[0].id
    whose = f"copy for {reviewer}" if reviewer else "shared copy"
    fault = (
        f"more than one {whose}; choose it in the window, under Mend a mistake"
        if meant
        else f"no {whose} in use; check the round and the reviewer"
    )
    raise TellmarkError(f"Round {round_.number} of {submission.name} has {fault}.")


def _was_made_for_its_holder(campaign: Campaign, mark: Mark) -> bool:
    label = read_label(campaign, mark.id)
    holder = Label.of(mark.manuscript, mark.round, mark.reviewer).reviewer
    return not mark.presumed and label is not None and Label(*json.loads(label)).reviewer == holder


def void_copy(campaign: Campaign, mark_id: int, staff: str) -> Mended:
    with mending(campaign, MendKind.VOID_COPY, staff) as mended:
        mark = _mark_in_use(campaign, mark_id)
        mends.void_mark(campaign, mark.id)
        mended.subject = copy_title(mark)
        mended.notices.append(
            "Do not send it. Marking the manuscript again makes a copy with a new mark, and "
            "reviews are tested against both."
        )
    return mended


def reassign_copy(campaign: Campaign, mark_id: int, reviewer: str, staff: str) -> Mended:
    """The copy went, or will go, to another reviewer than it was made for."""
    reviewer = checked_name(reviewer, "name of the reviewer who has the copy")
    with mending(campaign, MendKind.REASSIGN_COPY, staff) as mended:
        mark = _mark_in_use(campaign, mark_id)
        if mark.person_id is None:
            raise TellmarkError(
                f"The copy of {mark.manuscript} is for all its reviewers; add the reviewer instead."
            )
        directory = Directory(campaign)
        if not (known := directory.named(reviewer)):
            mended.notices.append(f"“{reviewer}” is a new reviewer; check the spelling.")
        person = known or directory.enrol(
            [reviewer], find_submission(campaign, mark.manuscript).id, {}
        )
        if person == mark.person_id:
            raise TellmarkError(f"That copy is {reviewer}'s already; name another reviewer.")
        people.assign(campaign, mark.round_id, person)
        mends.reassign_mark(campaign, mark.id, person, reviewer)
        mended.subject, mended.outcome = copy_title(mark), reviewer
    return mended


def _mark_in_use(campaign: Campaign, mark_id: int) -> Mark:
    for mark in read_marks(campaign, [mark_id]):
        if not mark.voided_at:
            return mark
    raise TellmarkError("That copy is void already, or was erased; choose another.")

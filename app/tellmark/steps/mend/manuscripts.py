"""Renaming, merging and splitting manuscripts."""

from tellmark.errors import TellmarkError
from tellmark.model.mends import MendKind
from tellmark.model.submissions import Round, Submission, check_round, split_revision
from tellmark.steps.detect.corrections import one_submission
from tellmark.steps.mend.recording import Mended, checked_name, mending
from tellmark.steps.submissions import Catalogue
from tellmark.store import mends, submissions
from tellmark.store.campaign import Campaign
from tellmark.text import clean_id, id_key


def find_submission(campaign: Campaign, manuscript: int | str) -> Submission:
    """By its number in the campaign, or by any of its ids."""
    if isinstance(manuscript, str):
        manuscript, _ = one_submission(campaign, clean_id(manuscript))
    for submission in submissions.read_submissions(campaign, [manuscript]):
        return submission
    raise TellmarkError(f"{campaign.path.name} no longer has this manuscript; choose another.")


def find_round(submission: Submission, number: int | None) -> Round:
    """Without a number, the latest."""
    for each in reversed(submission.rounds):
        if number in (None, each.number):
            return each
    numbers = ", ".join(str(each.number) for each in submission.rounds)
    raise TellmarkError(f"{submission.name} has no round {number}; choose from {numbers}.")


def rename_manuscript(
    campaign: Campaign, manuscript: int | str, name: str, staff: str, *, keep_old: bool = False
) -> Mended:
    """The old id is free for another manuscript, unless reviews may still come under it."""
    with mending(campaign, MendKind.RENAME_MANUSCRIPT, staff) as mended:
        submission = find_submission(campaign, manuscript)
        name = _free_id(campaign, name, submission)
        mends.rename_submission(campaign, submission.id, name)
        if keep_old:
            submissions.add_alias(campaign, submission.id, submission.name)
        mended.subject, mended.outcome = submission.name, name
    return mended


def merge_manuscripts(
    campaign: Campaign, absorbed: int | str, kept: int | str, as_round: int, staff: str
) -> Mended:
    """The first round of `absorbed` becomes this round of `kept`, or joins it, and so on."""
    check_round(as_round)
    with mending(campaign, MendKind.MERGE_MANUSCRIPTS, staff) as mended:
        gone, stays = find_submission(campaign, absorbed), find_submission(campaign, kept)
        if gone.id == stays.id:
            raise TellmarkError(f"Both are manuscript {stays.name} already; choose two.")
        later = as_round - gone.rounds[0].number
        for each in gone.rounds:
            check_round(each.number + later)
            target = submissions.ensure_round(campaign, stays.id, each.number + later)
            mends.move_round(campaign, each.id, target)
        mends.absorb_submission(campaign, stays.id, gone.id, later)
        mended.subject, mended.outcome = gone.name, f"{stays.name}, round {as_round}"
    return mended


def split_manuscript(
    campaign: Campaign, manuscript: int | str, number: int, name: str, staff: str
) -> Mended:
    """One round, with its copies and reviews, becomes the first of a new manuscript."""
    with mending(campaign, MendKind.SPLIT_MANUSCRIPT, staff) as mended:
        submission = find_submission(campaign, manuscript)
        round_ = find_round(submission, number)
        if len(submission.rounds) == 1:
            raise TellmarkError(f"{submission.name} has only one round; rename it instead.")
        name = _free_id(campaign, name, submission)
        if id_key(name) == id_key(submission.name):
            raise TellmarkError(f"The other rounds keep the id {name}; give this one a new id.")
        new = submissions.add_submission(campaign, name)
        mends.rename_submission(campaign, new, name)  # it may have been an alias of the old one
        mends.move_round(campaign, round_.id, submissions.ensure_round(campaign, new, 1))
        mended.subject, mended.outcome = f"{submission.name}, round {number}", name
    return mended


def _free_id(campaign: Campaign, name: str, owner: Submission) -> str:
    name = checked_name(name, "new id")
    base, revision = split_revision(name)
    if revision:
        raise TellmarkError(
            f"{name} means round {revision} of {base}; merge it into {base} as that round, "
            "or give the id without its ending."
        )
    if set(Catalogue(campaign).find(name)[0]) - {owner.id}:
        raise TellmarkError(
            f"Another manuscript goes by {name}; merge the two if they are one, or rename it first."
        )
    return name

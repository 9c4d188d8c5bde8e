"""Joins that a person makes, for a review that is unmatched or in doubt."""

from itertools import product

from tellmark.errors import TellmarkError
from tellmark.model.mends import Mend, MendKind
from tellmark.model.names import NameKind, kind_of_name, resemble
from tellmark.model.reviews import Part
from tellmark.model.statuses import Hold, Mismatch
from tellmark.model.submissions import check_round
from tellmark.steps.detect.joining import join, rejoin
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store import people, reviews
from tellmark.store.campaign import Campaign
from tellmark.store.claims import this_desk
from tellmark.store.marks import read_distributions
from tellmark.store.mends import record_mend
from tellmark.store.submissions import recent_manuscripts
from tellmark.text import clean_id, id_key, now, squeeze

_MOST_CHOICES = 200


def one_submission(campaign: Campaign, manuscript: str) -> tuple[int, int | None]:
    """The submission with this id, and the round if the id names a revision."""
    catalogue = Catalogue(campaign)
    found, revision = catalogue.find(catalogue.respelt(manuscript))
    if len(found) != 1:
        why = Mismatch.SEVERAL_MANUSCRIPTS if found else Mismatch.UNKNOWN_MANUSCRIPT
        raise TellmarkError(why.sentence(manuscript))
    return found[0], revision


def correct_join(
    campaign: Campaign,
    part_id: int,
    manuscript: str,
    reviewer: str,
    round_: int | None,
    staff: str = "",
) -> None:
    """Gives a review the ids that a person says it has. The next test includes it.

    A name that was in doubt, or that resembles theirs, becomes another name of that reviewer, for all rows.
    """
    check_round(round_)
    manuscript, reviewer = clean_id(manuscript), clean_id(reviewer)
    with campaign.writing():
        found = reviews.read_parts(campaign, [part_id])
        if not found:
            raise TellmarkError(f"{campaign.path.name} has no review {part_id}; choose another.")
        submission, revision = one_submission(campaign, manuscript)
        directory = Directory(campaign)
        person = directory.identify([reviewer] if reviewer else [], submission)
        former = found[0].person_id
        if person and former and former != person and _is_their_name(campaign, found[0], person):
            directory.merge(person, former)
        moved = [
            part._replace(
                manuscript=manuscript,
                reviewer=reviewer,
                given_round=round_ or revision,
                person_id=person,
                submission_id=submission,
                round_id=None,
            )
            for part in reviews.parts_of_review(campaign, found[0].review_id)
        ]
        _check_has_a_copy(campaign, submission, moved[0])
        reviews.update_parts(campaign, moved)
        for part in moved:
            reviews.note_correction(campaign, part.id)
        reviews.queue_rejoin(campaign, filter(None, (submission, found[0].submission_id)))
        rejoin(campaign)
        to = ", ".join(filter(None, (manuscript, f"round {round_}" if round_ else "", reviewer)))
        by = squeeze(staff) or this_desk()[0]
        record_mend(campaign, Mend(MendKind.MATCH_REVIEW, str(part_id), to, by, now()))


def _is_their_name(campaign: Campaign, part: Part, person: int) -> bool:
    """Otherwise the name is another reviewer's, and only this one review was put under it."""
    assert part.person_id is not None
    names = people.names_of(campaign, part.person_id)
    if people.read_assigned(campaign, [part.person_id]) or NameKind.LABEL in map(
        kind_of_name, names
    ):
        return False
    doubts = {each.doubt for each in reviews.read_candidates(campaign, [part.review_id])}
    pairs = product(names, people.names_of(campaign, person))
    return doubts == {Hold.WRITER} or any(resemble(*pair) for pair in pairs)


def _check_has_a_copy(campaign: Campaign, submission: int, part: Part) -> None:
    """Whoever is said to have written under a shared copy is thereby one of its reviewers."""
    rounds = read_distributions(campaign, [submission])[submission]
    found = join(rounds, part)
    if found.mismatch:
        raise TellmarkError(found.mismatch.sentence(part.manuscript))
    if found.round_id is None:
        raise TellmarkError(
            f"Say which round of {part.manuscript} it is; choose one that was marked."
        )
    if found.is_sure:
        return
    (round_,) = (each for each in rounds if each.round_id == found.round_id)
    if part.person_id is None or all(mark.person_id for mark in round_.marks):
        raise TellmarkError(
            f"No marked copy of this manuscript went to “{part.reviewer}”; choose its reviewer."
        )
    people.assign(campaign, round_.round_id, part.person_id)


def id_choices(campaign: Campaign, typed: str) -> tuple[list[str], list[str]]:
    """The latest manuscripts whose id holds what was typed, and the reviewers of that very one."""
    catalogue = Catalogue(campaign)
    typed = catalogue.respelt(clean_id(typed))
    found, _ = catalogue.find(typed)
    assigned = {each for one in found for each in people.assigned_to_submission(campaign, one)}
    reviewers = sorted({person.name for person in people.read_people(campaign, assigned).values()})
    # A wrong id is like no other, and that is when the list is needed most.
    manuscripts = recent_manuscripts(campaign, id_key(typed), _MOST_CHOICES)
    manuscripts = manuscripts or recent_manuscripts(campaign, "", _MOST_CHOICES)
    return sorted(manuscripts), reviewers[:_MOST_CHOICES]

"""Reviews whose writer is in doubt, and may be a person who is being erased.

An erasure cannot be undone, so it takes only those that can be nobody else's, and names the rest.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tellmark.model.marks import Distribution
from tellmark.model.names import TITLES, NameKind, kind_of_name, resemble, spoken_order
from tellmark.model.reviews import Part, Review
from tellmark.model.statuses import Book, Hold
from tellmark.steps.people.data_subject import DataSubject, is_by_its_reviewer
from tellmark.steps.people.mentions import name_words, word_keys
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_distributions
from tellmark.store.people import names_of, read_assigned
from tellmark.store.personal import submissions_of_rounds
from tellmark.store.reviews import parts_of_submissions, read_whole_reviews


class Doubtful(NamedTuple):
    theirs: list[Part]
    undecided: list[int]
    """The numbers of the reviews that may also be someone else's."""


def doubtful_reviews(campaign: Campaign, subject: DataSubject) -> Doubtful:
    submissions = submissions_of_rounds(campaign, subject.rounds)
    rounds, own = read_distributions(campaign, submissions), set(subject.ids)
    parts = {part.id for part in parts_of_submissions(campaign, submissions)}
    parts -= {part.id for part in subject.parts}
    found = Doubtful([], [])
    for review in read_whole_reviews(campaign, Book.GUARANTEED, parts):
        first = review.parts[0]
        its_rounds = rounds[first.submission_id or 0]
        is_in_doubt = any(each.doubt is Hold.WRITER for each in review.candidates)
        if first.person_id and (not is_in_doubt or is_by_its_reviewer(campaign, first)):
            continue
        if own.isdisjoint(_holders(its_rounds, (each.mark_id for each in review.candidates))):
            continue
        if _is_theirs(campaign, subject, review, its_rounds):
            found.theirs.extend(review.parts)
        else:
            found.undecided.append(first.review_id)
    return found


def _holders(rounds: list[Distribution], marks: Iterable[int]) -> set[int]:
    """Who was given these marks."""
    wanted, holders = set(marks), set[int]()
    for round_ in rounds:
        for mark in round_.marks:
            if mark.id in wanted:
                holders |= {mark.person_id} if mark.person_id else round_.assigned
    return holders


def _is_theirs(
    campaign: Campaign, subject: DataSubject, review: Review, rounds: list[Distribution]
) -> bool:
    """It bears their name and no other candidate's, or only their copy can be behind it."""
    own, writers = set(subject.ids), {part.person_id for part in review.parts if part.person_id}
    if read_assigned(campaign, writers):
        return False
    signed = [part.reviewer for part in review.parts if part.reviewer]
    marks = {each.mark_id for each in review.candidates}
    others = [names_of(campaign, each) for each in _holders(rounds, marks) - own]
    if any(_fits(name, names) for name in signed for names in others):
        return False
    if any(_fits(name, subject.names) for name in signed):
        return True
    for name in signed:
        is_full = kind_of_name(name) is NameKind.FULL_NAME
        if is_full and not any(resemble(name, each) for each in subject.names):
            return False  # a student, perhaps, to whom they passed their copy
    hits = {each.mark_id for each in review.verdicts if each.is_hit}
    behind_it = hits or (set() if signed else marks)
    return bool(behind_it) and behind_it <= {mark.id for mark in subject.marks}


def _fits(signed: str, names: Iterable[str]) -> bool:
    """Each word of it is a word of their names, or an initial of one."""
    known = name_words(name for name in names if kind_of_name(name) is NameKind.FULL_NAME)
    words = [word for word in spoken_order(signed.partition("@")[0]) if word not in TITLES]
    initials = {word[0] for word in known}
    return any(len(word) > 1 for word in words) and all(
        word_keys([word]) & (known | initials) for word in words
    )

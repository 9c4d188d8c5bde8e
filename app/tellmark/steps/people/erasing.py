"""Removes one person from the campaign file. The ledger names nobody, so it is left as it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tellmark.model.names import NameKind, kind_of_name
from tellmark.model.repeats import UNMISTAKABLE_LENGTH
from tellmark.model.reviews import Part
from tellmark.model.statuses import Hold
from tellmark.progress import Progress, silent
from tellmark.steps.people.bare_names import BareNames, erase_bare_names
from tellmark.steps.people.data_subject import DataSubject, subject_of
from tellmark.steps.people.directory import Directory
from tellmark.steps.people.doubtful_reviews import doubtful_reviews
from tellmark.steps.people.mentions import ERASED, Mentions, is_surname
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_marks
from tellmark.store.erasure import (
    clear_erasures_due,
    delete_people,
    erasures_due,
    replace_text,
    scrub_records,
)
from tellmark.store.people import read_assigned, read_people
from tellmark.store.personal import parts_of_people, submissions_of_rounds, unassigned_twins
from tellmark.store.reviews import (
    count_parts,
    every_text,
    parts_of_review,
    read_candidates,
    read_parts,
)
from tellmark.store.submissions import read_submissions, round_names
from tellmark.store.traces import note_traces
from tellmark.text import counted, id_key, listed


@dataclass(frozen=True)
class Erased:
    reviews: int
    marks: int
    history: int
    mentions: int
    """Places in other people's records where the name now reads "[erased]"."""
    left_in_reviews: int
    """Other people's reviews that still hold the name, since it is also a word or a surname."""
    similar: tuple[str, ...]
    """Reviewers who were kept, though their id holds this name."""
    files: tuple[Path, ...]
    """Their own marked copies, which stay on disk."""
    bare_names: BareNames
    may_be_theirs: tuple[tuple[int, str], ...]
    """The number and the reviewer of each review that was kept, since it may be someone else's."""

    @property
    def sentences(self) -> list[str]:
        said = [
            f"Erased {counted(self.reviews, 'review')}, {counted(self.marks, 'mark')} and "
            f"{counted(self.history, 'entry', 'entries')} of case history, and removed the name "
            f"from {counted(self.mentions, 'other place')}."
        ]
        if kept := self.may_be_theirs:
            reviews = [f"review {number} ({name or 'no name'})" for number, name in kept]
            said.append(
                f"Kept, since it may be theirs or someone else's: {listed(reviews, len(kept))}. If one "
                f"is theirs, erase it too: give its number, as “review {kept[0][0]}”, in place of a name."
            )
        if self.left_in_reviews:
            said.append(
                f"The name was left in {counted(self.left_in_reviews, 'review')} by other people, "
                "where it may be an ordinary word or a citation."
            )
        said += self.bare_names.sentences
        if self.similar:
            said.append(f"Kept as other people: {', '.join(self.similar[:5])}.")
        said.append(
            "The automatic backups were replaced by a new one. Backups that you saved yourself, reports, "
            "copies and the files that you imported are not changed. Their rows are left out of "
            "later imports."
        )
        return said


def erase_as_elsewhere(campaign: Campaign) -> int:
    """As `erase`, for those whom another copy has erased. Returns how many."""
    if not (due := erasures_due(campaign)):
        return 0
    directory, ids = Directory(campaign), round_names(campaign)
    manuscripts = defaultdict(set)
    for assignment in read_assigned(campaign):
        manuscripts[assignment.person_id].add(ids[assignment.round_id][0])
    for part in read_parts(campaign):
        manuscripts[part.person_id or 0].add(part.manuscript)
    people = [
        person
        for person in read_people(campaign).values()
        if _is_meant(directory, due, person.names, manuscripts[person.id])
    ]
    for person in people:
        erase(campaign, subject_of(campaign, [person.id], []), silent)
    clear_erasures_due(campaign)
    if people:
        note_traces(campaign)
    return len(people)


def _is_meant(
    directory: Directory, tokens: set[bytes], names: Sequence[str], manuscripts: set[str]
) -> bool:
    """A name that others share, such as a namesake's, must come with one of their manuscripts."""
    return any(
        directory.token(name, manuscript) in tokens
        for name in names
        for manuscript in ({""} if len(directory.fitting(name)) == 1 else set())
        | manuscripts - {""}
    )


def erase(campaign: Campaign, subject: DataSubject, progress: Progress) -> Erased:
    """Within a transaction, which must then join the reviews again."""
    marks = [mark.id for mark in subject.marks]
    files = {copy.file for copy in copies_of_marks(campaign, marks)}
    doubtful = doubtful_reviews(campaign, subject)
    submissions = _remember_erased(campaign, subject)
    subject = _with_parts(campaign, subject, doubtful.theirs)
    people, parts = _records_to_erase(campaign, subject)
    history = delete_people(campaign, people, parts)
    named = Mentions(subject.names, subject.similar)
    mentions = scrub_records(campaign, lambda text: named.replace(text, ERASED))
    changed, left = _scrub_reviews(campaign, subject, submissions, progress)
    bare = erase_bare_names(campaign, subject.names, submissions)
    counts = (len(parts), len(marks), history, mentions + changed + bare.erased, left)
    kept = tuple((part.id, part.reviewer) for part in read_parts(campaign, doubtful.undecided))
    return Erased(*counts, subject.similar, tuple(sorted(files)), bare, kept)


def _with_parts(campaign: Campaign, subject: DataSubject, more: list[Part]) -> DataSubject:
    """The name that a doubtful review bears is theirs on its manuscript; an address, everywhere."""
    parts, directory = (*subject.parts, *more), Directory(campaign)
    strange = [part for part in parts if part.reviewer and part.person_id not in subject.ids]
    for part in strange:
        directory.remember_erased([part.reviewer], [part.manuscript], anywhere=False)
    signed = {part.reviewer for part in strange}
    addresses = sorted(name for name in signed if kind_of_name(name) is NameKind.ADDRESS)
    similar = tuple(name for name in subject.similar if name not in signed)
    return replace(subject, names=(*subject.names, *addresses), parts=parts, similar=similar)


def _records_to_erase(campaign: Campaign, subject: DataSubject) -> tuple[list[int], list[int]]:
    """People and parts. Their text may also have come under no name, or under a mistyped one."""
    own = {part.digest: part for part in subject.parts if part.has_text}
    twins = unassigned_twins(campaign, [part.id for part in own.values()])
    doubts = read_candidates(campaign, [part.id for part in twins])
    doubted = {each.part_id for each in doubts if each.doubt is Hold.WRITER}

    def is_theirs(part: Part, twin: Part) -> bool:
        unsigned = not part.reviewer or part.id in doubted or part.review_id == twin.review_id
        same_row = unsigned and id_key(part.manuscript) == id_key(twin.manuscript)
        return same_row or part.length >= UNMISTAKABLE_LENGTH

    theirs = {*subject.parts, *(part for part in twins if is_theirs(part, own[part.digest]))}
    reviews = [part.id for part in theirs if not part.follows]
    theirs.update(part for review in reviews for part in parts_of_review(campaign, review))
    writers = {part.person_id for part in theirs if part.person_id}
    mistyped = writers - {each.person_id for each in read_assigned(campaign, writers)}
    mistyped -= {p.person_id for p in parts_of_people(campaign, mistyped) if p not in theirs}
    return sorted(mistyped.union(subject.ids)), sorted(part.id for part in theirs)


def _remember_erased(campaign: Campaign, subject: DataSubject) -> set[int]:
    """Sees to it that later imports leave their rows out. Returns their submissions."""
    theirs = read_submissions(campaign, submissions_of_rounds(campaign, subject.rounds))
    manuscripts = [name for each in theirs for name in (each.name, *each.aliases)]
    manuscripts += [part.manuscript for part in subject.parts]
    if subject.on_record:
        Directory(campaign).remember_erased(subject.names, set(manuscripts))
    return {submission.id for submission in theirs}


def _scrub_reviews(
    campaign: Campaign, person: DataSubject, submissions: set[int], progress: Progress
) -> tuple[int, int]:
    """How many of the others' reviews lost the name, and how many keep it.

    Those are evidence, so a name that may be an ordinary word is not cut out of them.
    """
    named, total = Mentions(person.names, person.similar), count_parts(campaign)
    holding = {}
    for done, (review, manuscript, text) in enumerate(every_text(campaign)):
        if done % 1_000 == 0:
            progress("Looking for the name in other reviews", done, total)
        if named.are_in(text):
            holding[review] = manuscript, text
    elsewhere = [text for m, text in holding.values() if m and m not in submissions]
    sure = Mentions(
        (name for name in person.names if not _is_a_word(name, elsewhere)), person.similar
    )
    changed = left = 0
    for review, (_, text) in holding.items():
        scrubbed = sure.replace(text, ERASED)
        if scrubbed != text:
            replace_text(campaign, review, scrubbed)
            changed += 1
        left += named.are_in(scrubbed)
    return changed, left


def _is_a_word(name: str, reviews_of_other_manuscripts: list[str]) -> bool:
    return is_surname(name) or (
        name.isalpha() and any(map(Mentions([name]).are_in, reviews_of_other_manuscripts))
    )

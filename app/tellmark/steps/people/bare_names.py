"""What is left of an erased person once their whole name is gone: a surname or a given name alone.

It is erased where it can only mean them. Where it may be someone else, a method or a word, and where
a nickname could stand, the records are named for a person to read.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tellmark.model.names import NameKind, kind_of_name
from tellmark.steps.people.mentions import (
    ERASED,
    is_surname,
    name_words,
    opens_sentence,
    replace_each,
    standing_alone,
)
from tellmark.store.campaign import Campaign
from tellmark.store.erasure import replace_text
from tellmark.store.notes import Note, read_notes, rewrite_note
from tellmark.store.people import assigned_to_submission, read_people
from tellmark.store.reviews import parts_of_submissions, read_text
from tellmark.text import counted

_DOES_SOMETHING = re.compile(r"['’]s\b| (?:\w{2,}ed|says|said|wrote|told|has|had)\b")
_MOST_LISTED = 20


class BareNames(NamedTuple):
    erased: int
    """How many notes and reviews lost one."""
    cases: tuple[int, ...]
    """Their notes may still name the person."""
    reviews: tuple[int, ...]
    """Of their manuscripts, by others, with a surname that may be theirs."""

    @property
    def sentences(self) -> list[str]:
        places = [f"the notes of case {_listed(self.cases)}"] if self.cases else []
        places += [f"review {_listed(self.reviews)}"] if self.reviews else []
        if not places:
            return []
        return [
            f"A nickname, or a name that may be someone else's, can remain in {' and in '.join(places)}. "
            "Read them; to take a name out of the notes, erase that name too."
        ]


def _listed(numbers: tuple[int, ...]) -> str:
    more = numbers[_MOST_LISTED:]
    rest = f" and {counted(len(more), 'other')}" if more else ""
    return ", ".join(map(str, numbers[:_MOST_LISTED])) + rest


def erase_bare_names(
    campaign: Campaign, names: Collection[str], submissions: Collection[int]
) -> BareNames:
    """After the person's own records are deleted. `submissions` are those that they worked on."""
    notes, parts = read_notes(campaign), parts_of_submissions(campaign, submissions)
    colleagues = {part.person_id for part in parts if part.person_id}
    colleagues.update(each for one in submissions for each in assigned_to_submission(campaign, one))
    near = _words_of(campaign, colleagues) | name_words({note.staff for note in notes})
    surnames = name_words(names, surnames_only=True)
    any_word = name_words(name for name in names if kind_of_name(name) is NameKind.FULL_NAME)

    erased, cases, reviews = 0, set(), set()
    for note in notes:
        if note.submission_id in submissions:
            cases.add(note.case)
            sure = list(_in_note(note, any_word - near))
        elif found := list(standing_alone(note.text, surnames)):
            sure = _rare(note.text, surnames - near - _words_of(campaign, None))
            if len(sure) < len(found):
                cases.add(note.case)
        else:
            continue
        if sure:
            rewrite_note(campaign, note.id, replace_each(note.text, sure, ERASED))
            erased += 1
    for part in parts:
        text = read_text(campaign, part.id) if part.has_text else ""
        if found := list(standing_alone(text, surnames)):
            if sure := _rare(text, surnames - near):
                replace_text(campaign, part.id, replace_each(text, sure, ERASED))
                erased += 1
            if len(sure) < len(found):
                reviews.add(part.review_id)
    return BareNames(erased, tuple(sorted(cases)), tuple(sorted(reviews)))


def _words_of(campaign: Campaign, people: Collection[int] | None) -> set[str]:
    return name_words(
        name for each in read_people(campaign, people).values() for name in each.names
    )


def _in_note(note: Note, keys: set[str]) -> Iterator[re.Match[str]]:
    """ "Long delay" and "Will ask" open sentences too."""
    for match in standing_alone(note.text, keys):
        may_be_a_word = opens_sentence(match) and is_surname(match[0])
        if not may_be_a_word or _DOES_SOMETHING.match(note.text, match.end()):
            yield match


def _rare(text: str, keys: set[str]) -> list[re.Match[str]]:
    """ "Fisher" and "Cox" name methods far more often than reviewers."""
    return list(standing_alone(text, {key for key in keys if not is_surname(key)}))

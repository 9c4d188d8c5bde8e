"""What is left of an erased person once their whole name is gone: a surname or a given name alone.

In a note it is erased where it can only mean them. Where it may be someone else, a method or a word,
and where a nickname could stand, the notes are named for a person to read. So are other people's
reviews, which are evidence and are never changed for it.
"""

import re
from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from tellmark.model.names import NameKind, kind_of_name, spoken_order
from tellmark.steps.people.mentions import (
    ERASED,
    is_surname,
    name_words,
    replace_each,
    standing_alone,
    word_keys,
)
from tellmark.store.campaign import Campaign
from tellmark.store.erasure import read_notes, rewrite_note
from tellmark.store.people import assigned_to_submission, read_people
from tellmark.store.reviews import parts_of_submissions, read_text
from tellmark.text import listed

_DOES_SOMETHING = re.compile(r"['’]s\b| (?:\w{2,}ed|says|said|wrote|told|has|had|will)\b")


class BareNames(NamedTuple):
    erased: int
    """How many notes lost one."""
    cases: tuple[int, ...]
    """Their notes may still name the person."""
    reviews: tuple[int, ...]
    """Of their manuscripts, by others, with a surname that may be theirs."""

    @property
    def sentences(self) -> list[str]:
        places = [f"the notes of case {listed(self.cases)}"] if self.cases else []
        places += [f"review {listed(self.reviews)}"] if self.reviews else []
        if not places:
            return []
        return [
            f"A nickname, or a name that may be someone else's, can remain in {' and in '.join(places)}. "
            "Read them; to take a name out of the notes, erase that name too."
        ]


def erase_bare_names(
    campaign: Campaign, names: Collection[str], submissions: Collection[int]
) -> BareNames:
    """After the person's own records are deleted. `submissions` are those that they worked on."""
    notes, parts = read_notes(campaign), parts_of_submissions(campaign, submissions)
    colleagues = {part.person_id for part in parts if part.person_id}
    colleagues.update(each for one in submissions for each in assigned_to_submission(campaign, one))
    near = _words_of(campaign, colleagues) | name_words({note.staff for note in notes})
    full_names = [name for name in names if kind_of_name(name) is NameKind.FULL_NAME]
    surnames = word_keys(word for name in full_names for word in spoken_order(name)[-1:])
    own_words = name_words(full_names) - near
    everyone = cache(partial(_words_of, campaign, None))

    erased, cases = 0, set()
    for note in notes:
        if note.submission_id in submissions:
            found = list(standing_alone(note.text, own_words))
            sure = [each for each in found if _acts(each) or _is_rare(each, surnames - near)]
        else:
            found = list(standing_alone(note.text, surnames))
            sure = [each for each in found if _is_rare(each, surnames - near - everyone())]
        if note.submission_id in submissions or len(sure) < len(found):
            cases.add(note.case)
        if sure:
            rewrite_note(campaign, note.id, replace_each(note.text, sure, ERASED))
            erased += 1
    reviews = {
        part.review_id
        for part in parts
        if part.has_text and any(standing_alone(read_text(campaign, part.id), surnames))
    }
    return BareNames(erased, tuple(sorted(cases)), tuple(sorted(reviews)))


def _words_of(campaign: Campaign, people: Collection[int] | None) -> set[str]:
    return name_words(
        name for each in read_people(campaign, people).values() for name in each.names
    )


def _acts(match: re.Match[str]) -> bool:
    """ "Will replied" is a person, where "Will ask" and "sent in April" are not."""
    return bool(_DOES_SOMETHING.match(match.string, match.end()))


def _is_rare(match: re.Match[str], surnames: set[str]) -> bool:
    """ "Cox" and "Kolmogorov-Smirnov" name methods far more often than reviewers."""
    words = spoken_order(match[0])
    return len(words) == 1 and bool(word_keys(words) & surnames) and not is_surname(words[0])

"""Finds the person behind the names in a row, and learns their other names from it."""

import hmac
from collections.abc import Iterable, Mapping, Sequence

from tellmark.errors import TellmarkError
from tellmark.model.names import (
    NameKind,
    kind_of_name,
    name_key,
    names_in,
    names_nobody,
    resemble,
    spoken_order,
)
from tellmark.model.submissions import split_revision
from tellmark.steps.people.garbled import garbled_reviewer
from tellmark.steps.submissions import Catalogue
from tellmark.store import people
from tellmark.store.campaign import Campaign
from tellmark.store.mends import former_ids
from tellmark.store.meta import campaign_seed
from tellmark.store.submissions import read_submissions
from tellmark.text import id_key

_SUREST_FIRST = (NameKind.ADDRESS, NameKind.HANDLE, NameKind.FULL_NAME, NameKind.LABEL)
_IDENTIFIERS = (NameKind.ADDRESS, NameKind.HANDLE)


class Directory:
    """It keeps what it has looked up, so use one for one transaction."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._spelt: dict[str, list[int]] = {}
        self._absorbed_by: dict[int, int] = {}
        self._catalogue, self._ids = Catalogue(campaign), dict[str, list[str]]()
        self._erased = people.erased_tokens(campaign)
        self._seed = campaign_seed(campaign)

    def prefetch(self, names: Iterable[str]) -> None:
        """One query for many names, in place of one for each."""
        wanted = {each for each in map(str.casefold, names) if each not in self._spelt}
        self._spelt |= people.people_by_spelling(self._campaign, wanted)

    def fitting(self, name: str) -> list[int]:
        """Who goes by this very spelling or, if nobody does, by another of the same name."""
        return self._spelt_so(name) or people.people_by_key(self._campaign, name_key(name))

    def named(self, name: str) -> int | None:
        """The person whom a user means by this name, if anyone goes by it."""
        if len(fitting := self.fitting(name)) > 1:
            raise TellmarkError(f"Several reviewers go by “{name}”; give an address instead.")
        return fitting[0] if fitting else None

    def is_several_people(self, name: str) -> bool:
        """ "Reviewer 2" is someone else on each manuscript."""
        is_label = kind_of_name(name) is NameKind.LABEL and not name.isdecimal()
        return is_label and people.count_submissions_of(self._campaign, self.fitting(name)) > 1

    def identify(self, names: Sequence[str], submission: int | None) -> int | None:
        """The person whom one row calls by these names; None if it names nobody, or namesakes."""
        if len(names) == 1 and len(known := self._spelt.get(names[0].casefold(), [])) == 1:
            return known[0]
        return self._identify([name for name in names if not names_nobody(name)], submission, {})

    def enrol(self, names: Sequence[str], submission: int, listed: Mapping[int, str]) -> int:
        """As `identify`, for an assignment. `listed` are the others on its list, as spelt there.

        An office that lists both "Wei Li" and "Li Wei" for one manuscript means two people.
        """
        known = self._spelt.get(names[0].casefold(), []) if len(names) == 1 else []
        if len(known) == 1 and known[0] not in listed:
            return known[0]
        return self._identify(names, submission, listed) or self._add(_each_name(names))

    def merge(self, kept: int, absorbed: int) -> None:
        people.merge_people(self._campaign, kept, absorbed)
        self._absorbed_by[absorbed] = kept
        for name in people.names_of(self._campaign, kept):
            self._spelt.pop(name.casefold(), None)

    def current(self, person: int | None) -> int | None:
        """The id that a person has now, who may have been merged with another since."""
        while person in self._absorbed_by:
            person = self._absorbed_by[person]
        return person

    def is_erased(self, names: Sequence[str], manuscript: str, *, assigning: bool = False) -> bool:
        """A new assignment brings an erased person back, but never for their old manuscripts."""
        return bool(self._erased) and any(
            any(self.token(name, each) in self._erased for each in self._ids_of(manuscript))
            or (not assigning and self.token(name, "") in self._erased and not self.fitting(name))
            for name in _each_name(names)
        )

    def _ids_of(self, manuscript: str) -> list[str]:
        """With those that it had before it was renamed or merged."""
        if manuscript not in self._ids:
            found = read_submissions(self._campaign, self._catalogue.find(manuscript)[0])
            known = (
                name
                for each in found
                for name in (*former_ids(self._campaign, each.name), *each.aliases)
            )
            self._ids[manuscript] = [manuscript, *known]
        return self._ids[manuscript]

    def remember_erased(
        self, names: Iterable[str], manuscripts: Iterable[str], *, anywhere: bool = True
    ) -> None:
        """Without `anywhere`, the names may be other people's on other manuscripts."""
        manuscripts = list(filter(None, manuscripts))
        tokens = {
            self.token(name, manuscript)
            for name in names
            for manuscript in ["", *manuscripts]
            if manuscript or (anywhere and kind_of_name(name) is not NameKind.LABEL)
        }
        people.add_erased_tokens(self._campaign, tokens)
        self._erased |= tokens

    def token(self, name: str, manuscript: str) -> bytes:
        paper = id_key(split_revision(manuscript)[0]).lstrip("0")
        message = f"{name_key(name)}\n{paper}".encode(errors="replace")
        return hmac.digest(f"erased {self._seed}".encode(), message, "sha256")[:16]

    def _spelt_so(self, name: str) -> list[int]:
        if (spelling := name.casefold()) not in self._spelt:
            self.prefetch([name])
        return self._spelt[spelling]

    def _identify(
        self, given: Sequence[str], submission: int | None, listed: Mapping[int, str]
    ) -> int | None:
        names = _each_name(given)
        if not names:
            return None
        for name in names:
            is_strange = submission and not name.isascii() and not self.fitting(name)
            if is_strange and (person := garbled_reviewer(self._campaign, name, submission or 0)):
                self._name(person, [name])
        if len(names) == 1 and not self.fitting(names[0]):
            return self._add(names)
        fits = {
            name: [each for each in self.fitting(name) if not _is_another(name, listed.get(each))]
            for name in sorted(names, key=lambda name: _SUREST_FIRST.index(kind_of_name(name)))
        }
        if len(everyone := {each for some in fits.values() for each in some}) == 1 and all(
            map(self._spelt_so, names)
        ):
            return everyone.pop()
        assigned = set[int]()
        if submission and everyone:
            assigned = people.assigned_to_submission(self._campaign, submission)
        # Within one list, the same name with another address is a namesake.
        trusted = assigned - listed.keys()
        possible = {
            name: [each for each in some if self._agrees(each, name, names, each in trusted)]
            for name, some in fits.items()
        }
        found = {
            name: narrowed[0]
            for name, some in possible.items()
            if len(narrowed := [each for each in some if each in assigned] or some) == 1
        }
        # "Reviewer 2" is another person on each manuscript, so it is paired with no other name.
        lasting = [name for name in names if kind_of_name(name) is not NameKind.LABEL] or names[:1]
        matches = list(dict.fromkeys(found[name] for name in found if name in lasting))
        if assigned.isdisjoint(matches) and (by_label := assigned & set(found.values())):
            return min(by_label)
        if not matches and any(possible[name] for name in lasting):
            return None
        # An address that plainly belongs to someone else is left to them.
        own = [
            name
            for name in lasting
            if possible[name] or not fits[name] or kind_of_name(name) is NameKind.FULL_NAME
        ]
        if not matches:
            return self._add(own or lasting)
        person = min(matches)
        for other in matches:
            if other != person:
                self.merge(person, other)
        self._name(person, own)
        return person

    def _agrees(self, person: int, fitting: str, names: Sequence[str], assigned: bool) -> bool:
        """Whether the row's other names leave it possible that `fitting` means this person."""
        others = [name for name in names if name != fitting]
        known = people.names_of(self._campaign, person) if others else []
        for kind in {*map(kind_of_name, others)} - {kind_of_name(fitting), NameKind.LABEL}:
            pairs = [
                (name, each)
                for name in others
                for each in known
                if kind_of_name(name) is kind_of_name(each) is kind
            ]
            if kind in _IDENTIFIERS:  # a namesake has another address; so may one of our own
                agree = assigned or any(name_key(a) == name_key(b) for a, b in pairs)
            else:
                agree = any(resemble(*pair) for pair in pairs)
            if pairs and not agree:
                return False
        return True

    def _add(self, names: Sequence[str]) -> int:
        person = people.add_person(self._campaign, names[0])
        self._name(person, names)
        return person

    def _name(self, person: int, names: Iterable[str]) -> None:
        for name in names:
            if person not in (holders := self._spelt_so(name)):
                people.add_name(self._campaign, person, name)
                holders.append(person)


def _each_name(given: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in given for name in names_in(text)))


def _is_another(name: str, listed_as: str | None) -> bool:
    return (
        listed_as is not None
        and name_key(name) == name_key(listed_as)
        and kind_of_name(name) is NameKind.FULL_NAME
        and spoken_order(name) != spoken_order(listed_as)
    )

"""Who was allowed to use a language model, and who may have been."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from tellmark.errors import TellmarkError
from tellmark.model.names import NameKind, can_be_compared, kind_of_name, resemble, share_a_surname
from tellmark.model.people import Person
from tellmark.model.reviews import Part
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store import people
from tellmark.store.campaign import Campaign
from tellmark.store.lost_permissions import withdraw_for_good
from tellmark.store.marks import read_distributions
from tellmark.text import clean_id, id_key


@dataclass(frozen=True)
class PolicyChange:
    sentence: str
    notices: list[str]


def set_permitted(
    campaign: Campaign, reviewers: list[str], permitted: bool = True, manuscript: str = ""
) -> PolicyChange:
    """For all their reviews, or for those of one manuscript.

    A permitted review is not tested, and an earlier flag of it is no longer shown.
    """
    if not all(map(id_key, reviewers)):
        raise TellmarkError("Name the reviewer whose policy should change.")
    notices, changed = [], []
    with campaign.writing():
        directory = Directory(campaign)
        rounds = _rounds_of(campaign, manuscript) if manuscript else [None]
        for name in map(clean_id, reviewers):
            if permitted and not manuscript and directory.is_several_people(name):
                raise TellmarkError(
                    f"“{name}” is someone else on each manuscript; say which manuscript is meant."
                )
            if not (known := directory.named(name)):
                notices.append(
                    f"{campaign.path.name} had no reviewer “{name}” so far; check the spelling."
                )
            elif (
                manuscript
                and not permitted
                and people.read_people(campaign, [known])[known].permitted
            ):
                raise TellmarkError(
                    f"{name} may use a model for all their reviews; withdraw that permission, "
                    "and then give it for the manuscripts that you mean."
                )
            if (permitted or known) and (person := directory.identify([name], None)):
                changed.append(name)
                for round_id in rounds:
                    _set(campaign, person, round_id, permitted)
    outcome = "are not tested" if permitted else "will be tested from the next test on"
    of = f" of manuscript {manuscript}" if manuscript else ""
    said = f"Reviews{of} by {', '.join(changed)} {outcome}." if changed else "Nothing was changed."
    return PolicyChange(said, notices)


def _rounds_of(campaign: Campaign, manuscript: str) -> list[int | None]:
    submissions, number = Catalogue(campaign).find(clean_id(manuscript))
    if len(submissions) != 1:
        raise TellmarkError(f"“{manuscript}” is not the id of one manuscript; check it.")
    (rounds,) = read_distributions(campaign, submissions).values()
    return [each.round_id for each in rounds if number in (None, each.number)]


def _set(campaign: Campaign, person: int, round_id: int | None, permitted: bool) -> None:
    if not permitted:
        withdraw_for_good(campaign, person, round_id)
    elif round_id is None:
        people.permit_everywhere(campaign, person)
    else:
        people.assign(campaign, round_id, person, True)


def permitted_reviewers(campaign: Campaign) -> list[str]:
    """Those who may use a model for every review."""
    listed = people.read_people(campaign, people.people_with_permission(campaign))
    return sorted(person.name for person in listed.values() if person.permitted)


class Permissions:
    """Finds doubt about permission in a review that is not itself known to be permitted."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._people = people.read_people(campaign, people.people_with_permission(campaign))
        self._answers: dict[tuple[int, int | None], bool | None] = {}
        self._assigned: dict[int, set[int]] = defaultdict(set)
        for each in people.read_assigned(campaign) if self._people else ():
            self._answers[each.round_id, each.person_id] = each.permitted
            self._assigned[each.round_id].add(each.person_id)
        self._elsewhere = {person for (_, person), answer in self._answers.items() if answer}
        self._answers |= dict.fromkeys(people.permissions_in_reviews(campaign), True)

    def in_doubt(self, part: Part, round_id: int) -> bool:
        """Whether the writer of this part may have been allowed a model in this round."""
        writer, assigned = part.person_id, self._assigned[round_id]
        if self._answers.get((round_id, None)) and part.permitted is None:
            return True  # a row that names nobody was permitted
        is_label = kind_of_name(part.reviewer) is NameKind.LABEL
        if (
            writer in self._elsewhere and not is_label
        ):  # permitted there, and nobody has said no here
            return self._answers.get((round_id, writer)) is not False and part.permitted is None
        allowed = [
            person
            for person in self._people.values()
            if person.permitted or self._answers.get((round_id, person.id))
        ]
        if writer is None:
            return any(
                person.id in assigned
                or not assigned
                or part.reviewer
                or (round_id, person.id) in self._answers
                for person in allowed
            )
        names = people.names_of(self._campaign, writer)
        return any(
            _could_be(names, person, writer in assigned)
            for person in allowed
            if not {writer, person.id} <= assigned  # the office listed them as two
        )


def _could_be(names: list[str], person: Person, assigned: bool) -> bool:
    pairs = list(product(names, person.names))
    return (
        not any(can_be_compared(*pair) for pair in pairs)
        or any(resemble(*pair) for pair in pairs)
        or (not assigned and any(share_a_surname(*pair) for pair in pairs))
    )

"""Whether a review could carry a mark that the campaign lacks. If so, a miss says nothing."""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from tellmark.model.marks import IssuedMark
from tellmark.model.reviews import Part, Review
from tellmark.schemes.base import ScoredScheme
from tellmark.store.campaign import Campaign
from tellmark.store.lost_marks import (
    LostMarks,
    has_entries,
    parts_near,
    redrawn_blindly,
    submission_keys,
    ways_of_naming,
)
from tellmark.store.marks import read_distributions
from tellmark.store.reviews import import_time

_FEW_PARTS = 200
"""For so few, looking at each is quicker than sieving the whole campaign."""


class Missing(Enum):
    LOST = (
        "It could carry a mark that was lost when the campaign was restored. Import the "
        "assignments of its manuscript again, or correct its reviewer, and test again."
    )
    UNSURE = (
        "Since the campaign was restored, it may lack this copy's mark. Import the assignments "
        "again, with every round and each reviewer's name and address, and then the review."
    )
    ERASED = (
        "It could carry the mark of a reviewer who was erased. If it is another reviewer's, "
        "correct its reviewer and test again."
    )


class MissingMarks:
    """It keeps what it has looked up, so use one for one snapshot."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._lost = campaign, LostMarks(campaign)
        self._are_any = self._lost.are_unknown or self._lost.any_are_known

    def worth_asking(self, parts: list[int]) -> set[int]:
        """`of` is None for the reviews of all the others."""
        if not self._are_any:
            return set()
        if len(parts) <= _FEW_PARTS:
            return set(parts)
        return parts_near(self._campaign, self._lost).intersection(parts)

    def of(self, review: Review) -> Missing | None:
        if not self._are_any:
            return None
        found = {why for part in review.parts if part.has_text for why in self._of(review, part)}
        return next((why for why in Missing if why in found), None)

    def _of(self, review: Review, part: Part) -> Iterator[Missing]:
        if part.submission_id is None:
            return
        campaign, lost = self._campaign, self._lost
        keys = submission_keys(campaign, part.submission_id)
        if not (missing := lost.missing_from(keys)) and not lost.are_unknown:
            return
        (rounds,) = read_distributions(campaign, [part.submission_id]).values()
        doubts = {each.mark_id: each.doubt for each in review.candidates}
        tested = [(r.number, mark) for r in rounds for mark in r.marks if mark.id in doubts]
        sure = [(n, mark) for n, mark in tested if not (doubts[mark.id] or mark.presumed)]
        if lost.are_unknown and not sure and self._is_unaccounted(part, [m for _, m in tested]):
            yield Missing.LOST
        if lost.are_unknown and self._may_carry_another(part, [mark for _, mark in tested]):
            yield Missing.UNSURE
        for each in missing:
            if each.erased:
                if not (sure and part.person_id):
                    yield Missing.ERASED
            elif part.last_mark >= each.since and not any(
                # A mark drawn since the restore proves nothing: the name may be spelt another way.
                (mark.id <= each.since or keys.tokens[mark.id] in lost.tokens)
                and (
                    mark.person_id is not None
                    if number == each.round
                    else number == part.given_round
                )
                for number, mark in sure
            ):
                yield Missing.LOST

    @cached_property
    def _redrawn(self) -> set[int]:
        return redrawn_blindly(self._campaign, self._lost)

    @cached_property
    def _ways_of_naming(self) -> set[bool]:
        return ways_of_naming(self._campaign, self._lost.restored_at) or {False}

    def _may_carry_another(self, part: Part, tested: list[IssuedMark]) -> bool:
        """A mark in the backup may have had a later round, and one drawn again another name.

        Neither matters for a text that holds no watermark of the pool. A scored scheme has no pool,
        so there a reviewer must have been named in each way that the office has used.
        """
        campaign, lost = self._campaign, self._lost
        redrawn = [mark for mark in tested if mark.id in self._redrawn]
        is_old = all(mark.id <= lost.restored_at for mark in tested)
        if has_entries(campaign, part.id):
            return bool(redrawn) or (is_old and import_time(campaign, part) >= lost.unknown_since)
        is_scored = any(isinstance(scheme, ScoredScheme) for scheme in campaign.schemes)
        ways = {"@" in mark.name for mark in tested if mark.name}
        return bool(is_scored and redrawn and ways and not self._ways_of_naming <= ways)

    def _is_unaccounted(self, part: Part, tested: list[IssuedMark]) -> bool:
        """With no witness, only assignments that were imported again say who had which copy."""
        lost = self._lost
        if any(mark.id > lost.restored_at and not mark.presumed for mark in tested):
            return False
        return any(mark.presumed for mark in tested) or (
            import_time(self._campaign, part) >= lost.unknown_since
        )

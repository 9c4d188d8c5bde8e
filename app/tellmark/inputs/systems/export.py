"""An export that is not a sheet."""

from dataclasses import dataclass, field

from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.inputs.review_text import gap_in, joined
from tellmark.inputs.values import AssignmentRow, ReviewRow
from tellmark.limits import MAX_TEXT, too_long
from tellmark.model.statuses import Gap


@dataclass(frozen=True)
class Export:
    system: str
    reviews: list[ReviewRow] = field(default_factory=list)
    assignments: list[AssignmentRow] = field(default_factory=list)
    left_out: str = ""
    """What else it holds, such as "3 comments"."""
    numbers: dict[str, str] = field(default_factory=dict)
    """The paper number of each of the system's own ids, for the other files of the import."""
    profiles: dict[str, str] = field(default_factory=dict)
    """Who is behind each anonymous signature, likewise."""

    def all_assignments(self) -> list[AssignmentRow]:
        return self.assignments + [
            AssignmentRow(
                review.manuscript,
                review.reviewer,
                review.round,
                other_names=tuple(name for id, name in review.other_ids if id == review.manuscript),
                title=review.title,
            )
            for review in self.reviews
            if review.gap not in NOT_ASSIGNED
        ]


def form_review(
    manuscript: str,
    names: list[str],
    answers: list[str],
    where: str,
    gap: Gap | None = None,
    title: str = "",
) -> ReviewRow:
    """`names` are all one person's, the one to go by first."""
    text = joined(answers)
    if len(text) > MAX_TEXT:
        raise too_long(where)
    reviewer, *others = [*dict.fromkeys(filter(None, names))] or [""]
    pairs = tuple((manuscript, name) for name in others)
    return ReviewRow(
        manuscript, reviewer, text, None, where, gap or gap_in(text), None, pairs, title=title
    )

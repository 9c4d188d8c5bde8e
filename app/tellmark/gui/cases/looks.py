"""Long lists in parts, so that none stalls the window. These run in a worker, and import no Qt."""

from collections.abc import Iterator
from typing import TypeVar

from tellmark.campaign.office.cases import Case, list_cases
from tellmark.campaign.office.totals import ManuscriptTotal, ReviewerTotal, totals
from tellmark.campaign.store import Campaign

Row = TypeVar("Row")
_PART = 1_000


def _parts(rows: list[Row]) -> Iterator[list[Row]]:
    return (rows[start : start + _PART] for start in range(0, len(rows), _PART))


def cases_in_parts(campaign: Campaign) -> Iterator[list[Case]]:
    return _parts(list_cases(campaign))


def totals_in_parts(
    campaign: Campaign, by: str
) -> Iterator[tuple[str, int] | list[ReviewerTotal] | list[ManuscriptTotal]]:
    """First the summary and the required number of reviews, then the rows."""
    found = totals(campaign)
    yield "\n".join(found.sentences), found.required
    yield from _parts(found.reviewers) if by == "reviewer" else _parts(found.manuscripts)

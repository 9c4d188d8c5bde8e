"""Taking reviews in with a person watching: previews, corrected mappings, and one pasted text."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.mapping import Mapping, load_mapping, save_mapping
from tellmark.inputs.preview import Preview, first_reviews, preview_sheet
from tellmark.inputs.reading import pasted_review
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.reviews import Origin, Part, Result
from tellmark.model.statuses import TEXTLESS
from tellmark.progress import Progress, silent
from tellmark.steps.detect.collecting import collect_reviews, remember_mapping, remembered_mappings
from tellmark.steps.detect.corrections import one_submission
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.importing import import_reviews, place_row
from tellmark.steps.detect.joining import join
from tellmark.steps.detect.ledger import Request
from tellmark.steps.people.directory import Directory
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.marks import newest_mark, read_distributions
from tellmark.store.people import assigned_to_submission
from tellmark.text import counted

_ROWS_COUNTED = 2_000


@dataclass(frozen=True)
class Sheets:
    """Files with the same columns, which one mapping serves."""

    paths: list[Path]
    preview: Preview


def preview_sheets(paths: list[Path], progress: Progress = silent) -> list[Sheets]:
    alike: dict[tuple[str, ...], Sheets] = {}
    for done, path in enumerate(paths):
        progress("Looking at the files", done, len(paths))
        with suppress(TellmarkError):  # importing it says what is wrong
            if preview := preview_sheet(path):
                alike.setdefault(preview.header, Sheets([], preview)).paths.append(path)
    return list(alike.values())


def corrected_mapping(
    name: str, preview: Preview, texts: tuple[str, ...], **columns: str | None
) -> Mapping | None:
    """The guess with these columns in its place, under the sheet's own headers.

    A column given as None stays as guessed, and a blank one is not read. The result is None while
    the manuscript or the text has no column.
    """

    def header(title: str) -> str:
        if title in preview.header:
            return title
        keys = [headers.key(own) for own in preview.header]
        if not headers.key(title) or headers.key(title) not in keys:
            raise TellmarkError(f"{name} has no column “{title}”; choose one of its headers.")
        return preview.header[keys.index(headers.key(title))]

    fields: dict[str, Any] = asdict(preview.mapping or Mapping("", None, ()))
    fields |= {role: header(t) if t else None for role, t in columns.items() if t is not None}
    fields["texts"] = tuple(dict.fromkeys(map(header, texts))) or fields["texts"]
    return Mapping(**fields) if fields["manuscript"] and fields["texts"] else None


def column_roles(mapping: Mapping | None) -> dict[str, str]:
    """What each column that is read is read as."""
    fields = asdict(mapping or Mapping("", None, ()))
    roles = dict.fromkeys(fields.pop("texts"), "review text")
    return roles | {title: role for role, title in fields.items() if title}


def load_mapping_for(path: Path, name: str, preview: Preview) -> Mapping:
    """A saved mapping, under this sheet's own headers."""
    mapping = _under_own_headers(load_mapping(path), name, preview)
    if mapping is None:
        raise TellmarkError(f"{path.name} names no column of manuscripts; choose another mapping.")
    return mapping


def _under_own_headers(mapping: Mapping, name: str, preview: Preview) -> Mapping | None:
    fields = asdict(mapping)
    texts = fields.pop("texts")
    return corrected_mapping(name, preview, texts, **{r: t or "" for r, t in fields.items()})


def store_mapping(mapping: Mapping, path: Path) -> None:
    if path.suffix.lower() != ".json":  # so that a slip cannot replace the sheet or a campaign
        raise TellmarkError(f"{path.name} must end in .json; rename it.")
    save_mapping(mapping, path)


def remembered_for(campaign: Campaign, name: str, preview: Preview) -> Mapping | None:
    """The columns that were last chosen for such a sheet, under this one's own headers."""
    mapping = remembered_mappings(campaign)(preview.header)
    return mapping and _under_own_headers(mapping, name, preview)


@dataclass(frozen=True)
class Matches:
    rows: int
    manuscripts: int
    """Rows whose manuscript the campaign has."""
    reviewers: int
    """Of those, the rows whose reviewer is assigned to it."""
    whole: bool
    """False if only the first rows of a long sheet were counted."""

    @property
    def sentence(self) -> str:
        rows = counted(self.rows, "row") if self.whole else f"the first {self.rows:,} rows"
        said = f"{self.manuscripts:,} of {rows} will match a manuscript"
        return (
            f"{said}, {self.reviewers:,} of them with a reviewer who is assigned to it."
            if self.reviewers
            else f"{said}."
        )


def count_matches(campaign: Campaign, paths: list[Path], mapping: Mapping) -> Matches:
    """Changes nothing, and looks at no watermark."""
    batch = Batch.joined(first_reviews(path, mapping, _ROWS_COUNTED) for path in paths)
    catalogue, directory = Catalogue(campaign), Directory(campaign)
    catalogue.prefetch(row.manuscript for row in batch.reviews)
    directory.prefetch(row.reviewer for row in batch.reviews)
    assigned = cache(partial(assigned_to_submission, campaign))
    manuscripts = reviewers = 0
    for row in batch.reviews:
        _, names, found, _ = place_row(catalogue, row)
        if len(found) == 1:
            manuscripts += 1
            reviewers += any(
                assigned(found[0]).intersection(directory.fitting(name)) for name in names
            )
    return Matches(len(batch.reviews), manuscripts, reviewers, batch.is_whole)


Ids = tuple[str, str, int | None]
"""A review's manuscript, reviewer and round."""


def left_in_doubt(campaign: Campaign, reviews: list[Ids]) -> set[Ids]:
    """Those that their ids alone do not join to one copy. Changes nothing."""
    catalogue, directory = Catalogue(campaign), Directory(campaign)
    blank = Part(
        0, b"", b"", 0, Origin.DOCUMENT, "", "", "", None, None, None, 0, newest_mark(campaign)
    )

    def is_sure(manuscript: str, reviewer: str, round_: int | None) -> bool:
        _, _, found, number = place_row(catalogue, ReviewRow(manuscript, reviewer, "", round_))
        if len(found) != 1:
            return False
        rounds = read_distributions(campaign, found)[found[0]]
        people: list[int | None] = [*directory.fitting(reviewer)] if reviewer else []
        joins = (
            join(rounds, blank._replace(reviewer=reviewer, given_round=number, person_id=person))
            for person in people or [None]
        )
        return any(each.is_sure and each.round_id for each in joins)

    return {each for each in reviews if not is_sure(*each)}


@dataclass(frozen=True)
class Imported:
    rows: int
    new: int
    failures: list[str]
    notices: list[str]


def import_files(
    campaign: Campaign,
    paths: list[Path],
    mappings: dict[Path, Mapping],
    round_: int | None = None,
    progress: Progress = silent,
) -> Imported:
    """Imports without testing. A mapping is remembered for later sheets with the same headers."""
    groups = groupby(paths, mappings.get)
    whole = Batch.joined(
        collect_reviews(campaign, [*alike], each, progress) for each, alike in groups
    )
    if not whole.reviews:
        return Imported(0, 0, whole.failures, whole.notices)
    stored = import_reviews(campaign, whole.reviews, round_=round_, progress=progress)
    for path, mapping in mappings.items():
        with suppress(TellmarkError):  # its failure is listed
            if preview := preview_sheet(path):
                remember_mapping(campaign, preview.header, mapping)
    return Imported(len(stored.parts), stored.new, whole.failures, whole.notices + stored.notices)


def detect_pasted(
    campaign: Campaign,
    text: str,
    manuscript: str,
    reviewer: str,
    round_: int | None,
    request: Request,
    progress: Progress = silent,
) -> Result:
    """A mistyped manuscript id is refused, so that it can be put right and leaves no unmatched row behind."""
    review = pasted_review(manuscript, reviewer, text, round_)
    if review.gap and review.gap in TEXTLESS:
        raise TellmarkError(f"{review.gap.sentence} Paste the whole review.")
    one_submission(campaign, review.manuscript)
    found = detect(campaign, Batch([review]), request, progress=progress)
    if not found.results:
        raise TellmarkError(" ".join(found.notices))
    return found.results[0]

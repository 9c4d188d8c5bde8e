"""Tells what a dropped file is. It changes nothing: a person sees the answer and can correct it.

No watermark is looked for here, so that what is tested never depends on a review's own mark.
"""

import filecmp
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

from tellmark.documents.content import Content
from tellmark.documents.returned import reads_like_a_manuscript
from tellmark.errors import TellmarkError
from tellmark.files import digest
from tellmark.inputs.assignments import read_assignment_list
from tellmark.inputs.documents import read_document
from tellmark.inputs.file_names import document_ids
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.formats.struck_cells import StruckOut
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.own_records import own_record
from tellmark.inputs.preview import Preview, preview_sheet
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.systems.table import read_export
from tellmark.inputs.tables import is_sheet
from tellmark.long_paths import usable_path, whole_path
from tellmark.progress import Progress, silent
from tellmark.sources import Source, damaged, walk
from tellmark.steps.detect.intake import remembered_for
from tellmark.steps.mark.roles import PICTURES, is_an_id, naming
from tellmark.steps.submissions import Catalogue
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_with_digest
from tellmark.store.desk import original_digests
from tellmark.store.reviews import read_parts, read_text
from tellmark.store.submissions import read_submissions
from tellmark.workers import run_each

_HEADING = r"(?im)^[ \t\d.]{0,12}(%s)[ \t]*([:.—–-].*)?$"
_PAPER_HEADINGS = [
    re.compile(_HEADING % words)
    for words in (
        "abstract|key ?words|résumé|resumen|resumo|zusammenfassung",
        "references|bibliography|literature cited|works cited|références|referencias|literatur",
    )
]
_REVIEW_WORDS = re.compile(
    r"\b(authors?|th(?:e|is) (?:manuscript|submission|paper|work)|i (?:recommend|suggest|think|would)"
    r"|(?:major|minor) (?:comment|revision|point|concern)|referee|reviewer|weakness|unclear|typo"
    r"|well.written|les auteurs|los autores|os autores|die autoren)",
    re.I,
)
_LONGEST_USUAL_REVIEW = 12_000
_FEWEST_PAGES = 3
_LONGEST_REMARK = 40
_REVIEW_NAME = re.compile(
    r"(?<![a-z])(referee|report|comments?|review(?![ _-]*assignment))(?![a-z])", re.I
)
_AGAIN = re.compile(
    r"(?!\D+\d$(?<!copy \d))(.+?)(?: ?\(\d+\)|[ -]\d| - copy(?: \(\d+\))?| copy(?: \d+)?)", re.I
)
"""What browsers and file managers add to a name that is taken. In "paper-7" the digit is the id."""


class Purpose(StrEnum):
    MANUSCRIPT = auto()
    REVIEW = auto()
    REVIEWS = auto()
    ASSIGNMENTS = auto()
    COPY = auto()
    UNSURE = auto()
    NONE = auto()

    @property
    def label(self) -> str:
        return _PURPOSES[self]


_PURPOSES = {
    Purpose.MANUSCRIPT: "A manuscript",
    Purpose.REVIEW: "One review",
    Purpose.REVIEWS: "An export of reviews",
    Purpose.ASSIGNMENTS: "Who reviews what",
    Purpose.COPY: "A copy to check",
    Purpose.UNSURE: "Not sure",
    Purpose.NONE: "Leave it alone",
}


@dataclass(frozen=True)
class Arrival:
    """A file, folder or zip that was dropped."""

    path: Path
    purpose: Purpose
    manuscript: str = ""
    """The campaign's manuscript that its name gives, if any."""
    reviewer: str = ""
    round: int | None = None
    corrected: bool = False
    """A person gave it these ids, which then count instead of its name."""
    preview: Preview | None = None
    """Of a sheet."""
    mapping: Mapping | None = None
    """The columns that will be read."""
    system: str = ""
    """Whose export it is."""
    problem: str = ""


@dataclass(frozen=True)
class _Glance:
    digest: str
    paper: bool
    """It has a manuscript's length or headings."""
    marked: bool
    commented: bool
    review_words: int
    long: bool
    """Longer than nearly every review."""
    substantial: bool
    """It is long, has several pages, or is a scan."""


def _glance(source: Source) -> _Glance:
    data = source.read()
    try:
        content = read_document(source, until=_PAPER_HEADINGS)  # a paper's other text is not needed
    except TellmarkError:  # marking or importing it says what is wrong
        content = Content(())
    if content.is_our_record:
        raise own_record(source.name)
    text = "\n".join(content.fields)
    is_long = len(text) > _LONGEST_USUAL_REVIEW
    return _Glance(
        digest(data),
        reads_like_a_manuscript(content) or all(each.search(text) for each in _PAPER_HEADINGS),
        content.is_our_copy,
        bool(content.comments or content.insertions or content.gap),
        len({word.casefold() for word in _REVIEW_WORDS.findall(text)}),
        is_long,
        is_long or content.pages >= _FEWEST_PAGES or content.has_pictured_page,
    )


def sort_arrivals(
    campaign: Campaign, paths: list[Path], progress: Progress = silent
) -> list[Arrival]:
    firsts = {path: _first_of_its_twins(path) for path in paths}
    paths = list(dict.fromkeys(firsts.values()))
    sorter = _Sorter(campaign, paths, progress)
    arrivals = [arrival for path in paths for arrival in sorter.sort(path)]
    if any(each.purpose is Purpose.MANUSCRIPT for each in arrivals):
        arrivals = [
            Arrival(each.path, Purpose.MANUSCRIPT) if _goes_with_a_manuscript(each) else each
            for each in arrivals
        ]
    return _without_placed_reviews(campaign, arrivals) + [
        Arrival(path, Purpose.NONE, problem=f"It is {first.name} again, which is taken instead.")
        for path, first in firsts.items()
        if path != first
    ]


def _first_of_its_twins(path: Path) -> Path:
    """ "MS-1.pdf" for "MS-1 (1).pdf", if that lies beside it with the very same contents."""
    if named := _AGAIN.fullmatch(path.stem):
        with suppress(OSError, ValueError):
            first = path.with_stem(named[1])
            if filecmp.cmp(usable_path(first), usable_path(path), shallow=False):
                return _first_of_its_twins(first)
    return path


def _without_placed_reviews(campaign: Campaign, arrivals: list[Arrival]) -> list[Arrival]:
    """A file that somebody had to name would come in again as a second review, by nobody."""
    unnamed = {
        each.path.name
        for each in arrivals
        if each.purpose is Purpose.REVIEW and not (each.manuscript and each.reviewer)
    }
    parts = read_parts(campaign) if unnamed else []
    placed = [
        part for part in parts if part.found_in.startswith(tuple(unnamed)) and part.submission_id
    ]

    @cache  # many reviewers call their file "review.pdf"
    def texts_in(path: Path) -> list[str]:
        return [row.text for row in read_reviews([path]).reviews]

    def checked(each: Arrival) -> Arrival:
        for part in placed:
            if (
                each.purpose is Purpose.REVIEW
                and part.found_in.startswith(each.path.name)
                and each.manuscript in ("", part.manuscript)
                and each.reviewer in ("", part.reviewer)
                and (each.manuscript, each.reviewer) != (part.manuscript, part.reviewer)
                and read_text(campaign, part.id) in texts_in(each.path)
            ):
                whose = " by ".join(filter(None, (part.manuscript, part.reviewer)))
                said = f"It was imported before, as the review of {whose}."
                return replace(each, purpose=Purpose.NONE, problem=said)
        return each

    return list(map(checked, arrivals))


def _below(folder: Path, file: Path) -> str:
    """The name, in `folder`, of the file or of the folder that leads to it."""
    return whole_path(file).relative_to(whole_path(folder)).parts[0]


def _goes_with_a_manuscript(each: Arrival) -> bool:
    """Such as a figure, a table of data or a cover letter, whose role marking then works out."""
    if each.purpose in (Purpose.COPY, Purpose.ASSIGNMENTS) or _is_plainly_reviews(each):
        return False
    path = each.path
    return usable_path(path).is_file() and bool(
        naming(path.stem).role or path.suffix.lower() in PICTURES
    )


def _is_plainly_reviews(each: Arrival) -> bool:
    if each.purpose is Purpose.REVIEW:
        return bool(each.manuscript)
    return each.purpose is Purpose.REVIEWS and bool(each.system or each.mapping)


def _of_a_new_round(glance: _Glance, stem: str, called_review: bool) -> Purpose:
    """The name alone settles nothing: "R2" is a second revision, and also Reviewer 2."""
    if glance.marked:  # authors revise in a copy, as reviewers comment in it
        return Purpose.UNSURE
    if glance.paper or naming(stem).role:
        return Purpose.MANUSCRIPT
    if called_review:
        return Purpose.REVIEW
    return Purpose.MANUSCRIPT if glance.substantial and glance.review_words < 2 else Purpose.UNSURE


def _holds_reviews(preview: Preview, mapping: Mapping) -> bool:
    """A list of reviewers may have a column of remarks, such as "agreed"."""
    columns = [at for at, title in enumerate(preview.header) if title in mapping.texts]
    cells = (row[at] for row in preview.rows for at in columns if at < len(row))
    return any(map(_REVIEW_NAME.fullmatch, mapping.texts)) or any(
        len(cell) > _LONGEST_REMARK for cell in cells
    )


class _Sorter:
    def __init__(self, campaign: Campaign, paths: list[Path], progress: Progress) -> None:
        self._campaign, self._catalogue = campaign, Catalogue(campaign)
        self._kinds: dict[Source, Kind | TellmarkError] = {}
        for source in (each for path in paths for each in walk(path) if isinstance(each, Source)):
            progress("Looking at the files", len(self._kinds), 0)
            try:
                self._kinds[source] = kind_of(source)
            except TellmarkError as error:
                self._kinds[source] = error
        documents = [s for s, kind in self._kinds.items() if kind in (Kind.PDF, Kind.DOCX)]
        self._glances: dict[Source, _Glance] = {}
        for source, glance in run_each(
            _glance,
            documents,
            len(documents),
            name=lambda source: source.name,
            label="Looking at the files",
            progress=progress,
        ):
            if isinstance(glance, TellmarkError):
                self._kinds[source] = glance
            else:
                self._glances[source] = glance
        self._originals = original_digests(campaign, [g.digest for g in self._glances.values()])

    def sort(self, path: Path) -> Iterator[Arrival]:
        found = list(walk(path))
        sources = [each for each in found if isinstance(each, Source)]
        if not sources:
            why = found[0] if found else f"{path.name or path} holds no files; choose another."
            yield Arrival(path, Purpose.NONE, problem=str(why))
        elif sources[0].chosen:
            yield self._file(sources[0])
        else:
            yield from self._container(path, sources)

    def _container(self, path: Path, sources: list[Source]) -> Iterator[Arrival]:
        """It is taken whole, since its folders say which files belong together, unless it is mixed."""
        inside = [self._file(source) for source in sources]
        purposes = {each.purpose for each in inside}
        if Purpose.MANUSCRIPT not in purposes:
            whole = (
                Purpose.REVIEWS
                if purposes & {Purpose.REVIEW, Purpose.REVIEWS}
                else Purpose.COPY
                if Purpose.COPY in purposes
                else Purpose.UNSURE
            )
            yield Arrival(path, whole)
        elif not any(map(_is_plainly_reviews, inside)):
            yield Arrival(path, Purpose.MANUSCRIPT)
            yield from (each for each in inside if each.purpose is Purpose.ASSIGNMENTS)
        elif usable_path(path).is_dir():
            children = (path / _below(path, s.path) for s in sources)
            for child in dict.fromkeys(children):
                yield from self.sort(child)
        else:
            yield Arrival(path, Purpose.UNSURE)

    def _file(self, source: Source) -> Arrival:
        kind = self._kinds.get(source) or TellmarkError(f"{source.name} is still being written.")
        try:
            if isinstance(kind, TellmarkError):
                raise kind
            if kind in (Kind.TEXT, Kind.WEB_PAGE) and source.file.suffix.lower() in (
                ".pdf",
                ".docx",
            ):
                raise damaged(source)  # such as a login page, saved in place of a download
            if export := read_export(source, kind):
                only_assigns = export.assignments and not export.reviews
                purpose = Purpose.ASSIGNMENTS if only_assigns else Purpose.REVIEWS
                return Arrival(source.path, purpose, system=export.system)
            if is_sheet(source, kind):
                return (
                    Arrival(source.path, Purpose.REVIEWS)
                    if source.member
                    else self._sheet(source.path)
                )
        except TellmarkError as error:
            return Arrival(source.path, Purpose.NONE, problem=str(error))
        ids = document_ids(source.folders, source.file.stem, source.surroundings)
        name, reviewer, new_round = "", ids.reviewer, False
        for written, by in ((ids.manuscript, ids.reviewer), *ids.other_ids):
            found, revision = self._catalogue.find(self._catalogue.respelt(written))
            if len(found) == 1:
                name, latest = self._latest(found)
                reviewer, new_round = by, (ids.round or revision or 0) > latest
                break
        arrival = Arrival(source.path, Purpose.UNSURE, name, reviewer, ids.round)
        return replace(arrival, purpose=self._document(source, kind, arrival, new_round))

    def _latest(self, found: list[int]) -> tuple[str, int]:
        """The submission's name and its latest round."""
        (submission,) = read_submissions(self._campaign, found)
        return submission.name, max((each.number for each in submission.rounds), default=0)

    def _lies_in_a_new_round(self, source: Source) -> bool:
        """As in "MS-1 R1/" or "MS-1/R1/", while MS-1 has had one round."""
        folders = (*source.surroundings, *source.folders)
        named = (self._catalogue.find(" ".join(folders[-depth:])) for depth in (1, 2))
        return any(
            revision and len(found) == 1 and revision > self._latest(found)[1]
            for found, revision in named
        )

    def _document(self, source: Source, kind: Kind, named: Arrival, new_round: bool) -> Purpose:
        called_review = bool(_REVIEW_NAME.search(source.file.stem))
        glance = self._glances.get(source)
        if glance is None:
            if (
                kind is not Kind.OTHER_WORD
                or called_review
                or (named.manuscript and named.reviewer)
            ):
                return Purpose.REVIEW
            return Purpose.UNSURE
        if copies_with_digest(self._campaign, glance.digest):
            return Purpose.COPY
        if glance.digest in self._originals:
            return Purpose.MANUSCRIPT
        may_be_the_authors = glance.marked or naming(source.file.stem).role
        if new_round or (may_be_the_authors and self._lies_in_a_new_round(source)):
            return _of_a_new_round(glance, source.file.stem, called_review)
        if glance.marked:  # a system has rewritten it, or a reviewer has written in it
            return Purpose.REVIEW if glance.commented else Purpose.UNSURE
        if glance.paper:  # the comments may be a reviewer's, or its authors' tracked changes
            return Purpose.UNSURE if glance.commented and named.manuscript else Purpose.MANUSCRIPT
        if called_review or (glance.review_words > 1 and not glance.long):
            return Purpose.REVIEW
        stem = source.file.stem
        if naming(stem).role or (not named.manuscript and (is_an_id(stem) or glance.substantial)):
            return Purpose.MANUSCRIPT
        reads_so = glance.review_words and not glance.long
        return (
            Purpose.REVIEW if reads_so or (named.manuscript and named.reviewer) else Purpose.UNSURE
        )

    def _sheet(self, path: Path) -> Arrival:
        if not (preview := preview_sheet(path)):
            return Arrival(path, Purpose.REVIEWS)
        chosen = remembered_for(self._campaign, path.name, preview)
        mapping, system = chosen or preview.mapping, "" if chosen else preview.system or ""
        if not mapping or not (chosen or system or _holds_reviews(preview, mapping)):
            try:
                read_assignment_list(path)
                return Arrival(path, Purpose.ASSIGNMENTS, preview=preview)
            except TellmarkError as error:
                if isinstance(error, StruckOut) and not mapping:
                    raise
        return Arrival(path, Purpose.REVIEWS, preview=preview, mapping=mapping, system=system)

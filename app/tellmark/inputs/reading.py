"""Reviews from whatever files the office has."""

from pathlib import Path

from tellmark.documents.base import Content
from tellmark.documents.returned import reads_like_a_manuscript
from tellmark.errors import Cancelled, TellmarkError
from tellmark.inputs.documents import document_review
from tellmark.inputs.formats.decoding import read_text
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.review_text import gap_in
from tellmark.inputs.sheets import SubmissionList, read_sheets
from tellmark.inputs.tables import is_sheet
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_TEXT, too_long
from tellmark.model.reviews import Origin
from tellmark.progress import Progress, silent
from tellmark.sources import Source, walk
from tellmark.text import clean_id


def read_reviews(
    paths: list[Path], mapping: Mapping | None = None, progress: Progress = silent
) -> Batch:
    """Every review in these files, folders and zip archives, in order. A bad file fails alone."""
    found = _sources(paths, progress)
    batches: dict[int, Batch] = {}
    pdfs: dict[Source, int] = {}
    listings: dict[int, SubmissionList] = {}
    for position, source in enumerate(found):
        progress("Reading reviews", position, len(found))
        try:
            if isinstance(source, TellmarkError):
                raise source
            kind = kind_of(source)
            if kind is Kind.PDF:
                pdfs[source] = position
            else:
                batches[position] = _read(source, kind, mapping, progress)
        except Cancelled:
            raise
        except SubmissionList as listing:
            listings[position] = listing
        except TellmarkError as error:
            batches[position] = Batch([], [str(error)])
    if pdfs:
        batches |= {pdfs[source]: batch for source, batch in _read_pdfs([*pdfs], progress).items()}
    for position, each in listings.items():
        batches[position] = _renumber([*batches.values()], each)
    ordered = [batches[position] for position in sorted(batches)]
    return Batch(
        [review for batch in ordered for review in batch.reviews],
        [failure for batch in ordered for failure in batch.failures],
        [notice for batch in ordered for notice in batch.notices],
    )


def pasted_review(manuscript: str, reviewer: str, text: str, round: int | None = None) -> ReviewRow:
    if len(text) > MAX_TEXT:
        raise too_long("The pasted review")
    text = plain_text(text).strip()
    ids = clean_id(manuscript), clean_id(reviewer)
    return ReviewRow(*ids, text, round, "pasted text", gap_in(text), origin=Origin.PASTED)


def _sources(paths: list[Path], progress: Progress) -> list[Source | TellmarkError]:
    found: dict[object, Source | TellmarkError] = {}
    for path in paths:
        empty = True
        for source in walk(path):
            empty = False
            found.setdefault(source.identity() if isinstance(source, Source) else source, source)
            progress("Looking for reviews", len(found), 0)
        if empty:
            found[path] = TellmarkError(f"{path.name or path} holds no files; choose another.")
    return list(found.values())


def _read(source: Source, kind: Kind, mapping: Mapping | None, progress: Progress) -> Batch:
    if is_sheet(source, kind):
        return read_sheets(source, kind, mapping, progress)
    if kind is Kind.JSON or (kind is Kind.TEXT and source.file.suffix.lower() == ".json"):
        from tellmark.inputs.systems.openreview import read_notes

        return read_notes(source)
    if kind is Kind.DOCX:
        from tellmark.documents.word.review_text import read_docx

        return Batch([document_review(source, read_docx(source))])
    if kind is Kind.OTHER_WORD:
        raise TellmarkError(
            f"{source.name} is in a format that cannot be read, or needs a password; "
            "save it as docx or PDF first."
        )
    text = plain_text(read_text(source, MAX_DOCUMENT_BYTES))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    content = Content((), returned=True) if reads_like_a_manuscript(text) else Content((text,))
    return Batch([document_review(source, content)])


def _renumber(batches: list[Batch], listing: SubmissionList) -> Batch:
    """Gives reviews that name a forum its paper number, and says what came of the list."""
    used = False
    for batch in batches:
        for index, review in enumerate(batch.reviews):
            if review.manuscript and (number := listing.numbers.get(review.manuscript)):
                others = ((review.manuscript, review.reviewer), *review.other_ids)
                batch.reviews[index] = review._replace(manuscript=number, other_ids=others)
                used = True
    if used:
        return Batch([], notices=[f"{listing.name} gave the paper number of each forum id."])
    return Batch([], [str(listing)])


def _read_pdfs(sources: list[Source], progress: Progress) -> dict[Source, Batch]:
    from tellmark.documents.pdf.review_text import read_pdf
    from tellmark.workers import run_each

    batches = {}
    for source, content in run_each(
        read_pdf,
        sources,
        len(sources),
        name=lambda source: source.name,
        label="Reading PDF reviews",
        progress=progress,
    ):
        try:
            if isinstance(content, TellmarkError):
                raise content
            batches[source] = Batch([document_review(source, content)])
        except TellmarkError as error:
            batches[source] = Batch([], [str(error)])
    return batches

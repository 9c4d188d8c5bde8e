"""Reviews from whatever files the office has."""

from pathlib import Path

from tellmark.errors import Cancelled, TellmarkError
from tellmark.inputs.documents import document_review, open_document
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.mapping import Mapping
from tellmark.inputs.review_text import gap_in
from tellmark.inputs.sheets import NoReviews, Remembered, nothing_remembered, read_sheets
from tellmark.inputs.systems.export import Export
from tellmark.inputs.systems.openreview import linked
from tellmark.inputs.systems.table import read_export
from tellmark.inputs.tables import is_sheet
from tellmark.inputs.values import Batch, Document, ReviewRow
from tellmark.limits import MAX_TEXT, too_long
from tellmark.model.reviews import Origin
from tellmark.progress import Progress, silent
from tellmark.sources import Source, walk
from tellmark.text import clean_id


def read_reviews(
    paths: list[Path],
    mapping: Mapping | None = None,
    progress: Progress = silent,
    remembered: Remembered = nothing_remembered,
) -> Batch:
    """Every review in these files, folders and zip archives, in order. A bad file fails alone.

    No campaign is known here, so a document may still hold our line: see `Batch.documents`.
    """
    found = _sources(paths, progress)
    batches: dict[int, Batch] = {}
    for_workers: dict[Source, int] = {}
    lists: dict[int, NoReviews] = {}
    for position, source in enumerate(found):
        progress("Reading reviews", position, len(found))
        try:
            if isinstance(source, TellmarkError):
                raise source
            kind = kind_of(source)
            if kind in (Kind.PDF, Kind.MAIL):  # a mail may have a PDF attached
                for_workers[source] = position
            elif export := read_export(source, kind):
                batches[position] = _exported(source, export)
            elif is_sheet(source, kind):
                batches[position] = read_sheets(source, kind, mapping, remembered, progress)
            else:
                batches[position] = _document(open_document(source))
        except Cancelled:
            raise
        except NoReviews as listing:
            lists[position] = listing
        except TellmarkError as error:
            batches[position] = Batch([], [str(error)])
    if for_workers:
        batches |= {
            for_workers[source]: batch
            for source, batch in _read_in_workers([*for_workers], progress).items()
        }
    # Profiles go by paper number, so the lists that give the numbers come first.
    for position, each in sorted(lists.items(), key=lambda each: not each[1].export.numbers):
        batches[position] = _link([*batches.values()], each)
    return Batch.joined(batches[position] for position in sorted(batches))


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
            found[path] = TellmarkError(
                f"{Source(path).name or path} holds no files; choose another."
            )
    return list(found.values())


def _exported(source: Source, export: Export) -> Batch:
    if not export.reviews:
        raise NoReviews(source.name, export)
    name = Source(source.path).name  # so that an archive of many such files gets one notice
    without = f", without {export.left_out}" if export.left_out else ""
    return Batch(
        export.reviews, notices=[f"{name} was read as an export of {export.system}{without}."]
    )


def _document(document: Document) -> Batch:
    unread = [*document.envelope.unread] if document.envelope else []
    return Batch([document_review(document)], unread, documents={0: document})


def _link(batches: list[Batch], listing: NoReviews) -> Batch:
    """Gives the reviews what a list knows of their ids, and says what came of the list."""
    used = False
    for batch in batches:
        reviews = linked(batch.reviews, listing.export.numbers, listing.export.profiles)
        used |= reviews != batch.reviews
        batch.reviews[:] = reviews
    if used:
        return Batch(
            [], notices=[f"{listing.name} gave the reviews their paper numbers or profiles."]
        )
    return Batch([], [str(listing)])


def _read_in_workers(sources: list[Source], progress: Progress) -> dict[Source, Batch]:
    from tellmark.workers import run_each

    batches = {}
    for source, document in run_each(
        open_document,
        sources,
        len(sources),
        name=lambda source: source.name,
        label="Reading PDFs and mails",
        progress=progress,
    ):
        try:
            if isinstance(document, TellmarkError):
                raise document
            batches[source] = _document(document)
        except TellmarkError as error:
            batches[source] = Batch([], [str(error)])
    return batches

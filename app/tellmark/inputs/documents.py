"""One review from one document, which may turn out to be the manuscript sent back."""

from tellmark.documents.base import Content
from tellmark.inputs.file_names import document_ids
from tellmark.inputs.review_text import gap_in
from tellmark.inputs.values import ReviewRow
from tellmark.limits import MAX_TEXT, too_long
from tellmark.model.reviews import Origin
from tellmark.model.statuses import Gap
from tellmark.sources import Source
from tellmark.text import FIELD_BREAK


def document_review(source: Source, content: Content) -> ReviewRow:
    text = FIELD_BREAK.join(filter(None, (field.strip() for field in content.fields)))
    if len(text) > MAX_TEXT:
        raise too_long(source.name)
    gap = gap_in(text)
    if content.returned and gap is Gap.NO_TEXT:
        gap = Gap.BARE_MANUSCRIPT
    where = f"{source.name} (annotations only)" if content.returned else source.name
    ids = document_ids(source.folders, source.file.stem)
    return ReviewRow(
        ids.manuscript,
        ids.reviewer,
        text,
        ids.round,
        where,
        gap,
        None,
        ids.other_ids,
        Origin.DOCUMENT,
    )

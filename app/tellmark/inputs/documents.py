"""One review from one document, which may turn out to be the manuscript sent back."""

import re
from collections.abc import Collection
from dataclasses import replace

from tellmark.documents.content import Content
from tellmark.documents.returned import NOTHING, Ours, reviewers_own
from tellmark.errors import TellmarkError
from tellmark.inputs.file_names import document_ids, is_ojs_download
from tellmark.inputs.formats.decoding import read_text
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.formats.typeset import as_typed
from tellmark.inputs.review_text import LONGEST_STAND_IN, gap_in
from tellmark.inputs.systems.ojs import reviewer_named_in, with_head_apart
from tellmark.inputs.values import ReviewRow
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_TEXT, too_long
from tellmark.model.reviews import Origin
from tellmark.model.statuses import TEXTLESS, Gap
from tellmark.sources import Source
from tellmark.text import FIELD_BREAK, clean_id


def read_document(source: Source, until: Collection[re.Pattern[str]] = ()) -> Content:
    """For a PDF, call this in a worker process; with `until`, it is only skimmed for those."""
    kind = kind_of(source)
    if kind is Kind.PDF:
        from tellmark.documents.pdf.review_text import read_pdf

        content = read_pdf(source, until)
    elif kind is Kind.DOCX:
        from tellmark.documents.word.review_text import read_docx

        content = read_docx(source)
    elif kind is Kind.OTHER_WORD:
        raise TellmarkError(
            f"{source.name} is in a format that cannot be read, or needs a password; "
            "save it as docx or PDF first."
        )
    else:
        text = read_text(source, MAX_DOCUMENT_BYTES)
        content = Content((text.replace("\r\n", "\n").replace("\r", "\n"),))
    fields = (as_typed(plain_text(field)) for field in content.fields)
    return replace(content, fields=tuple(fields), comments=tuple(map(plain_text, content.comments)))


def document_review(source: Source, content: Content, ours: Ours = NOTHING) -> ReviewRow:
    own = reviewers_own(content, ours)
    text = FIELD_BREAK.join(filter(None, (field.strip() for field in own.fields)))
    if len(text) > MAX_TEXT:
        raise too_long(source.name)
    # A long document that speaks of an attachment is most likely that attachment.
    gap = gap_in(text) if len(text) <= LONGEST_STAND_IN else None
    if own.returned and gap is Gap.NO_TEXT:
        gap = Gap.BARE_MANUSCRIPT
    if gap is Gap.NO_TEXT and own.gap:
        raise TellmarkError(
            f"{source.name} has no text, and may be a scan; type or paste the review."
        )
    gap = gap if gap in TEXTLESS else own.gap or gap
    where = f"{source.name} (annotations only)" if own.returned else source.name
    ids = document_ids(source.folders, source.file.stem, source.surroundings)
    reviewer, others = ids.reviewer, ids.other_ids
    if not reviewer and is_ojs_download(source.file.stem):
        name, withheld = reviewer_named_in(text)
        reviewer, gap = clean_id(name), gap or withheld
        text = with_head_apart(text)
    return ReviewRow(
        ids.manuscript, reviewer, text, ids.round, where, gap, None, others, Origin.DOCUMENT
    )

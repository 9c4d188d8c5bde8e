"""One review from one document, which may turn out to be the manuscript sent back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import repeat

from tellmark.documents.content import Content
from tellmark.documents.returned import NOTHING, Ours, Own, reviewers_own
from tellmark.errors import TellmarkError
from tellmark.inputs.file_names import (
    document_ids,
    ids_mentioned,
    is_ojs_download,
    name_several_reviews,
)
from tellmark.inputs.formats.decoding import read_text
from tellmark.inputs.formats.kinds import Kind, kind_of
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.formats.typeset import as_typed
from tellmark.inputs.own_records import TEXT_TITLES, own_record
from tellmark.inputs.review_text import LONGEST_STAND_IN, gap_in
from tellmark.inputs.systems.ojs import reviewer_named_in, with_head_apart
from tellmark.inputs.values import Document, Envelope, ReviewRow
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_TEXT, too_long
from tellmark.model.quoting import own_words, quoted_words
from tellmark.model.reviews import Origin
from tellmark.model.statuses import TEXTLESS, Gap
from tellmark.sources import Source
from tellmark.text import FIELD_BREAK, clean_id

_PROSE = (Kind.PDF, Kind.DOCX, Kind.OTHER_WORD, Kind.TEXT, Kind.WEB_PAGE)
_KEEPS_ITS_LINES = re.compile(r"<pre|<textarea|white-space: *(?:pre|break-spaces)", re.I)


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
        text = read_text(source, MAX_DOCUMENT_BYTES).replace("\r\n", "\n").replace("\r", "\n")
        if kind is Kind.WEB_PAGE and not _KEEPS_ITS_LINES.search(text):
            text = text.replace("\n", " ")  # where its source is wrapped, no line ends
        content = Content((text,), is_our_record=text.startswith(TEXT_TITLES))
    fields = (as_typed(plain_text(field)) for field in content.fields)
    comments = (each._replace(text=plain_text(each.text)) for each in content.comments)
    return replace(content, fields=tuple(fields), comments=tuple(comments))


def open_document(source: Source) -> Document:
    """For a PDF or a mail, call this in a worker process."""
    if kind_of(source) is not Kind.MAIL:
        return Document(source, (read_document(source),))
    from tellmark.inputs.mail import open_mail

    mail = open_mail(source)
    stems = [each.file.stem for each in mail.attachments]
    if name_several_reviews(source.file.stem, stems):
        raise TellmarkError(
            f"{source.name} has files that are named for different manuscripts or reviewers; "
            "save its attachments, and import those."
        )
    body = as_typed("\n\n".join(mail.texts))
    # Our line in a quoted invitation is not one that the sender has found.
    contents = [Content(tuple(body.split("\f")), faint=quoted_words(body))]
    unread = []
    for attachment in mail.attachments:
        try:
            if kind_of(attachment) not in _PROSE:
                raise TellmarkError(
                    f"{attachment.name} was not read; if it holds the review, save it and import it."
                )
            contents.append(read_document(attachment))
        except TellmarkError as error:
            unread.append(str(error))
    labels = (mail.subject, *stems)
    return Document(source, (*contents,), Envelope(labels, (*unread,), bool(mail.small_pictures)))


def document_review(document: Document, ours: Sequence[Ours] = ()) -> ReviewRow:
    """`ours` has what is ours in each of its contents."""
    source, contents, envelope = document
    if contents[0].is_our_record:
        raise own_record(source.name)
    owns = list(map(reviewers_own, contents, ours or repeat(NOTHING)))
    text = FIELD_BREAK.join(filter(None, map(_text_of, owns)))
    if len(text) > MAX_TEXT:
        raise too_long(source.name)
    gap = _gap_of_mail(owns, envelope) if envelope else _gap_of(owns[0])
    if gap is Gap.NO_TEXT and owns[0].gap:
        raise TellmarkError(
            f"{source.name} has no text, and may be a scan; type or paste the review."
        )
    where = f"{source.name} (annotations only)" if owns[0].returned else source.name
    ids = document_ids(source.folders, source.file.stem, source.surroundings)
    reviewer, others = ids.reviewer, ids.other_ids
    if envelope:
        others += tuple((each, reviewer) for each in ids_mentioned(envelope.labels))
    if not reviewer and is_ojs_download(source.file.stem):
        name, withheld = reviewer_named_in(text)
        reviewer, gap = clean_id(name), gap or withheld
        text = with_head_apart(text)
    return ReviewRow(
        ids.manuscript, reviewer, text, ids.round, where, gap, None, others, Origin.DOCUMENT
    )


def _text_of(own: Own) -> str:
    return FIELD_BREAK.join(filter(None, (field.strip() for field in own.fields)))


def _gap_of(own: Own) -> Gap | None:
    text = _text_of(own)
    # A long document that speaks of an attachment is most likely that attachment.
    gap = gap_in(text) if len(text) <= LONGEST_STAND_IN else None
    if own.returned and gap is Gap.NO_TEXT:
        return Gap.BARE_MANUSCRIPT
    return gap if gap in TEXTLESS else own.gap or gap


def _gap_of_mail(owns: list[Own], envelope: Envelope) -> Gap | None:
    """A covering note is no review, so it never stands in for one that could not be read."""
    body, *files = owns
    note = own_words(_text_of(body)).strip()
    written = [each for each in files if _gap_of(each) not in TEXTLESS]
    is_brief = len(note) + sum(len(_text_of(each)) for each in written) <= LONGEST_STAND_IN
    is_scan = any(each.gap and _gap_of(each) is Gap.NO_TEXT for each in files)
    if envelope.unread or is_scan or (is_brief and envelope.has_small_picture):
        return Gap.UNREAD_PIECE
    if written:
        return next(filter(None, map(_gap_of, written)), None)
    gap = body.gap or gap_in(note)
    if gap in TEXTLESS and note != _text_of(body):
        return None if gap is Gap.NO_TEXT else Gap.ATTACHMENT  # what it quotes is still tested
    return gap or (Gap.ATTACHMENT if files and is_brief else None)

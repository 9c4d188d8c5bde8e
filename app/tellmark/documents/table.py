"""Every type of document that can be marked, by its usual suffix."""

from tellmark.documents.base import DocumentType
from tellmark.documents.pdf.document_type import Pdf
from tellmark.documents.word.document_type import Word
from tellmark.limits import MAX_WHOLE_BYTES
from tellmark.sources import Source

DOCUMENT_TYPES: dict[str, DocumentType] = {each.suffix: each for each in (Word(), Pdf())}
_TELLING_BYTES = 1_024


def document_type(data: bytes, name: str) -> DocumentType:
    """By its content. What is of no known type is taken for a PDF, whose errors say what is wrong."""
    start = data[:_TELLING_BYTES]
    known = (each for each in DOCUMENT_TYPES.values() if each.recognises(start, name))
    return next(known, DOCUMENT_TYPES[Pdf.suffix])


def type_of_file(source: Source) -> DocumentType:
    with source.open(MAX_WHOLE_BYTES) as stream:
        return document_type(stream.read(_TELLING_BYTES), source.name)

"""A review's text, and whether it says anything that can be tested."""

import re
from collections.abc import Iterable

from tellmark.inputs.formats.markup import plain_text
from tellmark.model.statuses import Gap
from tellmark.text import FIELD_BREAK, squeeze

LONGEST_STAND_IN = 400

_SCORE = re.compile(r"[-+]?\d+([.,]\d+)?(: [^\n]{0,60})?")
_PLACEHOLDER = re.compile(
    r"(n/?a|none|null|nil|nan|tbd|todo|pending|not (yet )?submitted"
    r"|(there (is|are) )?no (comments?|review|text)"
    r"|\d+[a-z]{0,3}|see (the |my )?(cell )?(note|e-?mail)"
    r"|(review |report )?(withdrawn|deleted|removed|redacted|awaited|overdue|received|to follow)"
    r"|(view|download|open|link|click here)( to)?( the)?( review| report| file)?"
    r"|(i )?(will send|sent)( it)? (by|via) e-?mail( \w+)?)?"
)
_DECLINED = re.compile(
    r"(i |reviewer )?(must |have to )?(declined?|(am )?(unable|not able) to review|cannot review)"
    r"( to review)?( this( paper| manuscript)?)?"
)
_POINTER = re.compile(
    r"\b(attach(ed|ments?)|uploaded|enclosed|anhang|adjunto|ci-joint|anexo)\b|see .*\b(file|pdf)"
)
# A text counts as a pointer only if it has no word but these, so a short review is never lost.
_POINTER_WORDS = frozenset(
    """a all am an and annotated are as at attach attached attachment attachments author authors be
    been best can check comment comments complete dear detailed details doc document documents
    docx editor editors enclosed feedback file files find for found full further has have here i in
    included is kind kindly manuscript more my notes of on paper pdf please pls provided refer
    regards remarks report review reviewer see separate separately suggestions thank thanks the this
    to uploaded version which with word you siehe anhang im bitte ver véase archivo adjunto el en
    voir fichier ci-joint le anexo em o arquivo""".split()  # noqa: SIM905
)
_CHOICE = re.compile(r"[a-z]+( [a-z]+)?")
_FILE_NAME = re.compile(r"^(\S+ ){1,5}\S+\.(pdf|docx?)$|\S+\.(pdf|docx?)\b|https?://\S+")
_OWN_WORDS = (
    r"(?:comments?|review|report|remarks|suggestions|corrections|annotat\w+|feedback|notes|edits"
    r"|details|marked[- ]up|track\w* changes)"
)
_IN_A_FILE = (
    r"(?:attached|attaching|uploaded|enclosed|separate (?:file|document|pdf)"
    r"|attachments?(?= *(?:$|[^\w ]|(?:for|with|and|below|file|which)\b)))"
)
_ALSO_ELSEWHERE = re.compile(
    rf"\b{_OWN_WORDS}\b[^.!?\n]{{0,50}}\b{_IN_A_FILE}\b(?! (?:to|by|with|below)\b)"
    rf"|\b{_IN_A_FILE}\b(?! (?:to|by) )[^.!?\n]{{0,40}}\b{_OWN_WORDS}\b"
    rf"|\b(?:see|find|refer to|i(?: have|'ve| am| also)*)(?: (?:the|my|also|in))* {_IN_A_FILE}\b"
    r"|\b(?:siehe|im) anhang\b|\b(?:archivo|documento|fichero) adjunto\b|\bci-joint|\bem anexo\b"
    r"|\b(?:pièce|fichier|document) jointe?\b|\bin allegato\b|\bbijlage\b|附件|添付|во вложении|terlampir"
)
_LONGEST_PLACEHOLDER = 80
_MAY_STAND_IN = re.compile(
    r"attach|upload|enclos|anhang|adjunto|joint|anexo|file|pdf|doc|http|^\W*$"
)
_SENTENCE_REACH = 80
_FILE_WORD = re.compile(
    "attach|upload|enclos|separate|anhang|adjunto|joint|anexo|allegato|bijlage|terlampir|[附添ж]"
)


def joined(fields: Iterable[str]) -> str:
    """Form fields as one plain text, without the empty ones and the scores."""
    texts = (plain_text(field).strip() for field in fields)
    return FIELD_BREAK.join(text for text in texts if text and not _SCORE.fullmatch(text))


def gap_in(text: str) -> Gap | None:
    """None for any real review, however short, unless it says that more is in a file."""
    if len(text) <= LONGEST_STAND_IN:
        lower = text.casefold()
        elsewhere = _FILE_WORD.search(lower) and _ALSO_ELSEWHERE.search(lower)
        return _stands_in(text) or (Gap.ATTACHMENT if elsewhere else None)
    at = text.find("ttach")  # a pattern over every long text would double the time to read a sheet
    while at >= 0:
        around = text[max(0, at - _SENTENCE_REACH) : at + _SENTENCE_REACH]
        if _ALSO_ELSEWHERE.search(around.casefold()):
            return Gap.ATTACHMENT
        at = text.find("ttach", at + 1)
    return None


def _stands_in(text: str) -> Gap | None:
    if (
        len(text) > _LONGEST_PLACEHOLDER
        and "\f" not in text
        and not _MAY_STAND_IN.search(text.casefold())
    ):
        return None
    fields = [" ".join(re.findall(r"\w[\w/-]*", field)) for field in _fields(text)]
    fields = [field for field in fields if not _PLACEHOLDER.fullmatch(field)]
    if not fields:
        return Gap.NO_TEXT
    if all(map(_DECLINED.fullmatch, fields)):
        return Gap.DECLINED
    others = [field for field in fields if not _is_pointer(field)]
    # Beside a pointer, a field of one or two words is a choice from a list, such as "Accept".
    if len(others) < len(fields) and all(map(_CHOICE.fullmatch, others)):
        return Gap.ONLY_POINTER
    return None


def _fields(text: str) -> list[str]:
    return [_FILE_NAME.sub("attached", squeeze(field)) for field in text.casefold().split("\f")]


def _is_pointer(field: str) -> bool:
    return _POINTER.search(field) is not None and _POINTER_WORDS.issuperset(field.split())


def whole_characters(text: str) -> str:
    """Escapes can spell half of a character, which could not be stored."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

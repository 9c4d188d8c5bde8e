"""Finds headings and the first letters of sentences in folded text that keeps its capitals."""

import re
from bisect import bisect_right

_ABBREVIATIONS = (
    "vs cf Cf Dr Mr Ms St Eq eq pp Fig fig Eqs eqs Eqn eqn Ref ref Sec sec Tab Thm Alg App Mrs viz"
    " Figs figs Refs Prof Sect Supp resp Suppl approx"
)
_NOT_ABBREVIATED = (
    "".join(
        rf"(?<!\b(?:{'|'.join(word for word in _ABBREVIATIONS.split() if len(word) == length)})\.)"
        for length in range(2, 7)
    )
    + r"(?<!\.[A-Za-z]\.)"  # e.g., i.e., U.S., w.r.t.
    + r"(?<!\b(?:by|of) [A-Z]\.)(?<![A-Z]\. [A-Z]\.)"  # a person's initials
    + r"(?!(?<=\bal\.) +[(\[])"
)
_NUMBER = (
    r"(?:[(\[]?(?:[A-Z]?\d{1,3}(?:\.\d{1,2})*[a-z]?|[ivx]{1,4}|[IVX]{1,4}|[A-Za-z])[.):\]]{1,2}"
    r"|\d{1,2}(?:\.\d{1,2})+)(?=[ \t*_])"
)
_DRESS = r"[ \t*_]*+"
_TITLE = r"[A-Za-z][^\s.?!:*]*+(?: [^\s.?!:*]++)"
_HEADING = (
    rf"[ \t]*+(?:#{{1,6}} [^\n.?!]*+(?:(?<=\d)\.[^\n.?!]*+)*+"
    rf"|(?![-*+] [A-Za-z])[-+ \t*_]*+(?:{_NUMBER}{_DRESS})?{_TITLE}{{0,5}}+[ *_:]*+)\r?(?=\n|\Z)"
)
# As in "**Clarity:** The", "**Clarity.** The" and "Minor point: The".
_LABEL = (
    rf"(?:{_TITLE}{{0,7}}+(?::\*\*|\*\*:)|(?<=\*\*){_TITLE}{{0,2}}+\.\*\*"
    rf"|{_TITLE}{{0,2}}+:(?= +[A-Z]))[ \t]++"
)
_OPENERS = r"[ \t*_\"'(\[`]*+"
_WRAPPED = r"(?<=[^\n]{55}[a-z,]\n)|(?<=[^\n]{55}[a-z,][ \r]\n)"

HEADING = re.compile(rf"\n{_HEADING}".encode())
"""A line of a few words that is no sentence, with the line break before it."""

_START = re.compile(
    (
        # One leading set lets the engine skip at speed to the few places that matter.
        r"[.?!\n](?:"
        rf"(?<!\n)(?=[\"')\]*_]*+ ){_NOT_ABBREVIATED}[\"')\]*_]*+ {_OPENERS}"
        rf"(?:{_NUMBER}{_OPENERS}(?<![A-Z]\. ))?([A-Z])"
        rf"|(?<=\n)(?:(?!{_WRAPPED})|(?=[ \t]*+(?:[-*+#]|{_NUMBER})|  ))(?:{_HEADING}"
        rf"|[-+>#= \t*_]*+(?:{_NUMBER})?{_OPENERS}(?:(?=(.)){_LABEL}{_OPENERS})?"
        r"([A-Z]|(?<=[-*+.)] )[a-z])))"
    ).encode()
)


_QUOTE_MARKS = re.compile(rb"\n(>(?: ?>)* ?)")


_OTHER_BREAK = re.compile(rb"\r(?!\n)|\v")
_BEFORE_AN_ITEM = re.compile(rb" (?=(?:[-*+]|\d{1,2}[.)]|#{1,6}) +[A-Z*])")
_BEFORE_A_TITLE = re.compile(rf"(?<=[.?!]) (?=\**+{_LABEL}|{_HEADING})".encode())
_RUN_TOGETHER = re.compile(rb"(?<=[a-z\d])[a-z)][.?!](?=[A-Z][a-z ])")


def _cased(text: str) -> bytes:
    """A line break, then `fold(text)` byte for byte but for its ASCII capitals and lines' ends."""
    cased = b"\n" + text.encode("ascii", "tellmark_fold")
    if b"\r" in cased or b"\v" in cased:
        cased = _OTHER_BREAK.sub(b"\n", cased)
    cased = cased.replace(b"\no\t", b"\n-\t")  # Word's second kind of bullet
    fields = cased.split(b"\f")
    if any(b"\n" in field.strip() for field in fields):
        return cased
    return b"\f".join(map(_with_lines, fields))


def _with_lines(field: bytes) -> bytes:
    """Report writers turn line breaks into spaces or drop them, which hides lists and labels."""
    field = _BEFORE_AN_ITEM.sub(b"\n", _RUN_TOGETHER.sub(b".\n", field))
    return _BEFORE_A_TITLE.sub(b"\n", field)


def _unquoted(cased: bytes) -> bytes:
    """A mail's ">" would hide that a line only continues a sentence."""
    return _QUOTE_MARKS.sub(b"\n", cased) if b">" in cased else cased


def readings(text: str) -> tuple[bytes, bytes]:
    """The sentences' first letters, in capitals, in the two ways that a writer may mean them.

    In the first, "**Clarity:** The" starts at "The"; in the second, at "Clarity".
    """
    starts = _START.findall(_unquoted(_cased(text)))
    return (
        b"".join([inline or line for inline, _, line in starts]).upper(),
        b"".join([inline or label or line for inline, label, line in starts]).upper(),
    )


def places(text: str, reading: int) -> list[int]:
    """Where each letter of a reading is in `fold(text)`."""
    cased, cuts, removed = _cased(text), [0], [0]
    for marks in _QUOTE_MARKS.finditer(cased):
        cuts.append(marks.start(1) - removed[-1])
        removed.append(removed[-1] + len(marks[1]))
    starts = (
        match.start(2) if reading and match[2] else match.end() - 1
        for match in _START.finditer(_unquoted(cased))
        if match.lastindex
    )
    return [start + removed[bisect_right(cuts, start) - 1] - 1 for start in starts]

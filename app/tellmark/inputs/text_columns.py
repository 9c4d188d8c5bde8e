"""Which columns of an unknown sheet hold what the reviewer wrote."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import cell_text
from tellmark.inputs.tables import Table

_PROSE_LENGTH = 150
_SENTENCE_WORDS = 8
_QUOTED_LENGTH = 60
_ANYBODYS = {"comment", "comments", "remarks", "note", "notes"}
_AFTERWARDS = {"discussion", "discussions", "pcdiscussion", "correspondence"}
_ANOTHER_VOICE = re.compile(
    r"(second|2nd|third|3rd|co|sub|another)(opinion|reader|review|referee|report|assess)|colleague"
    r"|((previous|prior|earlier)(round)?|lastround)(opinion|review|referee|report|assess)"
    r"(?!\w*(addressed|answered|resolved))"
    r"|(ai|llm|chatgpt|automated|automatic)(generated)?(summary|review|report|assess|feedback)"
)
"""Beside the reviewer's own text. Where a sheet has no other, it is the review."""
_NUMBERED = re.compile(r"(?:review|reviewer|referee|report|r)#?(\d\d?|[a-d](?=comm|report|$))")


def text_columns(table: Table, manuscript: int, taken: Iterable[int]) -> tuple[int, ...]:
    keys = table.keys
    free = sorted(set(range(len(keys))) - {manuscript, *taken})
    free = [at for at in free if not headers.is_someone_elses(keys[at])]
    own = [at for at in free if not _ANOTHER_VOICE.match(keys[at])]
    return _texts_among(own, table, manuscript) or _texts_among(free, table, manuscript)


def _texts_among(free: list[int], table: Table, manuscript: int) -> tuple[int, ...]:
    keys = table.keys
    # Beside a column that is plainly the review, a bare "Comment" may be the office's own.
    has_review = not {"review", "reviewtext"}.isdisjoint(keys)
    if has_review:
        free = [at for at in free if keys[at] not in _ANYBODYS | _AFTERWARDS]
    named = [at for at in free if headers.is_review_text(keys[at])]
    unknown = [at for at in free if at not in named and keys[at] not in _ANYBODYS]
    prose = [at for at in unknown if _is_prose(table.column(at))]
    if (named or prose) and not has_review:
        prose += [at for at in unknown if has_words(table.column(at), _SENTENCE_WORDS)]
    own = {at for at in prose if not _is_of_the_manuscript(table, manuscript, at, named)}
    return tuple(sorted({*named, *(own if named else own or prose)}))


def has_several_reviews_a_row(table: Table) -> bool:
    """As under "Review 1" and "Review 2". They are several people's, and must not be joined."""
    has_second = any({key, f"{key}2"} <= {*table.keys} for key in ("review", "report"))
    return (
        has_second or len({match[1] for key in table.keys if (match := _NUMBERED.match(key))}) > 1
    )


def has_words(cells: list[str], count: int) -> bool:
    return any(len(cell.split(None, count)) >= count or len(cell) > _PROSE_LENGTH for cell in cells)


def _is_prose(cells: list[str]) -> bool:
    return sum(map(len, cells)) > _PROSE_LENGTH * len(cells)


def _is_of_the_manuscript(table: Table, manuscript: int, column: int, reviews: list[int]) -> bool:
    """True of a letter or an abstract: it is the same for all reviewers, or quotes another."""
    rows = defaultdict(list)
    for row in table.sample:
        rows[cell_text(row[manuscript])].append(row)
    repeats = []
    for group in rows.values():
        cells = [cell_text(row[column]).strip() for row in group]
        if len(filled := list(filter(None, cells))) > 1:
            repeats.append(len(set(filled)) == 1)
        for row, own_cell in zip(group, cells, strict=True):
            for text in (cell_text(row[at]).strip() for at in reviews):
                quoting = (cell for cell in filled if cell is not own_cell and text in cell)
                if len(text) >= _QUOTED_LENGTH and any(quoting):
                    return True
    return bool(repeats) and all(repeats)

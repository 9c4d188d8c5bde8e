"""One review from each row of a table."""

import ast
import re
from collections.abc import Callable

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_id, cell_text, is_yes
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.review_text import LONGEST_STAND_IN, gap_in, joined, whole_characters
from tellmark.inputs.systems.easychair import EASYCHAIR
from tellmark.inputs.systems.ojs import OJS
from tellmark.inputs.systems.openreview import OPENREVIEW
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.limits import MAX_TEXT, too_long
from tellmark.model.statuses import Gap
from tellmark.progress import Progress
from tellmark.text import id_key

_ROWS_A_REPORT = 2048
_BETWEEN_OJS_COMMENTS = re.compile(r"(?<=>)\s*; |; (?=<p>)")


def table_reviews(table: Table, layout: Layout, progress: Progress) -> list[ReviewRow]:
    """This loop runs for every row of a long sheet, so a plain row takes the shortest way."""
    manuscript_at, reviewer_at, absence = layout.manuscript, layout.reviewer, layout.absence
    text_of = _text_reader(layout)
    plain = layout.round is None and layout.permitted is None and not layout.aliases
    easychair = _EasyChair(table) if layout.system == EASYCHAIR else None
    single = layout.texts[0] if len(layout.texts) == 1 and layout.system is None else None
    prefix, label = f"{table.name}, row ", f"Reading {table.name}"
    ids: dict[object, str] = {}
    reviews: list[ReviewRow] = []
    for number, row in table.rows:
        where = f"{prefix}{number}"
        cell = row[manuscript_at]
        if (manuscript := ids.get(cell)) is None:
            manuscript = ids[cell] = cell_id(cell, where)
        cell = "" if reviewer_at is None else row[reviewer_at]
        if (reviewer := ids.get(cell)) is None:
            reviewer = ids[cell] = cell_id(cell, where)
        cell = None if single is None else row[single]
        plain_cell = cell if type(cell) is str and "<" not in cell and "&" not in cell else None
        text = text_of(row) if plain_cell is None else plain_cell.strip()
        gap = absence(row) if absence else None
        if not LONGEST_STAND_IN < len(text) <= MAX_TEXT:
            if len(text) > MAX_TEXT:
                raise too_long(where)
            gap = gap or gap_in(text)
        if plain:
            review = ReviewRow(manuscript, reviewer, text, None, where, gap)
        else:
            names = (cell_id(_words(row, columns), where) for columns in layout.aliases)
            others = tuple((manuscript, name) for name in names if name and name != reviewer)
            round, permitted = layout.round_of(table, row, where), layout.permitted_in(row, where)
            review = ReviewRow(manuscript, reviewer, text, round, where, gap, permitted, others)
        reviews.append(easychair.noted(review, row) if easychair else review)
        if len(reviews) % _ROWS_A_REPORT == 0:
            progress(label, len(reviews), 0)
    return easychair.latest_only(reviews) if easychair else reviews


def _text_reader(layout: Layout) -> Callable[[Row], str]:
    columns = layout.texts
    if layout.system == OJS:
        return lambda row: joined(
            comment for at in columns for comment in _BETWEEN_OJS_COMMENTS.split(cell_text(row[at]))
        )
    if layout.system == OPENREVIEW:
        return lambda row: joined(_unwrapped(cell_text(row[at])) for at in columns)
    if len(columns) > 1:
        return lambda row: joined(cell_text(row[at]) for at in columns)
    return lambda row: plain_text(cell_text(row[columns[0]])).strip()


def _unwrapped(cell: str) -> str:
    """OpenReview's export script writes Python's own notation: {'value': 'The text'}."""
    if not cell.lstrip().startswith(("{'value':", '{"value":')):
        return cell
    try:
        value = ast.literal_eval(cell.strip())["value"]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return cell
    return whole_characters(value) if isinstance(value, str) else ""


def _words(row: Row, columns: tuple[int, ...]) -> str:
    return " ".join(cell_text(row[index]) for index in columns)


class _EasyChair:
    """EasyChair lists every version of a review, and who wrote it for the committee member."""

    def __init__(self, table: Table) -> None:
        def columns(*names: str) -> tuple[int, ...]:
            return tuple(table.keys.index(name) for name in names if name in table.keys)

        self._identity = columns("submission#", "member#", "number")
        self._version = columns("version")
        self._writer = columns("reviewerfirstname", "reviewerlastname")
        self._attachment = headers.find(table.keys, ["attachment"])
        self._versions: list[tuple[str, int]] = []

    def noted(self, review: ReviewRow, row: Row) -> ReviewRow:
        version = cell_id(_words(row, self._version), review.where)
        identity = " ".join(id_key(cell_text(row[index])) for index in self._identity)
        self._versions.append((identity, int(version) if version.isdecimal() else 0))
        writer = cell_id(_words(row, self._writer), review.where)
        if writer and id_key(writer) != id_key(review.reviewer):
            review = review._replace(where=f"{review.where} (written by sub-reviewer {writer})")
        has_file = self._attachment is not None and is_yes(row[self._attachment])
        if has_file and review.gap is Gap.NO_TEXT:
            review = review._replace(gap=Gap.ONLY_POINTER)
        return review

    def latest_only(self, reviews: list[ReviewRow]) -> list[ReviewRow]:
        latest = dict(sorted(self._versions))
        return [
            review if version == latest[identity] else review._replace(gap=Gap.SUPERSEDED)
            for review, (identity, version) in zip(reviews, self._versions, strict=True)
        ]

"""One review from each row of a table."""

import ast
import re
from collections.abc import Callable

from tellmark.progress import Progress
from tellmark.reviews import headers, systems
from tellmark.reviews.cells import Row, cell_id, cell_text, is_yes
from tellmark.reviews.layouts import Layout
from tellmark.reviews.limits import MAX_TEXT, too_long
from tellmark.reviews.markup import plain_text
from tellmark.reviews.tables import Table
from tellmark.reviews.values import Review
from tellmark.reviews.wording import ATTACHED, LONGEST_STAND_IN, NO_TEXT, joined, why_untestable
from tellmark.text import id_key

SUPERSEDED = "A later version of this review replaces it."
_ROWS_A_REPORT = 2048
_BETWEEN_OJS_COMMENTS = re.compile(r"(?<=>)\s*; |; (?=<p>)")


def table_reviews(table: Table, layout: Layout, progress: Progress) -> list[Review]:
    """This loop runs for every row of a long sheet, so a plain row takes the shortest way."""
    manuscript_at, reviewer_at, absence = layout.manuscript, layout.reviewer, layout.absence
    text_of = _text_reader(layout)
    plain = layout.round is None and layout.permitted is None and not layout.aliases
    easychair = _EasyChair(table) if layout.system == systems.EASYCHAIR else None
    single = layout.texts[0] if len(layout.texts) == 1 and layout.system is None else None
    prefix, label = f"{table.name}, row ", f"Reading {table.name}"
    ids: dict[object, str] = {}
    reviews: list[Review] = []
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
        reason = absence(row) if absence else ""
        if not LONGEST_STAND_IN < len(text) <= MAX_TEXT:
            if len(text) > MAX_TEXT:
                raise too_long(where)
            reason = reason or why_untestable(text)
        if plain:
            review = Review(manuscript, reviewer, text, None, where, reason)
        else:
            names = (cell_id(_words(row, columns), where) for columns in layout.aliases)
            others = tuple((manuscript, name) for name in names if name and name != reviewer)
            round, permitted = layout.round_of(table, row, where), layout.permitted_in(row, where)
            review = Review(manuscript, reviewer, text, round, where, reason, permitted, others)
        reviews.append(easychair.noted(review, row) if easychair else review)
        if len(reviews) % _ROWS_A_REPORT == 0:
            progress(label, len(reviews), 0)
    return easychair.latest_only(reviews) if easychair else reviews


def _text_reader(layout: Layout) -> Callable[[Row], str]:
    columns = layout.texts
    if layout.system == systems.OJS:
        return lambda row: joined(
            comment for at in columns for comment in _BETWEEN_OJS_COMMENTS.split(cell_text(row[at]))
        )
    if layout.system == systems.OPENREVIEW:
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


def whole_characters(text: str) -> str:
    """Escapes can spell half of a character, which could not be stored."""
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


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

    def noted(self, review: Review, row: Row) -> Review:
        version = cell_id(_words(row, self._version), review.where)
        identity = " ".join(id_key(cell_text(row[index])) for index in self._identity)
        self._versions.append((identity, int(version) if version.isdecimal() else 0))
        writer = cell_id(_words(row, self._writer), review.where)
        if writer and id_key(writer) != id_key(review.reviewer):
            review = review._replace(where=f"{review.where} (written by sub-reviewer {writer})")
        has_file = self._attachment is not None and is_yes(row[self._attachment])
        if has_file and review.untestable == NO_TEXT:
            review = review._replace(untestable=ATTACHED)
        return review

    def latest_only(self, reviews: list[Review]) -> list[Review]:
        latest = dict(sorted(self._versions))
        return [
            review if version == latest[identity] else review._replace(untestable=SUPERSEDED)
            for review, (identity, version) in zip(reviews, self._versions, strict=True)
        ]

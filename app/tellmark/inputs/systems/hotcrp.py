"""HotCRP's sheets and JSON."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_id, cell_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.review_text import gap_in, joined, whole_characters
from tellmark.inputs.systems.columns import form_fields, system_layout
from tellmark.inputs.systems.export import Export, form_review
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.model.statuses import Gap

HOTCRP = "HotCRP"
_REVIEW_ID = re.compile(r"#?\d+([A-Z]{1,3}|r\d+)")
_REVIEW_ACTION = re.compile(r"(primary|secondary|optional|pc|external|meta)(review)?|review")
_NAMES = ("email", "revieweremail", "reviewername")
_DOWNLOAD_COLUMNS = ("paper", "title", "review", *_NAMES)
_SCRIPT_COLUMNS = (
    "sitename",
    "siteclass",
    "pid",
    "review",
    "email",
    "round",
    "submittedat",
    "vtag",
    "status",
)
_UNFINISHED = re.compile(
    r"draft|empty|not started|started|acknowledged|accepted|new|in progress", re.I
)


def hotcrp_layout(table: Table) -> Layout | None:
    """Its rounds are stages in reviewing one PDF, not revisions, so they are left out."""
    keys = table.keys
    if {"paper", "action", "email"} <= set(keys):
        layout = system_layout(table, HOTCRP, "paper", ["email"], ())
        return replace(layout, absence=partial(_unassigned, keys.index("action")))
    if {"pid", "review", "submittedat"} <= set(keys):
        return _script_layout(table)
    if not {"paper", "review"} <= set(keys):
        return None
    review = keys.index("review")
    ids = table.column(review)
    named_so = "reviewername" in keys and "title" in keys and not any(" " in id for id in ids)
    if not named_so and not (ids and all(map(_REVIEW_ID.fullmatch, ids))):
        return None
    fields = [at for at in form_fields(table, _DOWNLOAD_COLUMNS) if table.header[at] != "decision"]
    return system_layout(table, HOTCRP, "paper", _NAMES, fields)


def _unassigned(action: int, row: Row) -> Gap | None:
    return None if _REVIEW_ACTION.fullmatch(headers.key(cell_text(row[action]))) else Gap.CANCELLED


def _script_layout(table: Table) -> Layout:
    """What batch/reviewcsv.php writes: a row for each review or, when narrow, for each field."""
    keys = table.keys
    narrow = {"field", "format"} <= set(keys)
    texts = form_fields(table, _SCRIPT_COLUMNS)
    if narrow:
        texts = [keys.index("data")] if "data" in keys else []
    review, status = keys.index("review"), headers.find(keys, ["status"])

    def absence(row: Row) -> Gap | None:
        if not cell_text(row[review]).strip()[:1].isdecimal():
            return Gap.CANCELLED  # an abstract, a comment or the authors' response
        is_draft = status is not None and _UNFINISHED.match(cell_text(row[status]))
        return Gap.UNFINISHED if is_draft else None

    layout = system_layout(table, HOTCRP, "pid", ["email"], texts)
    return replace(
        layout, title=None, absence=absence, refine=partial(_gathered, review) if narrow else None
    )


def _gathered(review_id: int, rows: Iterator[tuple[ReviewRow, Row]]) -> list[ReviewRow]:
    fields: dict[tuple[str, str, str], list[ReviewRow]] = {}
    for field, row in rows:
        if field.gap is not Gap.CANCELLED:
            identity = field.manuscript, field.reviewer, cell_text(row[review_id])
            fields.setdefault(identity, []).append(field)
    reviews = []
    for each in fields.values():
        text = joined(field.text for field in each)
        gaps = (field.gap for field in each if field.gap in (Gap.UNFINISHED, Gap.CUT_OFF))
        reviews.append(each[0]._replace(text=text, gap=next(gaps, gap_in(text))))
    return reviews


def hotcrp_json(values: list[object], name: str) -> Export | None:
    """The API's reviews, or the papers with theirs that the Review Quality Collector takes."""
    reviews = [
        _json_review(review, title, f"{name}, review {number}")
        for number, (review, title) in enumerate(_json_reviews(values, ""), 1)
    ]
    return Export(HOTCRP, reviews) if reviews else None


def _json_reviews(value: object, title: str) -> Iterator[tuple[dict[str, Any], str]]:
    if isinstance(value, list):
        for item in value:
            yield from _json_reviews(item, title)
    elif isinstance(value, dict):
        if "pid" in value and (value.get("object") == "review" or "rid" in value):
            yield value, title
        else:
            yield from _json_reviews([*value.values()], str(value.get("title", title)))


def _json_review(review: dict[str, Any], title: str, where: str) -> ReviewRow:
    texts = {key: whole_characters(text) for key, text in review.items() if isinstance(text, str)}
    name = html.unescape(re.sub(r"<[^<>@]*>", "", texts.get("reviewer", "")))
    # Only the keys of the form's own fields start with something other than a small letter.
    answers = [text for key, text in texts.items() if not key[:1].islower()]
    gap = (
        Gap.UNFINISHED
        if review.get("draft") or _UNFINISHED.match(texts.get("status", ""))
        else None
    )
    names = [cell_id(each, where) for each in (texts.get("reviewer_email", ""), name)]
    found = form_review(
        cell_id(review["pid"] or "", where), names, answers, where, gap, whole_characters(title)
    )
    return found._replace(gap=found.gap or Gap.WITHHELD) if review.get("hidden_fields") else found

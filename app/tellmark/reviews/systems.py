"""Recognises the exports of submission systems."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tellmark.reviews import headers
from tellmark.reviews.cells import Row, cell_text, is_blank
from tellmark.reviews.layouts import CANCELLED, UNFINISHED, Layout, guessed_layout
from tellmark.reviews.tables import Table

OJS, HOTCRP, CMT, EASYCHAIR, OPENREVIEW = "OJS", "HotCRP", "CMT", "EasyChair", "OpenReview"

_OJS_WIDTH, _OJS_ORCID = 27, 7
_OJS_COLUMNS = {
    **{1: "round", 3: "submissionid", 4: "reviewer", 5: "givenname", 6: "familyname"},
    **{10: "email", 15: "datecompleted", 23: "declined", 24: "cancelled"},
    26: "commentsonsubmission",
}
_HOTCRP_REVIEW_ID = re.compile(r"#?\d+[A-Z]{1,3}")
_HOTCRP_REVIEW_ACTION = re.compile(r"(primary|secondary|optional|pc|external|meta)(review)?|review")
_NOT_A_FORM_FIELD = re.compile(
    r"paper|review|forum|id|number|replyto|invitations?|signatures|\w*email|reviewer(name)?|round"
    r"|comment|rating|confidence|status|\w*date|blind|modified|submitted"
)


def recognise(table: Table) -> Layout | None:
    """The layout of a known system, else a guess, else None."""
    for system in (_ojs, _easychair, _hotcrp, _cmt, _openreview):
        if layout := system(table):
            return layout
    return guessed_layout(table)


def is_openreview_console(table: Table) -> bool:
    has_text = any(map(headers.is_review_text, table.keys))
    return {"number", "forum", "abstract"} <= set(table.keys) and not has_text


def _ojs(table: Table) -> Layout | None:
    keys = table.keys
    if not {"submissionid", "reviewer", "datecompleted", "commentsonsubmission"} <= set(keys):
        # Translated headers: the order is fixed, and ORCID is the same in every language.
        start = next((i for i, key in enumerate(keys) if "orcid" in key), 0) - _OJS_ORCID
        if start < 0 or len(keys) < start + _OJS_WIDTH:
            return None
        if not all(re.fullmatch(r"\d+(\.0)?", cell) for cell in table.column(start + 1)[:1]):
            return None
        keys = tuple(
            _OJS_COLUMNS.get(index - start, key if index >= start + _OJS_WIDTH else "")
            for index, key in enumerate(keys)
        )
    plain = guessed_layout(replace(table, keys=keys))
    assert plain is not None
    completed = keys.index("datecompleted")

    def absence(row: Row) -> str:
        # An unfinished row may still hold text: OJS repeats the comments of earlier rounds.
        reason = plain.absence(row) if plain.absence else ""
        return reason or (UNFINISHED if is_blank([row[completed]]) else "")

    return replace(
        plain,
        system=OJS,
        texts=(keys.index("commentsonsubmission"),),
        aliases=_columns(keys, ["email"], ["givenname", "familyname"]),
        absence=absence,
    )


def _easychair(table: Table) -> Layout | None:
    keys = table.keys
    if not {"submission#", "member#"} <= set(keys):
        return None
    return _layout(table, EASYCHAIR, "submission#", ["membername"], _at(keys, "text"), ["member#"])


def _hotcrp(table: Table) -> Layout | None:
    keys = table.keys
    if {"paper", "action", "email"} <= set(keys):
        action = keys.index("action")

        def absence(row: Row) -> str:
            assigns = _HOTCRP_REVIEW_ACTION.fullmatch(headers.key(cell_text(row[action])))
            return "" if assigns else CANCELLED

        # Its rounds are stages in reviewing one PDF, not revisions, so they are left out.
        return replace(_layout(table, HOTCRP, "paper", ["email"], ()), absence=absence)
    if not {"paper", "review"} <= set(keys):
        return None
    ids = table.column(keys.index("review"))
    named_so = "reviewername" in keys and "title" in keys and not any(" " in id for id in ids)
    if not named_so and not (ids and all(map(_HOTCRP_REVIEW_ID.fullmatch, ids))):
        return None
    reviewer = ["email", "revieweremail", "reviewername", "reviewer"]
    return _layout(table, HOTCRP, "paper", reviewer, _form_fields(table), ["reviewername"])


def _cmt(table: Table) -> Layout | None:
    questions = [i for i, title in enumerate(table.header) if re.match(r"Q\d+ ?\(", title, re.I)]
    if not questions or "paperid" not in table.keys:
        return None
    answers = [
        index for index in questions if not re.search(r"(?i)- ?value\)$", table.header[index])
    ]
    return _layout(table, CMT, "paperid", headers.REVIEWER, answers, ["reviewername"])


def _openreview(table: Table) -> Layout | None:
    keys = table.keys
    if headers.find(keys, headers.MANUSCRIPT) not in _at(keys, "forum"):
        return None
    texts = () if is_openreview_console(table) else {*_at(keys, "review"), *_form_fields(table)}
    return _layout(table, OPENREVIEW, "forum", headers.REVIEWER, sorted(texts))


def _layout(
    table: Table,
    system: str,
    manuscript: str,
    reviewer: Iterable[str],
    texts: Iterable[int],
    *aliases: list[str],
) -> Layout:
    keys = table.keys
    return Layout(
        keys.index(manuscript),
        headers.find(keys, reviewer),
        tuple(texts),
        permitted=headers.find(keys, headers.PERMITTED),
        system=system,
        aliases=_columns(keys, *aliases),
    )


def _form_fields(table: Table) -> list[int]:
    """A venue names its own fields, so each column counts that is not a score or bookkeeping."""
    return [
        index
        for index, key in enumerate(table.keys)
        if key
        and not _NOT_A_FORM_FIELD.fullmatch(key)
        and not headers.is_someone_elses(key)
        and key not in headers.PERMITTED + headers.REVIEWER
        and not _is_score(table.column(index))
    ]


def _is_score(cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"[-+]?[\d.,]+|[A-Z]", cell) for cell in cells)


def _at(keys: tuple[str, ...], name: str) -> tuple[int, ...]:
    return (keys.index(name),) if name in keys else ()


def _columns(keys: tuple[str, ...], *groups: list[str]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(map(keys.index, group)) for group in groups if set(group) <= set(keys))

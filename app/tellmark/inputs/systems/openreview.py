"""OpenReview's JSON notes and csv exports."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.inputs import headers
from tellmark.inputs.formats.cells import cell_id
from tellmark.inputs.formats.decoding import read_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.review_text import gap_in, joined, whole_characters
from tellmark.inputs.systems.columns import column_named, form_fields, system_layout
from tellmark.inputs.tables import Table
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.limits import MAX_TEXT, MAX_WHOLE_BYTES, too_long
from tellmark.model.statuses import Gap
from tellmark.sources import Source, damaged
from tellmark.text import counted

OPENREVIEW = "OpenReview"
Note = dict[str, Any]

_NUMBER = re.compile(r"/(?:Submission|Paper)(\d+)/")
_REVIEW_INVITATION = re.compile(r"/(Official_)?Review$")
_NOT_TEXT = {"title", "rating", "confidence", "codeofconduct", "pdf", "venue", "venueid"}
_SPACE = re.compile(r"\s*")


def read_notes(source: Source) -> Batch:
    try:
        notes = [note for value in _values(source) for note in _notes(value)]
    except (ValueError, RecursionError) as error:
        raise damaged(source) from error
    reviews = [
        _review(note, f"{source.name}, note {number}")
        for number, note in enumerate(notes, 1)
        if _is_review(note)
    ]
    if not reviews:
        raise TellmarkError(
            f"{source.name} holds no OpenReview reviews; export the Official_Review notes, "
            "or save the reviews as a spreadsheet."
        )
    notice = f"{source.name} was read as an export of OpenReview"
    if others := len(notes) - len(reviews):
        notice += f", without {counted(others, 'note')} such as submissions and comments"
    return Batch(reviews, notices=[notice + "."])


def _values(source: Source) -> Iterator[object]:
    """The file's one value, or each of its lines' values."""
    text, position = read_text(source, MAX_WHOLE_BYTES), 0
    decoder = json.JSONDecoder()
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _notes(value: object) -> Iterator[Note]:
    """Notes at any depth: in a list, under "notes", or among a submission's replies."""
    if isinstance(value, list):
        for item in value:
            yield from _notes(item)
    elif isinstance(value, dict):
        if isinstance(value.get("content"), dict):
            yield value
            details = value.get("details")
            if isinstance(details, dict):
                yield from _notes(details.get("replies") or details.get("directReplies"))
        else:
            yield from _notes(list(value.values()))


def _strings(note: Note, *names: str) -> list[str]:
    values = (note.get(name) for name in names)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [whole_characters(item) for item in items if isinstance(item, str)]


def _is_review(note: Note) -> bool:
    if invitations := _strings(note, "invitations", "invitation"):
        return any(map(_REVIEW_INVITATION.search, invitations))
    by_reviewer = any("Reviewer" in signature for signature in _strings(note, "signatures"))
    return (by_reviewer or "review" in note["content"]) and "comment" not in note["content"]


def _review(note: Note, where: str) -> ReviewRow:
    signature = "".join(_strings(note, "signatures")[:1])
    forum = cell_id("".join(_strings(note, "forum")), where)
    number = _NUMBER.search(" ".join([signature, *_strings(note, "invitations", "invitation")]))
    manuscript = cell_id(number[1], where) if number else forum
    reviewer = cell_id(signature.rpartition("/")[2], where)
    fields = (
        field.get("value") if isinstance(field, dict) else field
        for name, field in note["content"].items()
        if headers.key(name) not in _NOT_TEXT
    )
    text = joined(whole_characters(field) for field in fields if isinstance(field, str))
    if len(text) > MAX_TEXT:
        raise too_long(where)
    gap = Gap.DELETED if note.get("ddate") else gap_in(text)
    names = dict.fromkeys([reviewer, cell_id(signature, where)])
    pairs = [(id, name) for id in dict.fromkeys([manuscript, forum]) if id for name in names]
    return ReviewRow(manuscript, reviewer, text, None, where, gap, other_ids=tuple(pairs[1:]))


def is_openreview_console(table: Table) -> bool:
    has_text = any(map(headers.is_review_text, table.keys))
    return {"number", "forum", "abstract"} <= set(table.keys) and not has_text


def openreview_layout(table: Table) -> Layout | None:
    keys = table.keys
    if headers.find(keys, headers.MANUSCRIPT) not in column_named(keys, "forum"):
        return None
    texts = (
        () if is_openreview_console(table) else {*column_named(keys, "review"), *form_fields(table)}
    )
    return system_layout(table, OPENREVIEW, "forum", headers.REVIEWER, sorted(texts))

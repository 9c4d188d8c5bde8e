"""OpenReview's JSON notes, groups and edges, and its csv exports."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_id, cell_text
from tellmark.inputs.layouts import Layout, guessed_layout
from tellmark.inputs.review_text import whole_characters
from tellmark.inputs.systems.columns import form_fields, system_layout
from tellmark.inputs.systems.export import Export, form_review
from tellmark.inputs.tables import Table
from tellmark.inputs.values import AssignmentRow, ReviewRow
from tellmark.model.statuses import Gap
from tellmark.text import counted

OPENREVIEW = "OpenReview"
Record = dict[str, Any]

# Venues rename their submissions, stages and roles, so these go by place and by what is no review.
_NUMBER = re.compile(r"/[A-Za-z][\w-]*?(?<=\D)(\d+)/(?:-/[^/]+|[^/]+)$")
_NO_REVIEW = re.compile(
    r"meta_?review|(?<!post_)rebuttal|comment|decision|response|acknowledg|withdraw|desk_reject"
    r"|rating|confirmation|consent|registration|recruit|camera|^(\w+_)?submission$|^edit$",
    re.I,
)
_REVIEW = re.compile(r"review|report|evaluation|assessment", re.I)
_NO_REVIEWER = re.compile(r"Authors|(Senior_)?Area_Chair|Program_Chairs|(Action_)?Editor")
_ANONYMOUS = re.compile(r".+_[A-Za-z0-9]{4}|AnonReviewer\d+")
_NOT_TEXT = {"title", "rating", "confidence", "codeofconduct", "pdf", "venue", "venueid"}
_ATTACHMENT = re.compile(r"/(attachment|pdf)/\w+\.\w+")
_NAMES = (
    "profileid",
    "reviewer",
    "reviewerid",
    "revieweremail",
    "reviewername",
    "signatures",
    "signature",
)
_BOOKKEEPING = (
    *_NAMES,
    *_NOT_TEXT,
    *("forum", "id", "number", "replyto", "invitation", "invitations", "readers", "writers"),
    *("abstract", "keywords", "authors", "decision", "metareview", "email", "license", "domain"),
)


def openreview_json(values: list[object], name: str) -> Export | None:
    records = list(_records(values))
    notes = [
        each for each in records if isinstance(each.get("content"), dict) and "members" not in each
    ]
    papers = {
        id: note
        for note in notes
        if isinstance(id := note.get("id"), str) and note.get("forum") == id and "number" in note
    }
    numbers = {id: cell_id(note["number"], name) for id, note in papers.items()}
    profiles, assignments = _assignments(records, numbers, name)
    reviews, stages = [], Counter[str]()
    for number, note in enumerate(notes, 1):
        if _is_review(note):
            paper = papers.get(_first(note, "forum"), {})
            reviews.append(_review(note, paper, f"{name}, note {number}"))
        else:
            stages[(_stages(note) or ["other"])[0]] += 1
    if not (reviews or assignments or numbers):
        return None
    left_out = f"{counted(stages.total(), 'note')} ({', '.join(sorted(stages)[:12])})"
    reviews = linked(reviews, numbers, profiles)
    return Export(OPENREVIEW, reviews, assignments, left_out if stages else "", numbers, profiles)


def _records(value: object) -> Iterator[Record]:
    """At any depth: in a list, under "notes", or among a submission's replies."""
    if isinstance(value, list):
        for item in value:
            yield from _records(item)
    elif isinstance(value, dict):
        if isinstance(value.get("content"), dict) or "members" in value or "tail" in value:
            yield value
            details = value.get("details")
            if isinstance(details, dict):
                yield from _records(details.get("replies") or details.get("directReplies"))
        else:
            yield from _records(list(value.values()))


def _strings(record: Record, *names: str) -> list[str]:
    values = (record.get(name) for name in names)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [whole_characters(item) for item in items if isinstance(item, str)]


def _first(record: Record, *names: str) -> str:
    return "".join(_strings(record, *names)[:1])


def _last_part(path: str) -> str:
    return path.rpartition("/")[2]


def _stages(note: Record) -> list[str]:
    return [_last_part(each) for each in _strings(note, "invitations", "invitation")]


def _is_review(note: Record) -> bool:
    signer, stages = _last_part(_first(note, "signatures")), _stages(note)
    if _NO_REVIEWER.match(signer) or note.get("forum", 0) == note.get("id", 1):
        return False
    by_reviewer = "Reviewer" in signer or bool(_ANONYMOUS.fullmatch(signer))
    if not stages:
        return (by_reviewer or "review" in note["content"]) and "comment" not in note["content"]
    return any(
        not _NO_REVIEW.search(stage) and (by_reviewer or _REVIEW.search(stage)) for stage in stages
    )


def _answers(note: Record) -> Record:
    content = note.get("content", {})
    return {
        key: each.get("value") if isinstance(each, dict) else each for key, each in content.items()
    }


def _review(note: Record, paper: Record, where: str) -> ReviewRow:
    signature, forum = (
        cell_id(_first(note, "signatures"), where),
        cell_id(_first(note, "forum"), where),
    )
    paths = [*_strings(note, "invitations", "invitation"), signature]
    number = next(filter(None, map(_NUMBER.search, paths)), None)
    manuscript = cell_id(paper.get("number") or (number[1] if number else forum), where)
    fields = _answers(note)
    texts = _strings(
        fields,
        *(
            key
            for key in fields
            if headers.key(key) not in _NOT_TEXT and isinstance(fields[key], str)
        ),
    )
    answers = [text for text in texts if not _ATTACHMENT.fullmatch(text)]
    profile = cell_id(_first(note, "profileID", "profileId", "profile_id"), where)
    names = [profile, _last_part(signature), signature]
    gap = Gap.DELETED if note.get("ddate") else None
    review = form_review(manuscript, names, answers, where, gap, _first(_answers(paper), "title"))
    if any(map(_ATTACHMENT.fullmatch, _strings(fields, *fields))) and review.gap in (
        None,
        Gap.NO_TEXT,
    ):
        review = review._replace(gap=Gap.ONLY_POINTER if review.gap else Gap.ATTACHMENT)
    by_forum = [
        (forum, name) for name in dict.fromkeys(names) if name and forum not in ("", manuscript)
    ]
    return review._replace(other_ids=(*review.other_ids, *by_forum))


def _assignments(
    records: list[Record], numbers: dict[str, str], name: str
) -> tuple[dict[str, str], list[AssignmentRow]]:
    """Who is behind each signature, and whom the groups and the edges assign."""
    profiles = {}
    pairs: list[tuple[str, str, tuple[str, ...]]] = []
    for record in records:
        group, members = _first(record, "id"), _strings(record, "members")
        role, number = _last_part(group), _NUMBER.search(group)
        people = [cell_id(each, name) for each in members if "/" not in each]
        if number and people and not _NO_REVIEWER.match(role):
            if _ANONYMOUS.fullmatch(role) and len(people) == 1:
                profiles[group] = people[0]
                pairs.append((number[1], people[0], (group,)))
            elif re.search("Reviewers|Committee|Referees", role):
                pairs += [(number[1], person, ()) for person in people]
        elif _is_assignment(record):
            forum = cell_id(_first(record, "head"), name)
            pairs.append((numbers.get(forum, forum), cell_id(_first(record, "tail"), name), ()))
    pairs.sort(key=lambda pair: not pair[2])  # of two rows for one person, the first is kept
    return profiles, [AssignmentRow(id, person, other_names=others) for id, person, others in pairs]


def _is_assignment(edge: Record) -> bool:
    kind = _first(edge, "invitation")
    stands = "tail" in edge and not edge.get("ddate")
    return stands and kind.endswith("/-/Assignment") and not _NO_REVIEWER.search(kind)


def linked(
    reviews: list[ReviewRow], numbers: dict[str, str], profiles: dict[str, str]
) -> list[ReviewRow]:
    """With the paper number of each forum id, and the profile behind each signature."""
    by_paper = {
        (number[1], _last_part(group)): profile
        for group, profile in profiles.items()
        if (number := _NUMBER.search(group))
    }
    found = []
    for review in reviews:
        pairs = [(review.manuscript, review.reviewer), *review.other_ids]
        if paper := numbers.get(review.manuscript):
            pairs = [(paper, name) for id, name in pairs if id == review.manuscript] + pairs
        if profile := by_paper.get((pairs[0][0], _last_part(pairs[0][1]))):
            pairs = [(id, profile) for id in dict.fromkeys(id for id, _ in pairs)] + pairs
        (manuscript, reviewer), *others = dict.fromkeys(pairs)
        found.append(
            review._replace(manuscript=manuscript, reviewer=reviewer, other_ids=tuple(others))
        )
    return _without_shared_signatures(found)


def _without_shared_signatures(reviews: list[ReviewRow]) -> list[ReviewRow]:
    """Two people can draw the same four letters on different papers, and must stay two."""
    behind = defaultdict(set)
    for review in reviews:
        for _, name in review.other_ids:
            if _ANONYMOUS.fullmatch(name) and review.reviewer.startswith("~"):
                behind[name].add(review.reviewer)
    shared = {name for name, people in behind.items() if len(people) > 1}
    return (
        [
            review._replace(
                other_ids=tuple(pair for pair in review.other_ids if pair[1] not in shared)
            )
            for review in reviews
        ]
        if shared
        else reviews
    )


def is_openreview_console(table: Table) -> bool:
    has_text = any(map(headers.is_review_text, table.keys))
    return {"number", "forum", "abstract"} <= set(table.keys) and not has_text


def forum_id(cell: object, where: str) -> str:
    """The console writes the forum's whole address."""
    return cell_id(re.sub(r"^\s*https?://.*?[?&]id=([^&]+).*", r"\1", cell_text(cell)), where)


def openreview_layout(table: Table) -> Layout | None:
    keys = table.keys
    at = headers.find(keys, headers.MANUSCRIPT)
    if is_openreview_console(table) and (plain := guessed_layout(table)):
        return replace(plain, manuscript=keys.index("number"), texts=())
    if at is None or keys[at] != "forum":
        return None
    fields = [at for at in form_fields(table, _BOOKKEEPING) if not keys[at].endswith("date")]
    layout = system_layout(table, OPENREVIEW, "forum", _NAMES, fields)
    # Here "title" is the review's own, and not the paper's.
    return replace(layout, title=None, fields_in=_unwrapped, refine=_with_plain_ids)


def _with_plain_ids(rows: Iterator[tuple[ReviewRow, Row]]) -> list[ReviewRow]:
    reviews = []
    for review, _ in rows:
        names = [
            name.strip("[]'\"") for name in (review.reviewer, *(n for _, n in review.other_ids))
        ]
        forum = forum_id(review.manuscript, review.where)
        number = next(filter(None, map(_NUMBER.search, names)), None)
        names = [each for name in names for each in (_last_part(name), name)]
        ids = [number[1], forum] if number else [forum]
        (manuscript, reviewer), *others = dict.fromkeys((id, name) for id in ids for name in names)
        reviews.append(
            review._replace(manuscript=manuscript, reviewer=reviewer, other_ids=tuple(others))
        )
    return _without_shared_signatures(reviews)


def _unwrapped(cell: str) -> list[str]:
    """OpenReview's export script writes Python's own notation: {'value': 'The text'}."""
    if not cell.lstrip().startswith(("{'value':", '{"value":')):
        return [cell]
    try:
        value = ast.literal_eval(cell.strip())["value"]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return [cell]
    return [whole_characters(value)] if isinstance(value, str) else []

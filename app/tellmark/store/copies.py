"""The record of the copies that were made, marked or not."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from tellmark.long_paths import whole_path
from tellmark.model.marks import Copy, Line, Mark, Placed, UnmarkedCopy
from tellmark.model.submissions import Role
from tellmark.sources import Source
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.marks import read_marks, set_issued
from tellmark.store.stored_paths import find_path, store_path
from tellmark.text import now

_OPENING = "substr(json_extract(value, '$.text'), 1, 48)"


def record_copy(campaign: Campaign, copy: Copy) -> None:
    with campaign.writing():
        campaign._db.execute(
            "INSERT INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            (
                *(copy.mark.id, store_path(copy.file, campaign.path), copy.digest),
                *(store_path(copy.source.path, campaign.path), copy.source.member),
                copy.source_digest,
                json.dumps([vars(line) for line in copy.lines]),
                copy.pages,
                json.dumps([vars(spot) for spot in copy.placed]),
                now(),
            ),
        )
        set_issued(campaign, copy.mark.id)


def _read(campaign: Campaign, where: str, *values: object) -> list[Copy]:
    rows = campaign._db.execute(
        "SELECT mark_id, file, digest, source, source_member, source_digest, lines, pages, placed,"
        f" id, made_at, confirmed_at, confirmed_by FROM copies WHERE {where} ORDER BY id",
        values,
    ).fetchall()
    marks = {mark.id: mark for mark in read_marks(campaign, {row[0] for row in rows})}
    return [
        Copy(
            marks[mark],
            find_path(file, campaign.path),
            digest,
            Source(find_path(source, campaign.path), member),
            source_digest,
            tuple(Line(**line) for line in json.loads(lines)),
            pages,
            tuple(Placed(**s | {"box": tuple(s["box"])}) for s in json.loads(placed)),
            *rest,
        )
        for mark, file, digest, source, member, source_digest, lines, pages, placed, *rest in rows
    ]


def read_copies(campaign: Campaign, ids: Collection[int] | None = None) -> list[Copy]:
    """These, or all: oldest first, replaced ones included, as in every list of copies here."""
    return _read(campaign, "1") if ids is None else _read(campaign, f"id {AMONG}", as_list(ids))


def read_copy(campaign: Campaign, copy_id: int) -> Copy | None:
    return next(iter(_read(campaign, "id = ?", copy_id)), None)


def copies_of_marks(campaign: Campaign, marks: Collection[int]) -> list[Copy]:
    return _read(campaign, f"mark_id {AMONG}", as_list(marks))


def copies_of_round(campaign: Campaign, round_id: int) -> list[Copy]:
    return _read(campaign, "mark_id IN (SELECT id FROM marks WHERE round_id = ?)", round_id)


def copies_of_submission(campaign: Campaign, submission: int) -> list[Copy]:
    marks = "SELECT marks.id FROM marks JOIN rounds ON rounds.id = round_id WHERE submission_id = ?"
    return _read(campaign, f"mark_id IN ({marks})", submission)


def copies_with_digest(campaign: Campaign, digest: str) -> list[Copy]:
    return _read(campaign, "digest = ?", digest)


def copies_of_sources(campaign: Campaign, digests: Collection[str]) -> list[Copy]:
    return _read(campaign, f"source_digest {AMONG}", as_list(digests))


def last_copy_of_each_source(campaign: Campaign) -> list[Copy]:
    """In the order in which the sources were first marked."""
    query = "SELECT max(id) FROM copies GROUP BY source_digest ORDER BY min(id)"
    ids = [copy for (copy,) in campaign._db.execute(query)]
    copies = {copy.id: copy for copy in read_copies(campaign, ids)}
    return [copies[each] for each in ids]


def source_digests(campaign: Campaign) -> set[str]:
    """Of every file that a copy was made of."""
    return {digest for (digest,) in campaign._db.execute("SELECT source_digest FROM copies")}


def path_key(path: Path) -> str:
    """Windows and Mac take names that differ only in case for one file."""
    return str(whole_path(path)).casefold()


class CopyFiles:
    """Which marks have a copy at a path. Only paths with the same file name are worked out."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign_file = campaign.path
        self._stored: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._found: dict[str, list[int]] = defaultdict(list)
        for mark, stored, way in campaign._db.execute(
            "SELECT mark_id, file, json_extract(file, '$[0]') FROM copies ORDER BY id"
        ):
            self._stored[_file_name(way)].append((mark, stored))

    def marks_at(self, path: Path) -> list[int]:
        for mark, stored in self._stored.pop(_file_name(path_key(path)), ()):
            self._found[path_key(find_path(stored, self._campaign_file))].append(mark)
        return self._found.get(path_key(path), [])


def _file_name(path: str) -> str:
    """Whichever system wrote the path."""
    return path.rpartition("/")[2].rpartition("\\")[2].casefold()


def marked_originals(campaign: Campaign) -> dict[tuple[str, int], set[str]]:
    """The digests of the main texts of each round that has a copy, by submission key and round."""
    found: dict[tuple[str, int], set[str]] = {}
    for key, number, digest in campaign._db.execute(
        "SELECT key, rounds.number, digest FROM files JOIN rounds ON rounds.id = round_id"
        " JOIN submissions ON submissions.id = submission_id WHERE role = ? AND round_id IN"
        " (SELECT round_id FROM marks JOIN copies ON mark_id = marks.id)",
        (Role.MAIN,),
    ):
        found.setdefault((key, number), set()).add(digest)
    return found


def current_copies(campaign: Campaign) -> list[Copy]:
    """Each mark's latest copy, unless the mark was voided."""
    latest = _read(campaign, "id IN (SELECT max(id) FROM copies GROUP BY mark_id)")
    return [copy for copy in latest if not copy.mark.voided_at]


def count_marks_with_copies(campaign: Campaign) -> int:
    return int(campaign._db.execute("SELECT count(DISTINCT mark_id) FROM copies").fetchone()[0])


def hidden_lines(campaign: Campaign, mark_id: int) -> list[str]:
    """Every instruction that a copy of this mark carries."""
    rows = campaign._db.execute(
        "SELECT DISTINCT json_extract(value, '$.text') FROM copies, json_each(lines) WHERE mark_id = ?",
        (mark_id,),
    )
    return [text for (text,) in rows]


def copy_lines(campaign: Campaign) -> list[tuple[int, int, str]]:
    """Each is (copy, mark, instruction)."""
    return campaign._db.execute(
        "SELECT copies.id, mark_id, json_extract(value, '$.text') FROM copies, json_each(lines)"
        " ORDER BY copies.id"
    ).fetchall()


def line_openings(campaign: Campaign) -> list[str]:
    """The few ways in which the copies' instructions begin."""
    rows = campaign._db.execute(f"SELECT DISTINCT {_OPENING} FROM copies, json_each(lines)")
    return [opening for (opening,) in rows]


def lines_opening_with(campaign: Campaign, openings: Collection[str]) -> list[tuple[int, str]]:
    """Each is (copy, instruction), for some of `line_openings`."""
    return campaign._db.execute(
        "SELECT copies.id, json_extract(value, '$.text') FROM copies, json_each(lines)"
        f" WHERE {_OPENING} {AMONG} ORDER BY copies.id",
        (as_list(openings),),
    ).fetchall()


def marks_issued_without_copies(campaign: Campaign) -> list[Mark]:
    """Those that went out as keys."""
    query = "SELECT id FROM marks WHERE issued AND id NOT IN (SELECT mark_id FROM copies)"
    return read_marks(campaign, [mark for (mark,) in campaign._db.execute(query)])


def recorded_files(campaign: Campaign) -> list[Path]:
    """The manuscripts and their copies."""
    rows = campaign._db.execute("SELECT file FROM copies UNION SELECT source FROM copies")
    return [find_path(name, campaign.path) for (name,) in rows]


def written_files(campaign: Campaign, named_like: Iterable[Path]) -> list[Path]:
    """The copies, marked or not, that have the file name of one of these."""
    names = {_file_name(path_key(path)) for path in named_like}
    rows = campaign._db.execute(
        "SELECT file, json_extract(file, '$[0]')"
        " FROM (SELECT file FROM copies UNION ALL SELECT file FROM unmarked_copies)"
    )
    return [find_path(stored, campaign.path) for stored, way in rows if _file_name(way) in names]


def confirm_copy(campaign: Campaign, copy_id: int, person: str, confirmed: bool = True) -> None:
    """Records that a person looked and saw that the instruction is hidden, or takes that back."""
    stamp = (now(), person) if confirmed else (None, None)
    with campaign.writing():
        campaign._db.execute(
            "UPDATE copies SET confirmed_at = ?, confirmed_by = ? WHERE id = ?", (*stamp, copy_id)
        )


def record_unmarked_copy(campaign: Campaign, copy: UnmarkedCopy, file: Path) -> None:
    campaign._db.execute(
        "REPLACE INTO unmarked_copies (round_id, person_id, digest, made_at, file)"
        " VALUES (?, ?, ?, ?, ?)",
        (*copy, store_path(file, campaign.path)),
    )


def unmarked_copies(campaign: Campaign) -> list[UnmarkedCopy]:
    rows = campaign._db.execute("SELECT round_id, person_id, digest, made_at FROM unmarked_copies")
    return list(map(UnmarkedCopy._make, rows))

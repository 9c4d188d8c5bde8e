"""X, the tests that were made of it, and what they cost."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellmark.model.ledger import Run, Spending
from tellmark.model.reviews import Verdict
from tellmark.model.statuses import CASE_STATUSES, Book, Hold, Status
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.reviews import PERMITTED_REVIEWS, VERDICT_COLUMNS, typed_verdict

Column = NDArray[np.int64]
_IS_HIT = f"status IN {tuple(status.value for status in CASE_STATUSES)}"
_IS_TESTABLE = f"coalesce(follows, parts.id) NOT IN ({PERMITTED_REVIEWS})"
_STATUS_NUMBER = (
    f"CASE status {' '.join(f'WHEN {s.value!r} THEN {n}' for n, s in enumerate(Status))} END"
)


class CandidateColumns(NamedTuple):
    """Every candidate that may be tested, by part and then by mark. It holds no watermark."""

    parts: Column
    marks: Column
    reviews: Column
    contested: Column
    """The mark is shared, or may be someone else's."""
    statuses: Column
    """Positions in `Status`, as `rows_with` reads them."""
    runs: Column
    """The run that gave each its status, or 0."""

    def rows_with(self, status: Status) -> NDArray[np.bool_]:
        return np.equal(self.statuses, list(Status).index(status))


class EntryColumns(NamedTuple):
    """X by part, then by watermark."""

    parts: Column
    watermarks: Column
    instructed: Column
    literal: Column


def _columns(campaign: Campaign, width: int, query: str, *values: object) -> Column:
    return np.fromiter(campaign._db.execute(query, values), dtype=(np.int64, width)).T


def read_candidate_columns(
    campaign: Campaign, book: Book, layer: int, *, settled: bool = True
) -> CandidateColumns:
    """Without `settled`, it leaves out those that have a final verdict and no entry in X."""
    unsettled = (
        f"(status IS NULL OR status IN ('{Status.WAITING}', '{Status.SET_ASIDE}')"
        " OR +c.part_id IN (SELECT part_id FROM entries WHERE layer = ?3))"
    )
    query = (
        "SELECT c.part_id, c.mark_id, coalesce(follows, parts.id), shared OR doubt IS NOT NULL,"
        f" coalesce({_STATUS_NUMBER}, ?1), coalesce(run_id, 0) FROM candidates AS c"
        " LEFT JOIN verdicts AS v ON (book, v.part_id, v.mark_id, layer) = (?2, c.part_id, c.mark_id, ?3)"
        " CROSS JOIN parts ON parts.id = c.part_id CROSS JOIN marks ON marks.id = c.mark_id"
        f" WHERE {settled or unsettled} AND {_IS_TESTABLE} ORDER BY 1, 2"
    )
    waiting = list(Status).index(Status.WAITING)
    return CandidateColumns(*_columns(campaign, 6, query, waiting, book, layer))


def read_entries(campaign: Campaign, layer: int) -> EntryColumns:
    query = (
        "SELECT part_id, watermark, instructed, literal FROM entries WHERE layer = ? ORDER BY 1, 2"
    )
    return EntryColumns(*_columns(campaign, 4, query, layer))


def read_tested_entries(campaign: Campaign, book: Book, layer: int) -> Column:
    """Three rows: the parts, the marks and the watermarks."""
    query = "SELECT part_id, mark_id, watermark FROM tested_entries WHERE book = ? AND layer = ?"
    return _columns(campaign, 3, query, book, layer)


def add_entries(campaign: Campaign, entries: Iterable[tuple[int, int, int, bool, bool]]) -> None:
    """Each is (layer, part, watermark, instructed, literal)."""
    campaign._insert_rows(
        "entries", ("layer", "part_id", "watermark", "instructed", "literal"), entries
    )


def record_tested_entries(
    campaign: Campaign, book: Book, layer: int, entries: Iterable[tuple[int, int, int]]
) -> None:
    """Each is (part, watermark, mark)."""
    columns = ("book", "layer", "part_id", "watermark", "mark_id")
    campaign._insert_rows("tested_entries", columns, ((book, layer, *each) for each in entries))


def record_not_found(
    campaign: Campaign, book: Book, layer: int, run: int, candidates: Iterable[tuple[int, int]]
) -> None:
    """As `record_verdicts`, for the bulk of a run. Each candidate is (part, mark)."""
    columns = ("book", "layer", "run_id", "status", "part_id", "mark_id")
    alike = (book, layer, run, Status.NOT_FOUND)
    campaign._insert_rows("verdicts", columns, map(alike.__add__, candidates), "REPLACE")


def record_verdicts(
    campaign: Campaign, book: Book, verdicts: Iterable[Verdict], *, discarded: bool = False
) -> None:
    """`discarded` puts their reviews into I."""
    rows = ((book, discarded, *verdict) for verdict in verdicts)
    campaign._insert_rows("verdicts", ("book", "discarded", *Verdict._fields), rows, "REPLACE")


def reopen(campaign: Campaign, parts: Collection[int]) -> None:
    """The next run looks at these parts again. Their tested entries stay paid for."""
    campaign._db.execute(
        f"DELETE FROM verdicts WHERE book IN (1, 2) AND part_id {AMONG} AND status = ?"
        " AND p_value IS NULL",
        (as_list(parts), Status.NOT_FOUND),
    )


def read_hits(campaign: Campaign, book: Book) -> list[Verdict]:
    query = f"SELECT {VERDICT_COLUMNS} FROM verdicts WHERE book = ? AND {_IS_HIT}"
    return list(map(typed_verdict, campaign._db.execute(query, (book,))))


def hold_hit(campaign: Campaign, book: Book, hit: Verdict, hold: Hold) -> None:
    campaign._db.execute(
        "UPDATE verdicts SET status = ?, hold = ? WHERE (book, part_id, mark_id, layer) = (?, ?, ?, ?)",
        (Status.HELD, hold, book, hit.part_id, hit.mark_id, hit.layer),
    )


def read_scored_verdicts(campaign: Campaign, book: Book, layer: int) -> list[Verdict]:
    """Those with a p-value, run by run."""
    rows = campaign._db.execute(
        f"SELECT {VERDICT_COLUMNS} FROM verdicts JOIN parts ON parts.id = part_id WHERE book = ?"
        f" AND layer = ? AND p_value IS NOT NULL AND {_IS_TESTABLE} ORDER BY run_id, part_id",
        (book, layer),
    )
    return list(map(typed_verdict, rows))


def read_discarded_parts(campaign: Campaign, book: Book) -> list[tuple[int, int]]:
    """I, as (layer, part)."""
    query = "SELECT DISTINCT layer, part_id FROM verdicts WHERE book = ? AND discarded"
    return campaign._db.execute(query, (book,)).fetchall()


def read_discarded_watermarks(campaign: Campaign, book: Book) -> list[tuple[int, int]]:
    """J, as (layer, watermark)."""
    query = "SELECT layer, watermark FROM discarded_watermarks WHERE book = ?"
    return campaign._db.execute(query, (book,)).fetchall()


def change_discarded_watermarks(
    campaign: Campaign, book: Book, layer: int, considered: list[int], discarded: list[int]
) -> None:
    """What a run decides of a watermark replaces what an earlier run did."""
    campaign._db.execute(
        f"DELETE FROM discarded_watermarks WHERE book = ? AND layer = ? AND watermark {AMONG}",
        (book, layer, as_list(considered)),
    )
    campaign._db.execute(
        "INSERT INTO discarded_watermarks SELECT ?, ?, value FROM json_each(?)",
        (book, layer, as_list(discarded)),
    )


def read_runs(campaign: Campaign) -> list[Run]:
    """Of both books, oldest first."""
    db, spending = campaign._db, defaultdict(list)
    for run, *cost in db.execute(
        "SELECT run_id, reviews, entries, spent, refunded FROM ledger ORDER BY layer"
    ):
        spending[run].append(Spending(*cost))
    return [
        Run(number, Book(book), method, alpha, rho, omega, note, made_at, tuple(spending[number]))
        for number, book, method, alpha, rho, omega, note, made_at in db.execute(
            "SELECT id, book, method, alpha, rho, omega, note, made_at FROM runs ORDER BY id"
        )
    ]


def newest_run(campaign: Campaign) -> int:
    return int(campaign._db.execute("SELECT coalesce(max(id), 0) FROM runs").fetchone()[0])


def runs_stricter_than(campaign: Campaign, alpha: float) -> list[int]:
    return [run for (run,) in campaign._db.execute("SELECT id FROM runs WHERE alpha < ?", (alpha,))]


def record_run(campaign: Campaign, run: Run) -> None:
    campaign._db.execute(
        "INSERT INTO runs (id, book, method, alpha, rho, omega, note, made_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (run.number, run.book, run.method, run.alpha, run.rho, run.omega, run.note, run.made_at),
    )
    campaign._db.executemany(
        "INSERT INTO ledger (run_id, layer, reviews, entries, spent, refunded) VALUES (?, ?, ?, ?, ?, ?)",
        ((run.number, layer, *astuple(cost)) for layer, cost in enumerate(run.spending)),
    )


def read_spending(campaign: Campaign, book: Book, layer: int) -> Spending:
    row = campaign._db.execute(
        "SELECT coalesce(sum(reviews), 0), coalesce(sum(entries), 0), total(spent)"
        " FROM ledger JOIN runs ON runs.id = run_id WHERE book = ? AND layer = ?",
        (book, layer),
    ).fetchone()
    return Spending(*row)


def marks_were_shared(campaign: Campaign) -> bool:
    """Whether the texts of two reviews have been tested against one mark, or are about to be."""
    query = (
        "SELECT 1 FROM candidates JOIN parts ON parts.id = part_id JOIN marks ON marks.id = mark_id"
        " GROUP BY marks.round_id, iif(shared, 0, mark_id)"
        " HAVING count(DISTINCT coalesce(follows, parts.id)) > 1"
    )
    return bool(campaign._recall("shared reviews erased") or campaign._db.execute(query).fetchone())


def note_sharing_before_erasure(campaign: Campaign) -> None:
    """The guarantee's wording depends on sharing, also once the reviews that showed it are gone."""
    if marks_were_shared(campaign):
        campaign._remember("shared reviews erased", True)


def count_waiting_entries(campaign: Campaign, layer: int) -> tuple[int, int]:
    """In the instructed form, and not; once for each mark that they have yet to meet."""
    instructed, every = campaign._db.execute(
        "SELECT total(instructed), count(*) FROM entries AS e CROSS JOIN candidates AS c USING (part_id)"
        f" CROSS JOIN parts ON parts.id = part_id WHERE layer = ? AND {_IS_TESTABLE} AND NOT EXISTS"
        " (SELECT 1 FROM verdicts WHERE (book, part_id, mark_id, layer) = (?, c.part_id, c.mark_id, e.layer))",
        (layer, Book.GUARANTEED),
    ).fetchone()
    return int(instructed), every - int(instructed)


def has_set_aside(campaign: Campaign, layer: int) -> bool:
    query = "SELECT 1 FROM verdicts WHERE book = ? AND layer = ? AND status = ?"
    return bool(campaign._db.execute(query, (Book.GUARANTEED, layer, Status.SET_ASIDE)).fetchone())


def read_concurrent_refunds(campaign: Campaign) -> float:
    """Of the runs that were made in copies of the campaign that did not know of each other."""
    query = "SELECT total(refunded) FROM ledger JOIN runs ON runs.id = run_id WHERE book = ? AND concurrent"
    return float(campaign._db.execute(query, (Book.GUARANTEED,)).fetchone()[0])

"""What was found in the texts, the tests that were made of it, and what they cost."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import astuple

from tellmark.model.ledger import Run, Spending
from tellmark.model.reviews import Verdict
from tellmark.model.statuses import CASE_STATUSES, Book, Hold, Status
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.reviews import IS_TESTABLE, VERDICT_COLUMNS, typed_verdict

_IS_HIT = f"status IN {tuple(status.value for status in CASE_STATUSES)}"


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
        f" AND layer = ? AND p_value IS NOT NULL AND {IS_TESTABLE} ORDER BY run_id, part_id",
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
        f" CROSS JOIN parts ON parts.id = part_id WHERE layer = ? AND {IS_TESTABLE} AND NOT EXISTS"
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

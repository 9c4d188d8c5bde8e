"""The report as tables: the sheets of the workbook, and the one table of the csv file."""

from collections.abc import Iterable

from tellmark.model.cases import CaseState
from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES, Book, Status
from tellmark.reports import sentences
from tellmark.reports.case_list import manuscript_table, reviewer_table
from tellmark.reports.characters import reveal
from tellmark.reports.contents import Contents, Hit
from tellmark.reports.sheets import Cell, Table
from tellmark.steps.keys import LAYER_SEPARATOR
from tellmark.text import counted

Columns = dict[str, int]
"""Each heading, with its width."""

_WHO = {"Manuscript": 16, "Reviewer": 20, "Round": 9, "Status": 14}
_MATCH = {"Passage": 44, "Watermark": 16, "Scheme": 11}
_SCORES = {"p-value": 12, "Threshold": 13, "Score (Liu et al.)": 19}
_DECISION = {"Decision": 12, "Decided by": 14, "Decided at": 14}
_SOURCE = {"Found in": 20, "Number": 11}
_CSV_HEADER = (
    *("manuscript", "reviewer", "round", "status", "reason", "passage", "watermark", "scheme"),
    *("p_value", "threshold", "paper_score", "decision", "decided_by", "decided_at"),
    *("found_in", "number", "counted_under"),
)


def workbook_tables(contents: Contents) -> list[Table]:
    discarded = (
        (*_who(result), schemes, result.found_in, result.id)
        for result, schemes in contents.discarded_reviews()
    )
    watermarks = ((reveal(text), scheme) for text, scheme in contents.discarded_watermarks())
    return [
        _summary(contents),
        _flags(contents),
        _all_reviews(contents),
        reviewer_table(contents.totals),
        manuscript_table(contents.totals),
        _table("Discarded reviews (I)", _WHO | {"Scheme": 12} | _SOURCE, discarded),
        _table("Discarded watermarks (J)", {"Watermark": 50, "Scheme": 12}, watermarks),
        _runs(contents),
    ]


def csv_table(contents: Contents) -> Table:
    """Its columns and its words for statuses and decisions are fixed, for scripts."""
    matches = {hit.result.id: (*_match(hit), *_scores(hit)) for hit in contents.hits()}
    no_match = (None,) * (len(_MATCH) + len(_SCORES))
    rows: list[tuple[Cell, ...]] = []
    for result in contents.results:
        first = result.review_id
        match = matches.get(first, no_match) if result.status in CASE_STATUSES else no_match
        decision = contents.decisions.get(first)
        rows.append(
            (
                *(result.manuscript, result.reviewer, result.round, result.status, result.reason),
                *match,
                *((decision.state, decision.person, decision.at) if decision else (None,) * 3),
                *(result.found_in, result.id, result.follows),
            )
        )
    return Table("All reviews", _CSV_HEADER, rows)


def _table(
    title: str, columns: Columns, rows: Iterable[tuple[Cell, ...]], *, wrapped: bool = False
) -> Table:
    return Table(title, list(columns), list(rows), list(columns.values()), wrapped)


def _who(result: Result) -> tuple[Cell, ...]:
    return result.manuscript, result.reviewer, result.round, result.status.label


def _match(hit: Hit) -> tuple[Cell, ...]:
    return (
        hit.passage.as_text(),
        reveal(LAYER_SEPARATOR.join(found.watermark for found in hit.found)),
        LAYER_SEPARATOR.join(found.scheme for found in hit.found),
    )


def _scores(hit: Hit) -> tuple[Cell, ...]:
    scored = [
        (found.verdict.p_value, found.verdict.threshold, found.verdict.paper_score)
        for found in hit.found
        if found.verdict.p_value is not None
    ]
    if len(scored) < 2:
        return scored[0] if scored else (None, None, None)
    return tuple("; ".join(f"{each:.3g}" for each in pair) for pair in zip(*scored, strict=True))


def _summary(contents: Contents) -> Table:
    rows: list[tuple[Cell, ...]] = [
        ("Made", sentences.made_by(contents)),
        ("Result", sentences.headline(contents)),
        ("Guarantee", contents.standing.guarantee),
        ("What a flag means", sentences.MEANING_OF_A_FLAG),
        ("Confidential", sentences.CONFIDENTIAL),
        (),
        *(
            (status.label, f"{counted(contents.counts.get(status, 0), 'review')}. {status.meaning}")
            for status in Status
        ),
        (),
        *sentences.method_facts(contents),
        ("Runs", f"{counted(len(contents.runs), 'run')}; see the last sheet."),
    ]
    return Table("Summary", ("Tellmark report", contents.name), rows, (26, 100), wrapped=True)


def _flags(contents: Contents) -> Table:
    hits = list(contents.hits())
    scored = any(found.verdict.p_value is not None for hit in hits for found in hit.found)
    columns = _WHO | _MATCH | (_SCORES if scored else {}) | _DECISION | {"Reason": 36} | _SOURCE
    rows = []
    for hit in hits:
        result, made = hit.result, contents.decisions.get(hit.result.id)
        decision = (
            (made.state.label, made.person, made.at)
            if made
            else (CaseState.UNDECIDED.label, None, None)
        )
        evidence = (*_match(hit), *(_scores(hit) if scored else ()))
        rows.append(
            (*_who(result), *evidence, *decision, result.reason, result.found_in, result.id)
        )
    return _table("Flags", columns, rows, wrapped=True)


def _all_reviews(contents: Contents) -> Table:
    decided = {review: decision.state.label for review, decision in contents.decisions.items()}
    columns = _WHO | {"Reason": 46, "Decision": 12} | _SOURCE | {"Counted under": 17}
    rows = (
        (*_who(r), r.reason, decided.get(r.review_id), r.found_in, r.id, r.follows)
        for r in contents.results
    )
    return _table("All reviews", columns, rows, wrapped=True)


def _runs(contents: Contents) -> Table:
    columns = {"Run": 8, "Date": 24, "Method": 12, "Alpha": 10, "Rho": 8, "Omega": 10}
    columns |= {"Tests": 11, "Spent": 16, "Within the guarantee": 23, "Note": 40}
    rows = (
        (
            *(run.number, run.made_at, run.method, run.alpha, run.rho, run.omega),
            *(run.reviews, run.spent, "yes" if run.book is Book.GUARANTEED else "no", run.note),
        )
        for run in contents.runs
    )
    return _table("Runs", columns, rows, wrapped=True)

"""The report as pages for an editor-in-chief. Its length is bounded; the workbook has the rest."""

from collections.abc import Iterator

from reportlab.platypus import Flowable, KeepTogether

from tellmark.model.cases import CaseState
from tellmark.model.reviews import Result
from tellmark.model.statuses import Book, Status
from tellmark.reports import pdf, sentences
from tellmark.reports.contents import Contents, Hit
from tellmark.steps.cases.dossier import HELD_MEANS
from tellmark.steps.detect.evidence import Found, score_in_words
from tellmark.text import clipped, counted, squeeze

MOST_CASES = 100
"""Of the flagged, and again of the held."""
MOST_ROWS = 25
_LONGEST_NAME = 120
_LONGEST_QUOTE = 240
_CASES = {
    Status.FLAGGED: (
        "Flagged reviews",
        "The highlighted text is the watermark drawn for that copy.",
    ),
    Status.HELD: (
        "Held reviews",
        f"These are not flags. {HELD_MEANS}",
    ),
}


def report_pages(contents: Contents) -> list[Flowable]:
    return [
        *_summary(contents),
        *_left_short(contents),
        *(part for status in _CASES for part in _cases(contents, status)),
        *_method(contents),
    ]


def _clip(text: str) -> str:
    return clipped(squeeze(text), _LONGEST_NAME)


def _left_out(number: int, what: str) -> Iterator[Flowable]:
    if number > 0:
        yield pdf.paragraph(f"Not shown here: {number:,} {what}. The xlsx report lists them all.")


def _summary(contents: Contents) -> Iterator[Flowable]:
    yield pdf.paragraph(f"Tellmark report: {_clip(contents.name)}", pdf.TITLE)
    yield pdf.paragraph(f"Made {sentences.made_by(contents)}. {sentences.CONFIDENTIAL}", pdf.SMALL)
    yield pdf.heading("Result")
    yield pdf.paragraph(sentences.headline(contents))
    if contents.counts:
        rows = [(s.label, f"{n:,}", s.meaning) for s, n in contents.counts.items()]
        yield pdf.table(("Status", "Reviews", "What it means"), rows, (3, 2, 13))
    if contents.decisions:
        titles = {state: state.label for state in CaseState}
        decided = (f"{n:,} {titles[s].lower()}" for s, n in contents.totals.decisions.items() if n)
        yield pdf.paragraph(f"Cases: {', '.join(decided)}.")
    yield pdf.heading("How sure is a flag?")
    yield pdf.paragraph(contents.standing.guarantee, pdf.CALLOUT)
    yield pdf.paragraph(sentences.MEANING_OF_A_FLAG)


def _left_short(contents: Contents) -> Iterator[Flowable]:
    if not contents.decisions:
        return
    short = [row for row in contents.totals.short if row.confirmed]
    if short:
        yield pdf.heading("Manuscripts left short of reviews")
        yield pdf.paragraph(
            f"Without their confirmed cases, these have fewer than the "
            f"{counted(contents.totals.required, 'review')} required."
        )
        yield pdf.table(
            ("Manuscript", "Round", "Usable reviews", "More needed"),
            ((_clip(r.manuscript), r.round, r.usable, r.short_by) for r in short[:MOST_ROWS]),
            (4, 1, 2, 2),
        )
        yield from _left_out(len(short) - MOST_ROWS, "more")


def _cases(contents: Contents, status: Status) -> Iterator[Flowable]:
    def is_settled(result: Result) -> bool:
        decision = contents.decisions.get(result.id)
        return decision is not None and decision.state.is_settled

    results = sorted(contents.cases_with(status), key=is_settled)
    if not results:
        return
    title, advice = _CASES[status]
    opening = [pdf.heading(f"{title} ({len(results):,})"), pdf.paragraph(advice)]
    for hit in contents.hits(results[:MOST_CASES]):
        yield KeepTogether([*opening, *_case(contents, hit)])
        opening = []
    yield from _left_out(len(results) - MOST_CASES, f"more {status}")


def _case(contents: Contents, hit: Hit) -> Iterator[Flowable]:
    result, decision = hit.result, contents.decisions.get(hit.result.id)
    reviewer = _clip(result.reviewer) or "Reviewer not named"
    round_ = f", round {result.round}" if result.round else ""
    yield pdf.paragraph(
        f"{reviewer} · manuscript {_clip(result.manuscript)}{round_}", pdf.SUBHEADING
    )
    yield pdf.highlighted(hit.passage.text, hit.passage.spans)
    state = (
        f"{decision.state.label} ({_clip(decision.person)}, {decision.at})"
        if decision
        else CaseState.UNDECIDED.label
    )
    source = f" From {_clip(result.found_in)}." if result.found_in else ""
    held_for = (
        f"Held for these words: “{clipped(each, _LONGEST_QUOTE)}”" for each in hit.hold_words
    )
    lines = [
        clipped(result.reason, _LONGEST_QUOTE * 3),
        *held_for,
        *map(_evidence, hit.found),
        f"Case {result.id}: {state}.{source}",
    ]
    yield pdf.paragraph("\n".join(lines), pdf.CAPTION)


def _evidence(found: Found) -> str:
    said = f"Watermark ({found.scheme} scheme): {_clip(found.watermark)}"
    return ". ".join(filter(None, (said, score_in_words(found.verdict))))


def _method(contents: Contents) -> Iterator[Flowable]:
    yield pdf.heading("How the reviews were tested")
    yield pdf.facts(sentences.method_facts(contents), (1, 2.6))
    if not contents.runs:
        return
    rows = (
        (
            *(run.number, run.made_at, run.method, f"{run.alpha:g}", f"{run.reviews:,}"),
            sentences.decimal(run.spent) if run.book is Book.GUARANTEED else "no budget",
        )
        for run in contents.runs[-MOST_ROWS:]
    )
    header = ("Run", "Date", "Method", "Alpha", "Tests", "Spent")
    yield pdf.heading("Runs")
    yield pdf.table(header, rows, (1, 4, 2, 2, 2, 2))
    yield from _left_out(len(contents.runs) - MOST_ROWS, "earlier")

"""The evidence for one case, fit to hand to the reviewer or to an appeal."""

from collections.abc import Iterator
from pathlib import Path

from reportlab.platypus import Flowable

from tellmark.model.statuses import Status
from tellmark.progress import Progress, silent
from tellmark.reports import pdf
from tellmark.reports.paths import check_output_path
from tellmark.steps.cases.dossier import Dossier, read_dossier, without_others
from tellmark.steps.detect.evidence import Found, score_in_words
from tellmark.store.campaign import Campaign
from tellmark.text import clipped, now

_METHOD = (
    "The review copy carried a line, not visible when the page is read, that asks a language model "
    "to put a harmless watermark into any review that it writes. The watermark was drawn at random."
)
_MEANING = {
    Status.FLAGGED: "A flag means that the review uses the watermark of its own copy as that line "
    "asked, and passed a test whose error rate is stated below. It is what one expects when a "
    "language model was given the copy and wrote at least the highlighted text.",
    Status.HELD: "This review is held, not flagged, for the reason given above.",
}
_LIMITS = (
    "A flag does not show who used a model, how much of the review it wrote, whether that was "
    "allowed, or whether the review is sound. The guarantee does not cover a person who saw the "
    "watermark: in the hidden line, through a screen reader or a translation tool, or in another "
    "review. It also assumes that this review was written from this copy. A person must weigh "
    "these, and hear the reviewer, before deciding."
)
_LONGEST_KEY = 600


def write_case_pdf(
    campaign: Campaign, review: int, path: Path, progress: Progress = silent
) -> None:
    check_output_path(path, (".pdf",), [campaign.path])
    dossier = without_others(campaign, read_dossier(campaign, review))
    title = f"Evidence for case {dossier.case.result.id}"
    parts = (_summary, _meaning, _mark, _receipt, _history, _texts)
    story = [flowable for part in parts for flowable in part(dossier)]
    pdf.write_pdf(path, title, [pdf.paragraph(title, pdf.TITLE), *story], progress)


def _summary(dossier: Dossier) -> Iterator[Flowable]:
    case, result = dossier.case, dossier.case.result
    decision = case.decision
    yield pdf.paragraph(f"Confidential. Made by Tellmark on {now()}.", pdf.SMALL)
    yield pdf.facts(
        [
            ("Manuscript", result.manuscript + (f", round {result.round}" if result.round else "")),
            *([("Title", case.title)] if case.title else []),
            ("Reviewer", case.reviewer or "Not named in the imported file"),
            ("Status", f"{result.status.label}. {result.reason}"),
            *(("Held for", f"“{words}”") for words in dossier.evidence.hold_words),
            (
                "Decision",
                f"{decision.state.label}, by {decision.person} on {decision.at}"
                if decision
                else "None yet",
            ),
            ("Review from", f"{dossier.found_in}, imported on {dossier.imported_at}"),
            ("Tested", dossier.tested_at),
        ]
    )
    if dossier.quotable.found:
        before, match, after = dossier.quotable.passage()
        yield pdf.heading("The passage")
        yield from pdf.long_text(before + match + after, [(len(before), len(before + match))])


def _meaning(dossier: Dossier) -> Iterator[Flowable]:
    yield pdf.heading("What this does and does not mean")
    yield pdf.paragraph(f"{_METHOD} {_MEANING.get(dossier.case.result.status, '')}")
    if dossier.guarantee:
        yield pdf.paragraph(dossier.guarantee, pdf.CALLOUT)
    yield pdf.paragraph(_LIMITS)
    yield from map(pdf.paragraph, dossier.circumstances)


def _found(found: Found) -> Iterator[tuple[str, str]]:
    yield "Watermark", f"{clipped(found.watermark, _LONGEST_KEY)} ({found.scheme} scheme)"
    if found.detail:  # its later lines need a fixed-width font; the highlights show the same
        yield "Found", found.detail.partition("\n")[0]
    if score := score_in_words(found.verdict):
        yield "Test", score


def _mark(dossier: Dossier) -> Iterator[Flowable]:
    rows = [row for found in dossier.evidence.found for row in _found(found)]
    rows.append(("Imported" if dossier.mark.imported else "Drawn", dossier.mark.drawn_at))
    for copy in dossier.copies:
        rows += [
            ("Copy", f"{copy.file.name}, made on {copy.made_at}"),
            ("Its SHA-256", copy.digest),
        ]
    lines = dict.fromkeys(line.text for copy in dossier.copies for line in copy.lines)
    rows += [("Hidden line", clipped(line, _LONGEST_KEY)) for line in lines]
    if not dossier.copies:
        rows.append(("Copy", "Not made by Tellmark, so there is no record of the file."))
    yield pdf.heading("The watermark and the copy")
    yield pdf.facts(rows)


def _receipt(dossier: Dossier) -> Iterator[Flowable]:
    yield pdf.heading("The receipt")
    opening = dossier.opening
    if opening is None:
        yield pdf.paragraph(
            "No receipt lists this watermark, so only the office's own record shows when it was drawn."
        )
        return
    if not opening.number:
        yield pdf.facts([("Key", opening.hash), ("Made", opening.listed_at)])
        yield pdf.paragraph(
            "The campaign's receipt covers this watermark. To check it, ask the office for this "
            "case's appeal proof: a signature by the key in the deposited receipt, which only one "
            "watermark fits. The date of that deposit, which its keeper can confirm, shows by when "
            "the watermark was fixed."
        )
        return
    when = "before" if opening.last_review < dossier.case.result.id else "only after"
    yield pdf.facts(
        [
            ("Entry", opening.number),
            ("Hash", opening.hash),
            ("First listed", f"{opening.listed_at}, {when} the review was imported"),
        ]
    )
    yield pdf.paragraph(
        "To check it, ask the office for this case's opening, a small file that states the "
        "manuscript, the reviewer and the watermark. Its SHA-256 hash must be the one above, and "
        "must stand in the deposited receipt. The date of that deposit, which its keeper can "
        "confirm, shows by when the watermark was fixed."
    )


def _history(dossier: Dossier) -> Iterator[Flowable]:
    yield pdf.heading("History")
    if dossier.history:
        rows = ((event.at, event.person, event.title, event.note) for event in dossier.history)
        yield pdf.table(("When", "Who", "What", "Note"), rows, (5, 3.5, 4, 7))
    else:
        yield pdf.paragraph("Nobody has recorded a decision or a note yet.")


def _texts(dossier: Dossier) -> Iterator[Flowable]:
    yield pdf.heading("The review, as it was tested")
    yield from pdf.long_text(dossier.evidence.text, dossier.evidence.spans)
    for part in dossier.other_parts:
        yield pdf.heading("Another part of the review")
        yield pdf.paragraph(f"From {part.found_in}, imported on {part.imported_at}.", pdf.SMALL)
        yield from pdf.long_text(part.text)

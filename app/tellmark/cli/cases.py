"""`tellmark cases`."""

from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tellmark.cli.output import AsJson, CampaignFile, notice, print_json, print_table, say, tell
from tellmark.errors import TellmarkError

if TYPE_CHECKING:
    from tellmark.model.cases import Case

app = typer.Typer(help="Read and decide flagged and held reviews.", no_args_is_help=True)

Number = Annotated[int, Argument(metavar="CASE", help="Its number in the list of cases.")]
Numbers = Annotated[str, Argument(metavar="CASE[,CASE]", help="Numbers in the list of cases.")]
Due = Annotated[
    datetime | None,
    Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The reply date: in two weeks."),
]
By = Annotated[str, Option("--by", metavar="NAME", help="Your name, for the history.")]


def numbers(typed: str) -> list[int]:
    try:
        return [int(number) for number in typed.split(",")]
    except ValueError:
        raise TellmarkError(f"“{typed}” is not a case's number; write such as 3 or 3,7.") from None


def day(typed: datetime | None) -> date | None:
    return typed.date() if typed else None


def _as_json(case: "Case") -> dict[str, Any]:
    result, decision = case.result, case.decision
    shown = ("manuscript", "reviewer", "round", "status", "reason", "found_in")
    return {
        "case": str(result.id),
        **{name: getattr(result, name) for name in shown},
        "decision": case.state,
        "decided_by": decision and decision.person,
        "decided_at": decision and decision.at,
        "due_on": decision and decision.due_on,
        "name": case.reviewer,
        "title": case.title,
        "hold": result.hold,
        "authors_to_clear": case.authors_to_clear,
    }


def _report(cases: list["Case"], as_json: bool) -> None:
    if as_json:
        shown = [_as_json(case) for case in cases]
        print_json(shown[0] if len(shown) == 1 else {"cases": shown})
    else:
        for case in cases:
            say(f"Recorded. Case {case.result.id} is {case.state.label.lower()}.")


@app.command("list")
def list_(
    campaign: CampaignFile,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Also save cases and totals: .xlsx or .csv.")
    ] = None,
    reviewer: Annotated[str, Option(metavar="NAME", help="Print only this person's.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the cases and their decisions."""
    from tellmark.reports.case_list import case_table, export_cases
    from tellmark.steps.cases.decisions import list_cases
    from tellmark.steps.mend.people import find_person
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        cases = list_cases(opened)
        if reviewer:
            person = find_person(opened, reviewer).id
            cases = [case for case in cases if case.result.person_id == person]
        if out:
            export_cases(opened, out)
    if as_json:
        print_json({"cases": [_as_json(case) for case in cases]})
    elif cases:
        table = case_table(cases)
        print_table(table.header, ([cell or "" for cell in row] for row in table.rows))
        if to_clear := [str(case.result.id) for case in cases if case.authors_to_clear]:
            notice(f"Clear the authors of case {', '.join(to_clear)}: `cases show` says why.")
    else:
        say("No review is flagged or held, so there are no cases.")


@app.command()
def show(campaign: CampaignFile, case: Number, as_json: AsJson = False) -> None:
    """Show a case: the passage, the copy, the review's other parts and the history."""
    from tellmark.steps.cases.dossier import CLEAR_THE_AUTHORS, read_dossier
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        dossier = read_dossier(opened, case)
    evidence = dossier.evidence
    if as_json:
        details = {
            "watermarks": [found.watermark for found in evidence.found],
            "passage": "".join(evidence.passage()),
            "hold_words": evidence.hold_words,
            "text": evidence.text,
            "drawn_at": dossier.mark.drawn_at,
            "copies": [
                {"file": copy.file, "sha256": copy.digest, "made_at": copy.made_at}
                for copy in dossier.copies
            ],
            "receipt_entry": dossier.opening and dossier.opening.number,
            "guarantee": dossier.guarantee,
            "cautions": dossier.cautions,
            "later_texts": [asdict(text) for text in dossier.other_parts],
            "history": [asdict(event) for event in dossier.history],
        }
        print_json(_as_json(dossier.case) | details)
        return
    result = dossier.case.result
    say(f"Case {result.id}: {dossier.case.result.status.label}, {dossier.case.state.label.lower()}")
    say(
        f"Manuscript {result.manuscript}, round {result.round}, reviewer {dossier.case.reviewer or '?'}"
    )
    say("\n".join([result.reason, *dossier.cautions]))
    for words in evidence.hold_words:
        say(f"Held for these words: “{words}”")
    if dossier.case.authors_to_clear:
        say(f"{CLEAR_THE_AUTHORS} Then record it with `cases clear-authors`.")
    say("\n  {}>>{}<<{}\n".format(*evidence.passage()))
    for name, value in dossier.provenance:
        say(f"{name}: {value}")
    for part in dossier.other_parts:
        say(f"\nAnother part of the review, from {part.found_in}:\n{part.text}")
    if dossier.history:
        say("")
        rows = ((event.at, event.person, event.title, event.note) for event in dossier.history)
        print_table(("When", "Who", "What", "Note"), rows)


@app.command()
def decide(
    campaign: CampaignFile,
    case: Numbers,
    decision: Annotated[str, Argument(metavar="confirmed|dismissed|waiting|appealed")],
    by: By,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    due: Due = None,
    as_json: AsJson = False,
) -> None:
    """Record a decision. "waiting" is for the reviewer's reply."""
    from tellmark.steps.cases import decisions as cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        action = cases.decision_named(decision)
        _report(cases.decide_all(opened, numbers(case), action, by, note, day(due)), as_json)


@app.command()
def note(
    campaign: CampaignFile,
    case: Numbers,
    text: Annotated[str, Argument(metavar="TEXT")],
    by: By,
    as_json: AsJson = False,
) -> None:
    """Add a note to a case's history."""
    from tellmark.steps.cases.decisions import note_all
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(note_all(opened, numbers(case), by, text), as_json)


@app.command()
def undo(campaign: CampaignFile, case: Numbers, by: By, as_json: AsJson = False) -> None:
    """Take back the latest decision or note. The history keeps both."""
    from tellmark.steps.cases import decisions as cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(cases.undo_all(opened, dict.fromkeys(numbers(case)), by), as_json)


@app.command()
def clear_authors(campaign: CampaignFile, case: Numbers, by: By, as_json: AsJson = False) -> None:
    """Record that the manuscript's editor knows that the line which a review reports is yours."""
    from tellmark.steps.cases import decisions as cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(cases.clear_authors(opened, numbers(case), by), as_json)


@app.command()
def evidence(
    campaign: CampaignFile,
    case: Number,
    file: Annotated[Path, Argument(metavar="FILE.pdf")],
    as_json: AsJson = False,
) -> None:
    """Save one case's evidence, which shows nobody else's data."""
    from tellmark.reports.case import write_case_pdf
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        write_case_pdf(opened, case, file)
    tell(as_json, {"file": file}, f"Saved {file}. Read its notes before you pass it on.")


@app.command()
def totals(
    campaign: CampaignFile,
    by: Annotated[str, Option(metavar="manuscript|reviewer")] = "manuscript",
    required: Annotated[
        int | None, Option(metavar="N", help="Set how many reviews a manuscript needs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Count reviews and cases, and show which manuscripts are short of reviews."""
    from tellmark.reports.case_list import manuscript_table, reviewer_table
    from tellmark.steps.cases import totals as counting
    from tellmark.store.opening import open_campaign

    tables = {"manuscript": manuscript_table, "reviewer": reviewer_table}
    if by not in tables:
        raise TellmarkError(f"Totals are by manuscript or by reviewer, not by “{by}”.")
    with open_campaign(campaign) as opened:
        if required is not None:
            counting.set_required_reviews(opened, required)
        found = counting.totals(opened)
    if as_json:
        print_json(asdict(found))
    else:
        table = tables[by](found)
        print_table(table.header, table.rows)
        say("\n".join(["", *found.sentences]))

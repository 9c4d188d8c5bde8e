"""`tellmark cases`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from tellmark.cli.output import AsJson, CampaignFile, print_json, print_table, say, tell
from tellmark.errors import TellmarkError

if TYPE_CHECKING:
    from tellmark.model.cases import Case

app = typer.Typer(help="Read and decide flagged and held reviews.", no_args_is_help=True)

Number = Annotated[int, Argument(metavar="CASE", help="Its number in the list of cases.")]
By = Annotated[str, Option("--by", metavar="NAME", help="Your name, for the history.")]


def _as_json(case: "Case") -> dict[str, Any]:
    result, decision = case.result, case.decision
    shown = ("manuscript", "reviewer", "round", "status", "reason", "found_in")
    return {
        "case": str(result.id),
        **{name: getattr(result, name) for name in shown},
        "decision": case.state,
        "decided_by": decision and decision.person,
        "decided_at": decision and decision.at,
    }


def _report(case: "Case", as_json: bool) -> None:
    if as_json:
        print_json(_as_json(case))
    else:
        say(f"Recorded. Case {case.result.id} is {case.state.label.lower()}.")


@app.command("list")
def list_(
    campaign: CampaignFile,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Also save cases and totals: .xlsx or .csv.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the cases and their decisions."""
    from tellmark.reports.case_list import case_table, export_cases
    from tellmark.steps.cases.decisions import list_cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        cases = list_cases(opened)
        if out:
            export_cases(opened, out)
    if as_json:
        print_json({"cases": [_as_json(case) for case in cases]})
    elif cases:
        table = case_table(cases)
        print_table(table.header, table.rows)
    else:
        say("No review is flagged or held, so there are no cases.")


@app.command()
def show(campaign: CampaignFile, case: Number, as_json: AsJson = False) -> None:
    """Show a case: the passage, the copy, later texts and the history."""
    from tellmark.steps.cases.dossier import read_dossier
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        dossier = read_dossier(opened, case)
    evidence = dossier.evidence
    if as_json:
        details = {
            "watermarks": [found.watermark for found in evidence.found],
            "passage": "".join(evidence.passage()),
            "text": evidence.text,
            "drawn_at": dossier.mark.drawn_at,
            "copies": [
                {"file": copy.file, "sha256": copy.digest, "made_at": copy.made_at}
                for copy in dossier.copies
            ],
            "receipt_entry": dossier.opening and dossier.opening.number,
            "guarantee": dossier.guarantee,
            "cautions": dossier.cautions,
            "later_texts": [asdict(text) for text in dossier.later],
            "history": [asdict(event) for event in dossier.history],
        }
        print_json(_as_json(dossier.case) | details)
        return
    result = dossier.case.result
    say(f"Case {result.id}: {dossier.case.result.status.label}, {dossier.case.state.label.lower()}")
    say(f"Manuscript {result.manuscript}, round {result.round}, reviewer {result.reviewer or '?'}")
    say("\n".join([result.reason, *dossier.cautions]))
    say("\n  {}>>{}<<{}\n".format(*evidence.passage()))
    for name, value in dossier.provenance:
        say(f"{name}: {value}")
    for later in dossier.later:
        say(f"\nA later text, from {later.found_in}:\n{later.text}")
    if dossier.history:
        say("")
        rows = ((event.at, event.person, event.title, event.note) for event in dossier.history)
        print_table(("When", "Who", "What", "Note"), rows)


@app.command()
def decide(
    campaign: CampaignFile,
    case: Number,
    decision: Annotated[str, Argument(metavar="confirmed|dismissed|waiting")],
    by: By,
    note: Annotated[str, Option(metavar="TEXT", help="Why.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record a decision. "waiting" is for the reviewer's reply."""
    from tellmark.steps.cases import decisions as cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(cases.decide(opened, case, cases.decision_named(decision), by, note), as_json)


@app.command()
def note(
    campaign: CampaignFile,
    case: Number,
    text: Annotated[str, Argument(metavar="TEXT")],
    by: By,
    as_json: AsJson = False,
) -> None:
    """Add a note to a case's history."""
    from tellmark.steps.cases.decisions import add_note
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(add_note(opened, case, by, text), as_json)


@app.command()
def undo(campaign: CampaignFile, case: Number, by: By, as_json: AsJson = False) -> None:
    """Take back the latest decision or note. The history keeps both."""
    from tellmark.steps.cases import decisions as cases
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(cases.undo(opened, case, by), as_json)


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

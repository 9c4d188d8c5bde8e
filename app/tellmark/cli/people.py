"""`tellmark reviewers`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    Round,
    notice,
    print_json,
    print_table,
    progress_bar,
    tell,
)
from tellmark.errors import TellmarkError

app = typer.Typer(help="Policy, accessible copies and personal data.", no_args_is_help=True)

Reviewer = Annotated[str, Argument(metavar="REVIEWER", help="As the campaign names them.")]
Also = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Another name or address of the same person. Repeat it for each."),
]


@app.command("list")
def list_(campaign: CampaignFile, as_json: AsJson = False) -> None:
    """List the reviewers, their policy and their totals."""
    from tellmark.reports.case_list import reviewer_table
    from tellmark.steps.cases.totals import totals
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        found = totals(opened)
    if as_json:
        print_json({"reviewers": [asdict(row) for row in found.reviewers]})
    else:
        table = reviewer_table(found)
        print_table(table.header, table.rows)


@app.command()
def permit(
    campaign: CampaignFile,
    reviewers: Annotated[list[str], Argument(metavar="REVIEWER...")],
    withdraw: Annotated[bool, Option("--withdraw", help="Take the permission back.")] = False,
    manuscript: Annotated[str, Option(metavar="ID", help="For this manuscript alone.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record that reviewers may use a language model. Their reviews are not tested."""
    from tellmark.steps.people.policy import permitted_reviewers, set_permitted
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        change = set_permitted(opened, reviewers, not withdraw, manuscript)
        permitted = permitted_reviewers(opened)
    notice(*change.notices)
    tell(as_json, {"permitted": permitted}, change.sentence)


@app.command()
def accessible(
    campaign: CampaignFile,
    reviewer: Reviewer,
    manuscript: Annotated[str, Argument(metavar="MANUSCRIPT", help="Its id.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the copy.")],
    round_: Round = None,
    original: Annotated[
        Path | None, Option(metavar="PDF", help="The authors' file, if it is new or has moved.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Issue an unmarked copy, and record it."""
    from tellmark.steps.desk.accessible import issue_unmarked_copy
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        issued = issue_unmarked_copy(
            opened, manuscript, reviewer, out, round_=round_, original=original
        )
    tell(as_json, asdict(issued), issued.sentence)


@app.command()
def export(
    campaign: CampaignFile,
    reviewer: Reviewer,
    file: Annotated[Path, Argument(metavar="FILE.xlsx|.json")],
    also: Also = None,
    as_json: AsJson = False,
) -> None:
    """Save all that the campaign holds on one person."""
    from tellmark.reports.person import export_person
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        rows = export_person(opened, [reviewer, *(also or ())], file)
    tell(
        as_json,
        {"file": file, "rows": rows},
        f"Saved {file}. Read its notes before you pass it on.",
    )


@app.command()
def erase(
    campaign: CampaignFile,
    reviewer: Reviewer,
    also: Also = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Erase one person: their reviews, marks, cases and name. It cannot be undone."""
    from tellmark.steps.records.erasure import erase_person
    from tellmark.store.opening import open_campaign

    question = f"Erase {reviewer} from {campaign.name} for good?"
    if not (yes or (sys.stdin.isatty() and typer.confirm(question, err=True))):
        raise TellmarkError("Nothing was erased; it cannot be undone, so confirm it with --yes.")
    with open_campaign(campaign) as opened, progress_bar() as progress:
        erased = erase_person(opened, [reviewer, *(also or ())], progress)
    tell(as_json, asdict(erased), "\n".join(erased.sentences))

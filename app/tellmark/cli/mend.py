"""`tellmark mend` and `tellmark board`."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tellmark.cli.cases import By, day
from tellmark.cli.output import AsJson, CampaignFile, Round, notice, print_json, print_table, tell

if TYPE_CHECKING:
    from tellmark.steps.mend.recording import Mended
    from tellmark.store.campaign import Campaign

mend = typer.Typer(help="Put a mistake right. The campaign keeps a record.", no_args_is_help=True)

Reviewer = Annotated[str, Argument(metavar="REVIEWER", help="Any of their names, or #NUMBER.")]
Manuscript = Annotated[str, Argument(metavar="MANUSCRIPT", help="Its id.")]
Into = Annotated[str, Argument(metavar="INTO", help="The one that is kept.")]
New = Annotated[str, Argument(metavar="NEW")]


def board(
    campaign: CampaignFile,
    file: Annotated[Path, Argument(metavar="FILE.pdf|.xlsx|.csv")],
    first: Annotated[
        datetime | None, Option("--from", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")
    ] = None,
    last: Annotated[
        datetime | None, Option("--to", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Save a report for the editorial board: rates over time, and no names."""
    from dataclasses import asdict

    from tellmark.reports.board import write_board_report
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        found = write_board_report(opened, file, day(first), day(last))
    tell(as_json, {"file": file, **asdict(found)}, f"Saved {file}.")


def _apply(path: Path, as_json: bool, change: "Callable[[Campaign], Mended]") -> None:
    from tellmark.store.opening import open_campaign

    with open_campaign(path) as opened:
        mended = change(opened)
    tell(as_json, {"mended": mended.sentence, "notices": mended.notices}, mended.sentence)
    notice(*mended.notices)


@mend.command()
def rename_reviewer(
    campaign: CampaignFile, reviewer: Reviewer, name: New, by: By, as_json: AsJson = False
) -> None:
    """Change the name that lists and letters show."""
    from tellmark.steps.mend.people import rename_person

    _apply(campaign, as_json, lambda opened: rename_person(opened, reviewer, name, by))


@mend.command()
def merge_reviewers(
    campaign: CampaignFile, reviewer: Reviewer, into: Into, by: By, as_json: AsJson = False
) -> None:
    """Record that two reviewers are one person."""
    from tellmark.steps.mend.people import merge_people

    _apply(campaign, as_json, lambda opened: merge_people(opened, reviewer, into, by))


@mend.command()
def split_reviewer(
    campaign: CampaignFile,
    reviewer: Reviewer,
    by: By,
    name: Annotated[
        list[str] | None,
        Option("--name", metavar="NAME", help="One that is the other person's. Repeat it."),
    ] = None,
    manuscript: Annotated[
        list[str] | None, Option(metavar="ID", help="One that the other person had. Repeat it.")
    ] = None,
    called: Annotated[str, Option(metavar="NAME", help="What to call the other person.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record that one reviewer is two people."""
    from tellmark.steps.mend.people import split_person

    _apply(
        campaign,
        as_json,
        lambda opened: split_person(
            opened, reviewer, by, names=name or (), manuscripts=manuscript or (), name=called
        ),
    )


@mend.command()
def rename_manuscript(
    campaign: CampaignFile,
    manuscript: Manuscript,
    name: New,
    by: By,
    keep_old: Annotated[
        bool, Option("--keep-old", help="Reviews may still come under the old id.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Give a manuscript another id."""
    from tellmark.steps.mend.manuscripts import rename_manuscript as rename

    _apply(
        campaign, as_json, lambda opened: rename(opened, manuscript, name, by, keep_old=keep_old)
    )


@mend.command()
def merge_manuscripts(
    campaign: CampaignFile,
    manuscript: Manuscript,
    into: Into,
    as_round: Annotated[
        int, Option(metavar="N", help="The round of INTO that it is: 2 for a first revision.")
    ],
    by: By,
    as_json: AsJson = False,
) -> None:
    """Record that a manuscript is another one, or a revision of it."""
    from tellmark.steps.mend.manuscripts import merge_manuscripts as merge

    _apply(campaign, as_json, lambda opened: merge(opened, manuscript, into, as_round, by))


@mend.command()
def split_manuscript(
    campaign: CampaignFile,
    manuscript: Manuscript,
    round_: Annotated[int, Argument(metavar="ROUND")],
    name: New,
    by: By,
    as_json: AsJson = False,
) -> None:
    """Make one round a manuscript of its own."""
    from tellmark.steps.mend.manuscripts import split_manuscript as split

    _apply(campaign, as_json, lambda opened: split(opened, manuscript, round_, name, by))


@mend.command()
def void(
    campaign: CampaignFile,
    manuscript: Manuscript,
    by: By,
    reviewer: Annotated[
        str, Argument(metavar="[REVIEWER]", help="Leave it out for a shared copy.")
    ] = "",
    round_: Round = None,
    as_json: AsJson = False,
) -> None:
    """Record that a copy must not go out. Its mark is still tested."""
    from tellmark.steps.mend.copies import find_copy, void_copy

    _apply(
        campaign,
        as_json,
        lambda opened: void_copy(opened, find_copy(opened, manuscript, reviewer, round_), by),
    )


@mend.command()
def reassign(
    campaign: CampaignFile,
    manuscript: Manuscript,
    reviewer: Reviewer,
    to: Annotated[str, Argument(metavar="TO", help="The reviewer who has it.")],
    by: By,
    round_: Round = None,
    as_json: AsJson = False,
) -> None:
    """Record that a copy went to another reviewer."""
    from tellmark.steps.mend.copies import find_copy, reassign_copy

    def change(opened: "Campaign") -> "Mended":
        return reassign_copy(opened, find_copy(opened, manuscript, reviewer, round_), to, by)

    _apply(campaign, as_json, change)


@mend.command()
def match(
    campaign: CampaignFile,
    review: Annotated[int, Argument(metavar="REVIEW_ID", help="Its id in `detect --json`.")],
    manuscript: Manuscript,
    reviewer: Annotated[str, Argument(metavar="REVIEWER", help="Any of their names.")],
    round_: Round = None,
    by: Annotated[str, Option(help="Your name. By default, your account's.")] = "",
    as_json: AsJson = False,
) -> None:
    """Say whose review it is, and of which manuscript. The next test includes it."""
    from tellmark.steps.detect.corrections import correct_join
    from tellmark.steps.detect.results import read_results
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        correct_join(opened, review, manuscript, reviewer, round_, by)
        (now,) = read_results(opened, [review])
    said = f"Matched review {review} to manuscript {now.manuscript}, round {now.round}."
    facts = {"mended": said, "notices": [], "status": now.status}
    tell(as_json, facts, f"{said} {now.status.label}: {now.reason}")


@mend.command()
def withdraw(
    campaign: CampaignFile,
    number: Annotated[int, Argument(metavar="IMPORT", help="Its number in `mend imports`.")],
    by: By,
    as_json: AsJson = False,
) -> None:
    """Remove the reviews of one import, except cases. What was spent stays spent."""
    from tellmark.steps.mend.imports import withdraw_import

    _apply(campaign, as_json, lambda opened: withdraw_import(opened, number, by))


@mend.command()
def imports(campaign: CampaignFile, as_json: AsJson = False) -> None:
    """List the imports, the latest first."""
    from tellmark.store.mends import read_imports
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        found = read_imports(opened)
    if as_json:
        print_json({"imports": [each._asdict() | {"id": str(each.id)} for each in found]})
    else:
        print_table(("Import", "When", "Texts", "The first is from"), found)


@mend.command()
def history(campaign: CampaignFile, as_json: AsJson = False) -> None:
    """List what was mended, by whom and when."""
    from tellmark.store.mends import read_mends
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        found = read_mends(opened)
    if as_json:
        print_json({"mends": [each._asdict() for each in found]})
    else:
        print_table(("When", "Who", "What"), ((m.made_at, m.staff, m.sentence) for m in found))

"""`tellmark detect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    Round,
    finish,
    notice,
    print_long_json,
    print_table,
    progress_bar,
    say,
)
from tellmark.errors import TellmarkError
from tellmark.model.statuses import CASE_STATUSES, Status

if TYPE_CHECKING:
    from tellmark.steps.detect.detecting import Detection

_MOST_ROWS_SHOWN = 100


def detect(
    campaign: CampaignFile,
    reviews: Annotated[
        list[Path],
        Argument(metavar="REVIEWS...", help="Sheets, exports, documents, folders or zips."),
    ],
    method: Annotated[
        str, Option(help="recycle, greedy, exact, bonferroni or single.")
    ] = "recycle",
    report: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Write a report: .xlsx, .csv or .pdf.")
    ] = None,
    alpha: Annotated[float | None, Option(help="For this run, in place of the campaign's.")] = None,
    rho: Annotated[
        int | None, Option(help="Discard at most this many reviews (greedy, exact).")
    ] = None,
    omega: Annotated[
        int | None, Option(help="Discard at most this many watermarks (greedy, exact).")
    ] = None,
    again: Annotated[
        bool, Option("--again", help="Spend more budget on the reviews set aside.")
    ] = False,
    mapping: Annotated[Path | None, Option(metavar="FILE", help="A saved column mapping.")] = None,
    round_: Round = None,
    as_json: AsJson = False,
) -> None:
    """Import reviews, test them, and list the flags. The same file again changes nothing."""
    from tellmark.inputs.mapping import load_mapping
    from tellmark.inputs.reading_ahead import reading_ahead

    columns = load_mapping(mapping) if mapping else None
    with progress_bar() as progress, reading_ahead(reviews, columns, progress) as batch:
        from tellmark.reports.export import check_report_path, write_report
        from tellmark.steps.detect import detecting
        from tellmark.steps.detect.ledger import Request
        from tellmark.store.opening import open_campaign

        request = Request(method.lower(), alpha, rho, omega, again)
        for path in report or ():
            check_report_path(path, protected=[campaign, *reviews])
        with open_campaign(campaign) as opened:
            found = detecting.detect(opened, batch, request, round_=round_, progress=progress)
            failures = list(found.failures)
            for path in report or ():
                try:
                    write_report(opened, path, progress)
                except TellmarkError as error:  # the test is done and recorded, so still show it
                    failures.append(str(error))
    notice(*found.notices, *found.warnings, found.standing.note, *failures)
    show(found, as_json)
    finish(len(found.results), len(failures))


def show(found: "Detection", as_json: bool) -> None:
    from tellmark.steps.detect.results import tally

    standing = found.standing
    if as_json:
        reviews = (
            {
                "id": str(result.id),
                "manuscript": result.manuscript,
                "reviewer": result.reviewer,
                "round": result.round,
                "status": result.status,
                "reason": result.reason,
            }
            for result in found.results
        )
        names = (
            "alpha",
            "method",
            "spent",
            "left",
            "discarded_reviews",
            "discarded_watermarks",
            "guarantee",
        )
        fields = {name: getattr(standing, name) for name in names}
        print_long_json(fields | {"warnings": found.warnings}, "reviews", reviews)
        return
    listed = [
        result for result in found.results if result.status in (*CASE_STATUSES, Status.UNMATCHED)
    ]
    listed.sort(key=lambda result: result.status)
    if listed:
        print_table(
            ("Status", "Manuscript", "Reviewer", "Reason"),
            (
                (r.status.label, r.manuscript, r.reviewer, r.reason)
                for r in listed[:_MOST_ROWS_SHOWN]
            ),
        )
    if len(listed) > _MOST_ROWS_SHOWN:
        say(f"… and {len(listed) - _MOST_ROWS_SHOWN:,} more; --report lists them all.")
    counts = tally(result._replace(follows=None) for result in found.results)
    if counts:
        say(", ".join(f"{status.label}: {count:,}" for status, count in counts.items()) + ".")
    say(f"{standing.guarantee} Spent so far: {standing.spent:.3g}.")

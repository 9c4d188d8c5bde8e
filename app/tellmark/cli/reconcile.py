"""`tellmark reconcile`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tellmark.cli.output import AsJson, CampaignFile, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from tellmark.steps.detect.reconciliation import Item

_MOST_ROWS_SHOWN = 100


def reconcile(
    campaign: CampaignFile,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write every row and copy: .csv or .xlsx.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Account for every imported row and every copy. It changes nothing."""
    from tellmark.steps.detect import reconciliation
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened, progress_bar() as progress:
        found = reconciliation.reconcile(opened)
        if report:
            from tellmark.reports.reconciliation import export_reconciliation

            export_reconciliation(opened, report, found, progress)
    if as_json:
        parts = {"rows": found.rows, "copies": found.copies}
        counts = {name: reconciliation.count_states(items) for name, items in parts.items()}
        print_json(
            {name: [*map(_fields, items)] for name, items in parts.items()} | {"counts": counts}
        )
        return
    listed = [row for row in found.rows if row.state is not reconciliation.Account.MATCHED]
    listed += [copy for copy in found.copies if copy.state is reconciliation.Account.NO_REVIEW]
    listed.sort(key=lambda item: list(reconciliation.Account).index(item.state))
    if listed:
        print_table(
            ("State", "Manuscript", "Reviewer", "Round", "Note"),
            (
                (item.state.label, item.manuscript, item.reviewer, item.round or "", item.note)
                for item in listed[:_MOST_ROWS_SHOWN]
            ),
        )
    if len(listed) > _MOST_ROWS_SHOWN:
        say(f"… and {len(listed) - _MOST_ROWS_SHOWN:,} more; --report lists them all.")
    say(found.summary)


def _fields(item: "Item") -> dict[str, Any]:
    fields = item._asdict() | {"id": str(item.id)}
    if not item.id:
        del fields["id"], fields["found_in"]
    return fields

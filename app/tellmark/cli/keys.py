"""`tellmark keys`."""

from pathlib import Path
from typing import Annotated

import typer

from tellmark.cli.output import AsJson, CampaignFile, notice, print_json, say
from tellmark.text import counted

app = typer.Typer(help="Export, import or draw marks without making PDFs.", no_args_is_help=True)

Sheet = Annotated[Path, typer.Argument(metavar="SHEET")]


def _report(count: int, sentence: str, as_json: bool) -> None:
    if as_json:
        print_json({"marks": count})
    else:
        say(sentence.format(counted(count, "mark")))


@app.command()
def export(
    campaign: CampaignFile,
    file: Annotated[Path, typer.Argument(metavar="FILE.csv")],
    as_json: AsJson = False,
) -> None:
    """Write every mark and its instruction to a csv file. Keep that file secret."""
    from tellmark.reports.keys import export_keys
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _report(export_keys(opened, file), "Exported {}. Keep the file secret.", as_json)


@app.command("import")
def import_(campaign: CampaignFile, sheet: Sheet, as_json: AsJson = False) -> None:
    """Add marks drawn elsewhere: manuscript, reviewer, watermark."""
    from tellmark.inputs.assignments import read_keys
    from tellmark.steps.keys import import_keys
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        drawn = import_keys(opened, read_keys(sheet))
    notice(*drawn.notices)
    _report(len(drawn.marks), "Imported {}.", as_json)


@app.command()
def draw(campaign: CampaignFile, sheet: Sheet, as_json: AsJson = False) -> None:
    """Draw marks for a sheet of manuscript and reviewer."""
    from tellmark.inputs.assignments import read_assignment_list
    from tellmark.steps.keys import draw_keys
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        listed = read_assignment_list(sheet)
        drawn = draw_keys(opened, listed.rows)
    notice(*listed.notices, *drawn.notices)
    _report(len(drawn.marks), "The sheet has {} now; see them with tellmark keys export.", as_json)

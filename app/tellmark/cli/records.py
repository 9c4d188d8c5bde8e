"""`tellmark receipt` and `tellmark backup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from tellmark.cli.cases import Number
from tellmark.cli.output import AsJson, CampaignFile, progress_bar, tell

app = typer.Typer()
receipt = typer.Typer(help="Show that marks were fixed beforehand.", no_args_is_help=True)

TextFile = Annotated[Path, Argument(metavar="FILE.txt")]


@app.command()
def backup(
    campaign: CampaignFile,
    file: Annotated[Path, Argument(metavar="FILE_OR_FOLDER")],
    as_json: AsJson = False,
) -> None:
    """Copy the campaign safely, even while it is open. It never replaces a file."""
    from tellmark.store.backup import back_up
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened, progress_bar() as progress:
        path = back_up(opened, file, progress)
    tell(as_json, {"file": path}, f"Saved {path}. It holds every mark, so keep it secret.")


@receipt.command()
def save(campaign: CampaignFile, file: TextFile, as_json: AsJson = False) -> None:
    """Write a salted hash of each mark, to deposit when copies go out."""
    from tellmark.reports.records import save_receipt
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        saved = save_receipt(opened, file)
    tell(as_json, asdict(saved), saved.sentence)


@receipt.command("open")
def open_(campaign: CampaignFile, case: Number, file: TextFile, as_json: AsJson = False) -> None:
    """Write one case's salt and facts, for an appeal."""
    from tellmark.reports.records import save_opening
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        opening = save_opening(opened, case, file)
    value = {"file": file, "entry": opening.number, "hash": opening.hash}
    tell(as_json, value, f"Saved {file}. It opens entry {opening.number} of the receipt.")


@receipt.command()
def verify(
    deposited: Annotated[Path, Argument(metavar="RECEIPT")],
    opening: Annotated[Path, Argument(metavar="OPENING")],
    as_json: AsJson = False,
) -> None:
    """Check an opening against a deposited receipt, without the campaign. Exits with 1 if it fails."""
    from tellmark.steps.records.receipts import verify_opening

    found = verify_opening(deposited, opening)
    if found.entry is None:
        said = (
            f"Not verified: {deposited.name} does not list {opening.name}. The opening was changed, "
            "or its mark is not in this receipt."
        )
    else:
        said = f"Verified: entry {found.entry} of {found.entries} in {deposited.name} fixes these facts."
        for name, value in found.facts.items():
            shown = " + ".join(map(str, value)) if isinstance(value, list) else value
            said += f"\n  {name}: {shown or '(shared by all)'}"
    tell(as_json, {"verified": found.entry is not None, **asdict(found)}, said)
    if found.entry is None:
        raise typer.Exit(1)

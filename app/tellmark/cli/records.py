"""`tellmark backup`, `restore`, `merge`, `take-over`, `receipt` and `recovery`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from tellmark.cli.cases import Number
from tellmark.cli.output import AsJson, CampaignFile, progress_bar, tell

receipt = typer.Typer(help="Show that marks were fixed beforehand.", no_args_is_help=True)
recovery = typer.Typer(help="One page that outlives the campaign file.", no_args_is_help=True)

TextFile = Annotated[Path, Argument(metavar="FILE.txt")]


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


def restore(
    campaign: CampaignFile,
    backup: Annotated[
        Path | None, Argument(metavar="[BACKUP]", help="By default, the newest sound one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Put a backup in the campaign's place. The file that it replaces is kept."""
    from tellmark.steps.safety import restoring

    restored = restoring.restore(campaign, backup)
    tell(as_json, asdict(restored), " ".join(restored.sentences))


def merge(
    campaign: CampaignFile,
    other: Annotated[Path, Argument(metavar="OTHER", help="It is only read.")],
    as_json: AsJson = False,
) -> None:
    """Take in a diverged copy of the same campaign."""
    from tellmark.steps.safety import merging
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened, progress_bar() as progress:
        merged = merging.merge(opened, other, progress)
    tell(as_json, asdict(merged), " ".join(merged.sentences))


def take_over(campaign: CampaignFile, as_json: AsJson = False) -> None:
    """End a colleague's claim on the campaign, when they are no longer working in it."""
    from tellmark.store.claims import end_claim

    ended = end_claim(campaign)
    said = f"Ended the claim of {ended.holder}." if ended else "Nobody is working in it."
    tell(as_json, {"person": ended and ended.person}, said)


@recovery.command("save")
def save_sheet(campaign: CampaignFile, file: TextFile, as_json: AsJson = False) -> None:
    """Write the recovery sheet, to print and lock away. Once is enough."""
    from tellmark.reports.records import save_recovery_sheet
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        said = save_recovery_sheet(opened, file)
    tell(as_json, {"file": file}, said)


@recovery.command()
def use(sheet: TextFile, campaign: CampaignFile, as_json: AsJson = False) -> None:
    """Make a lost campaign anew from its recovery sheet."""
    from tellmark.steps.safety.recovery import recover

    restored = recover(sheet, campaign)
    tell(as_json, asdict(restored), " ".join(restored.sentences))


@receipt.command()
def save(campaign: CampaignFile, file: TextFile, as_json: AsJson = False) -> None:
    """Write the receipt that covers all the campaign's marks, to deposit once."""
    from tellmark.reports.records import save_receipt
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        saved = save_receipt(opened, file)
    tell(as_json, asdict(saved), saved.sentence)


@receipt.command("open")
def open_(campaign: CampaignFile, case: Number, file: TextFile, as_json: AsJson = False) -> None:
    """Write the proof of one case's mark, for an appeal."""
    from tellmark.reports.records import save_opening
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        opening = save_opening(opened, case, file)
    value = {"file": file, "entry": opening.number, "hash": opening.hash}
    tell(as_json, value, f"Saved {file}. Anyone can check it against the receipt.")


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
            f"Not verified: {deposited.name} does not cover {opening.name}. The opening was changed, "
            "or its mark is not in this receipt."
        )
    else:
        what = f"entry {found.entry} of {found.entries}" if found.entry else "the key"
        said = f"Verified: {what} in {deposited.name} fixes these facts."
        for name, value in found.facts.items():
            shown = " + ".join(map(str, value)) if isinstance(value, list) else value
            said += f"\n  {name}: {shown or '(shared by all)'}"
    tell(as_json, {"verified": found.entry is not None, **asdict(found)}, said)
    if found.entry is None:
        raise typer.Exit(1)

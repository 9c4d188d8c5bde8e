"""`tellmark receipt`, `tellmark letters` and `tellmark backup`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tellmark.cli.cases import Number
from tellmark.cli.output import AsJson, CampaignFile, progress_bar, tell
from tellmark.errors import TellmarkError

receipt = typer.Typer(help="Show that marks were fixed beforehand.", no_args_is_help=True)
letters = typer.Typer(help="Letters to reviewers, and notices.", no_args_is_help=True)

TextFile = Annotated[Path, Argument(metavar="FILE.txt")]
Name = Annotated[str, Argument(metavar="flagged|held|reviewers|authors|ethics")]
Sender = Annotated[str, Option("--by", metavar="NAME", help="Who signs it.")]
Out = Annotated[Path | None, Option(metavar="FILE.txt", help="Save it instead of printing it.")]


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


def _deliver(text: str, out: Path | None, as_json: bool) -> None:
    from tellmark.reports.records import save_text

    if out:
        save_text(out, text)
    tell(as_json, {"text": text, "file": out}, f"Saved {out}." if out else text.rstrip())


@letters.command()
def write(
    campaign: CampaignFile, case: Number, by: Sender = "", out: Out = None, as_json: AsJson = False
) -> None:
    """Fill in the letter to the reviewer of one case."""
    from tellmark.steps.cases.letters import case_letter
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _deliver(case_letter(opened, case, by), out, as_json)


@letters.command()
def show(
    campaign: CampaignFile,
    name: Name,
    raw: Annotated[bool, Option("--raw", help="Leave the {fields} as they are.")] = False,
    by: Sender = "",
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Print a notice, or the wording of a letter."""
    from tellmark.steps.cases.letters import fill, letter_named, read_wording
    from tellmark.store.opening import open_campaign

    raw = letter_named(name).needs_case or raw
    with open_campaign(campaign) as opened:
        wording = read_wording(opened, by)
    _deliver(fill(wording.templates[name], {} if raw else wording.values), out, as_json)


@letters.command("set")
def set_(
    campaign: CampaignFile,
    name: Name,
    file: Annotated[Path | None, Argument(metavar="[FILE.txt]")] = None,
    default: Annotated[bool, Option("--default", help="Go back to Tellmark's wording.")] = False,
    as_json: AsJson = False,
) -> None:
    """Keep your own wording in the campaign."""
    from tellmark.files import read_bytes
    from tellmark.steps.cases.letters import MAX_LETTER, letter_named, save_templates
    from tellmark.store.opening import open_campaign

    letter = letter_named(name)
    if default == bool(file):
        raise TellmarkError("Give either a text file with the new wording or --default.")
    text = letter.default
    if file:
        try:
            text = read_bytes(file, 50 * MAX_LETTER).decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise TellmarkError(f"{file.name} is not plain UTF-8 text; save it as that.") from error
    with open_campaign(campaign) as opened:
        save_templates(opened, {name: text})
    tell(as_json, {"text": text}, f"“{letter.title}” is saved in {campaign.name}.")

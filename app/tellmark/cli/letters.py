"""`tellmark letters`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tellmark.cli.cases import Due, Numbers, day, numbers
from tellmark.cli.output import AsJson, CampaignFile, tell
from tellmark.errors import TellmarkError

app = typer.Typer(help="Letters to reviewers, and notices.", no_args_is_help=True)

Name = Annotated[str, Argument(metavar="NAME", help="Such as flagged, question or reviewers.")]
Sender = Annotated[str, Option("--by", metavar="NAME", help="Who signs it.")]
Out = Annotated[Path | None, Option(metavar="FILE.txt", help="Save it instead of printing it.")]


def _deliver(text: str, out: Path | None, as_json: bool) -> None:
    from tellmark.reports.records import save_text

    if out:
        save_text(out, text)
    tell(as_json, {"text": text, "file": out}, f"Saved {out}." if out else text.rstrip())


@app.command()
def write(
    campaign: CampaignFile,
    case: Numbers,
    letter: Annotated[
        str, Option(metavar="NAME", help="Another that fits, such as held or reminder.")
    ] = "",
    due: Due = None,
    by: Sender = "",
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Fill in the letter that fits a case, or several of one reviewer."""
    from tellmark.steps.cases.letters import case_letter
    from tellmark.store.opening import open_campaign

    with open_campaign(campaign) as opened:
        _deliver(case_letter(opened, numbers(case), by, letter, day(due)), out, as_json)


@app.command()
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


@app.command("set")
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

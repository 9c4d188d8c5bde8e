"""`tellmark columns`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tellmark.cli.output import AsJson, notice, print_json, print_table, say
from tellmark.errors import TellmarkError
from tellmark.text import squeeze

if TYPE_CHECKING:
    from tellmark.inputs.preview import Preview

_CURE = "name them with --manuscript and --text"


def columns(
    sheet: Annotated[Path, Argument(metavar="SHEET", help="A sheet of reviews.")],
    manuscript: Annotated[
        str | None, Option(metavar="HEADER", help="The column of manuscript ids.")
    ] = None,
    reviewer: Annotated[
        str | None, Option(metavar="HEADER", help='The column of reviewers; "" for none.')
    ] = None,
    text: Annotated[
        list[str] | None, Option(metavar="HEADER", help="A column of review text. Repeatable.")
    ] = None,
    round_: Annotated[
        str | None, Option("--round", metavar="HEADER", help='The column of rounds; "" for none.')
    ] = None,
    permitted: Annotated[
        str | None,
        Option(metavar="HEADER", help='The column that says who may use a model; "" for none.'),
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Save the mapping as .json, for detect --mapping.")
    ] = None,
    campaign: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Say how many rows match it, and let it remember a correction."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show which columns of a sheet would be read, correct that, and save it."""
    from tellmark.inputs.preview import preview_sheet
    from tellmark.steps.detect import intake
    from tellmark.steps.detect.collecting import remember_mapping
    from tellmark.store.opening import open_campaign

    preview = preview_sheet(sheet)
    if preview is None:
        raise TellmarkError(f"{sheet.name} is not a sheet that can be read; choose a csv or xlsx.")
    if campaign:
        with open_campaign(campaign) as opened:
            preview = replace(
                preview,
                mapping=intake.remembered_for(opened, sheet.name, preview) or preview.mapping,
            )
    mapping = intake.corrected_mapping(
        sheet.name,
        preview,
        tuple(text or ()),
        manuscript=manuscript,
        reviewer=reviewer,
        round=round_,
        permitted=permitted,
    )
    unknown = f"The manuscript and review columns of {sheet.name} are not both known; {_CURE}."
    if save:
        if mapping is None:
            raise TellmarkError(unknown)
        intake.store_mapping(mapping, save)
    matches = None
    if campaign and mapping:
        with open_campaign(campaign) as opened:
            matches = intake.count_matches(opened, [sheet], mapping)
            if mapping != preview.mapping:
                remember_mapping(opened, preview.header, mapping)
                notice(f"{campaign.name} will read sheets with these headers this way.")
    if as_json:
        shown = asdict(mapping) if mapping else None
        counts = {"matches": asdict(matches)} if matches else {}
        print_json({"system": preview.system, "columns": preview.header, "mapping": shown} | counts)
    else:
        _show(preview, intake.column_roles(mapping))
        if matches:
            say(matches.sentence)
    notice(preview.doubt if mapping == preview.mapping else "", "" if mapping else unknown)
    if save:
        notice(f"Saved. Use it with: tellmark detect CAMPAIGN SHEET --mapping {save}")


def _show(preview: "Preview", roles: dict[str, str]) -> None:
    examples = (
        next((squeeze(row[at])[:60] for row in preview.rows if row[at].strip()), "")
        for at in range(len(preview.header))
    )
    print_table(
        ("Column", "Read as", "Example"),
        (
            (title, roles.get(title, ""), example)
            for title, example in zip(preview.header, examples, strict=True)
        ),
    )
    if preview.system:
        say(f"This is an export of {preview.system}, which needs no mapping.")

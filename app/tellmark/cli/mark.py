"""`tellmark mark`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    Pdfs,
    Round,
    finish,
    notice,
    print_json,
    print_table,
    progress_bar,
    say,
)
from tellmark.errors import TellmarkError
from tellmark.model.submissions import GIVEN_ROLES, Role
from tellmark.text import counted


def mark(
    campaign: CampaignFile,
    pdfs: Pdfs,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the copies.")],
    assignments: Annotated[
        Path | None, Option(metavar="SHEET", help="Who reviews which manuscript.")
    ] = None,
    reviewer: Annotated[
        list[str] | None, Option(help="A reviewer of these files. Repeat it for each.")
    ] = None,
    round_: Round = None,
    screen: Annotated[bool, Option(help="Look for text that authors have hidden.")] = True,
    keep_names: Annotated[
        bool, Option("--keep-names", help="Keep the originals' names and folders.")
    ] = False,
    ids_from_names: Annotated[
        bool, Option("--ids-from-names", help="Take 12 as the id of conf2027-paper12.pdf.")
    ] = False,
    pdf: Annotated[
        bool, Option("--pdf", help="Convert each submission's files and join them into one PDF.")
    ] = False,
    as_id: Annotated[
        str, Option("--id", metavar="ID", help="All the files are this one submission.")
    ] = "",
    role: Annotated[
        list[str] | None,
        Option(metavar="FILE=ROLE", help="main, figure, supplement or not-for-reviewers."),
    ] = None,
    replace_: Annotated[
        bool, Option("--replace", help="A changed file replaces the marked one, in the same round.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make verified review copies. Run it again to resume, or for more reviewers."""
    from tellmark.inputs.assignments import read_assignment_list
    from tellmark.model.findings import KINDS
    from tellmark.steps.mark import marking
    from tellmark.steps.mark.manuscripts import take_in
    from tellmark.store.opening import open_campaign

    sheet = read_assignment_list(assignments) if assignments else None
    with open_campaign(campaign) as opened, progress_bar() as progress:
        intake = take_in(
            opened,
            pdfs,
            sheet.rows if sheet else None,
            round_=round_,
            reviewers=tuple(reviewer or ()),
            ids_from_names=ids_from_names,
            as_id=as_id,
            roles=dict(map(_role, role or ())),
        )
        manuscripts = [replace(each, replaces=replace_) for each in intake.manuscripts]
        copies = marking.mark(
            opened,
            manuscripts,
            out,
            screen=screen,
            keep_names=keep_names,
            pdf=pdf,
            progress=progress,
        )
    copies += marking.refusals(intake)
    made = [copy for copy in copies if copy.file]
    notice(
        *(sheet.notices if sheet else ()),
        *intake.notices,
        *marking.notes(copies),
        *dict.fromkeys(copy.reason for copy in copies if not copy.file),
    )
    for source, alarms in {copy.source: copy.alarms for copy in made if copy.alarms}.items():
        notice(
            *(f"Alarm: {a.with_page(source)}: {KINDS[a.kind]} “{a.text[:200]}”" for a in alarms[:3])
        )
    if as_json:
        print_json({"copies": [asdict(copy) | {"status": copy.status} for copy in copies]})
    elif made:
        print_table(
            ("Manuscript", "Round", "Send to", "File"),
            (
                (copy.manuscript, copy.round, copy.reviewer or "all its reviewers", copy.file)
                for copy in made
            ),
        )
        say(
            f"{counted(len(made), 'copy', 'copies')} marked and verified; {len(copies) - len(made):,} failed."
        )
    finish(len(made), len(copies) - len(made))


def _role(given: str) -> tuple[str, Role]:
    name, _, word = given.rpartition("=")
    role = word.strip().lower().replace("-", "_").replace(" ", "_")
    if not name or role not in GIVEN_ROLES:
        raise TellmarkError(
            f"“{given}” gives no role; write FILE=main, figure, supplement or not-for-reviewers."
        )
    return name, Role(role)

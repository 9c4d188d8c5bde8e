"""`tellmark screen`."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from tellmark.cli.output import AsJson, Pdfs, finish, notice, print_json, progress_bar, say
from tellmark.errors import TellmarkError
from tellmark.text import counted

_LONGEST_QUOTE = 300


def screen(
    pdfs: Pdfs,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write the findings as .xlsx or .pdf.")
    ] = None,
    campaign: Annotated[
        Path | None, Option(metavar="FILE", help="Label this campaign's hidden line as ours.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find text that a language model reads and a person does not see."""
    from tellmark.steps.audit import screening
    from tellmark.store.opening import open_campaign

    if report:
        from tellmark.reports.findings import check_findings_path, write_findings

        check_findings_path(report, [*pdfs, *([campaign] if campaign else [])])
    with open_campaign(campaign) if campaign else nullcontext() as opened, progress_bar() as bar:
        files = screening.screen(opened, pdfs, bar)
    done = [each for each in files if not each.failure]
    notice(*(each.failure for each in files))
    if as_json:
        rows = [
            {
                "file": str(each.file),
                "status": each.status,
                "reason": each.failure,
                "findings": [asdict(finding) for finding in each.findings],
            }
            for each in files
        ]
        print_json({"files": rows})
    elif done:
        for each in done:
            say(f"{each.file}: {each.summary}")
            for found in each.findings:
                quote = found.text[:_LONGEST_QUOTE]
                say(f"  {found.with_page(found.label)}. {found.explanation}: “{quote}”")
        alarming = sum(each.status == "alarm" for each in done)
        say(f"{counted(len(done), 'file')} screened; {alarming:,} with an alarm.")
        say("Words inside pictures are not read.")
    if report and done:
        try:
            write_findings(report, files)
        except TellmarkError as error:
            notice(str(error))
            finish(len(done), 1)
    finish(len(done), len(files) - len(done))

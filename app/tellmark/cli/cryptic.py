"""`tellmark cryptic`."""

import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tellmark.cli.output import (
    AsJson,
    CampaignFile,
    Round,
    finish,
    notice,
    print_json,
    print_table,
    progress_bar,
    say,
)
from tellmark.errors import TellmarkError
from tellmark.lab.cryptic.settings import REVIEWS, Settings
from tellmark.progress import Progress
from tellmark.text import counted

if TYPE_CHECKING:
    from tellmark.lab.cryptic.step import Result

_LOG_SECONDS = 30


def cryptic(
    campaign: CampaignFile,
    pdfs: Annotated[
        list[Path] | None, Argument(metavar="[PDF]...", help="The original manuscripts.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="A Hugging Face chat model, by name or folder.")
    ] = None,
    assignments: Annotated[
        Path | None, Option(metavar="SHEET", help="Who reviews which manuscript.")
    ] = None,
    reviewer: Annotated[
        list[str] | None, Option(help="A reviewer of these PDFs. Repeat it for each.")
    ] = None,
    round_: Round = None,
    ids_from_names: Annotated[
        bool, Option("--ids-from-names", help="Take 12 as the id of conf2027-paper12.pdf.")
    ] = False,
    device: Annotated[str, Option(help="auto, cuda, mps or cpu.")] = "auto",
    tokens: Annotated[int, Option(help="The string's length.")] = Settings.tokens,
    top: Annotated[int, Option(help="Tokens considered at each position.")] = Settings.top,
    candidates: Annotated[int, Option(help="Swaps tried in each step.")] = Settings.candidates,
    echo: Annotated[float, Option(help="Share of swaps that use the mark.")] = Settings.echo,
    steps: Annotated[int, Option(help="The most steps for one copy.")] = Settings.steps,
    input_tokens: Annotated[int, Option(help="Cut the input to this.")] = Settings.input_tokens,
    temperature: Annotated[float, Option(help="For sampled reviews.")] = Settings.temperature,
    top_p: Annotated[float, Option(help="For sampled reviews.")] = Settings.top_p,
    goal: Annotated[float, Option(help="Stop at this chance of the mark.")] = Settings.goal,
    seed: Annotated[int, Option(help="Another seed starts afresh.")] = Settings.seed,
    again: Annotated[bool, Option("--again", help="Replace strings already stored.")] = False,
    draw_only: Annotated[
        bool, Option("--draw-only", help="Only draw the marks, to search on another machine.")
    ] = False,
    export: Annotated[
        Path | None, Option(metavar="FILE.json", help="Write the stored strings to a file.")
    ] = None,
    import_: Annotated[
        Path | None, Option("--import", metavar="FILE.json", help="Store exported strings.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find a meaningless string that makes one open model write each copy's mark."""
    from tellmark.inputs.assignments import read_assignment_list
    from tellmark.lab.cryptic import step, transfer
    from tellmark.steps.mark.manuscripts import take_in
    from tellmark.store.opening import open_campaign

    settings = Settings(
        *(tokens, top, candidates, echo, steps, input_tokens, seed, temperature, top_p, goal)
    )
    if not pdfs and not model and not draw_only and bool(export) != bool(import_):
        return _transfer(campaign, export, import_, as_json)
    if not pdfs or import_ or bool(model) == draw_only or (export and draw_only):
        raise TellmarkError(
            "Give a PDF with either --model or --draw-only, or give --import or --export alone."
        )
    if export:
        transfer.check_export_path(export)
    sheet = read_assignment_list(assignments) if assignments else None
    with open_campaign(campaign) as opened:
        intake = take_in(
            opened,
            pdfs,
            sheet.rows if sheet else None,
            round_=round_,
            reviewers=tuple(reviewer or ()),
            ids_from_names=ids_from_names,
        )
        notice(*(sheet.notices if sheet else ()), *intake.notices)
        unread = [
            step.Result(path.stem, "", round_, "failed", why) for path, why in intake.failures
        ]
        if not model:
            planned = step.plan(opened, intake.manuscripts)
            return _report_draw(len(planned.targets), planned.failures + unread, as_json)
        with progress_bar() as bar:
            results = step.find_strings(
                opened,
                intake.manuscripts,
                model,
                settings,
                device=device,
                again=again,
                progress=bar if sys.stderr.isatty() else _log(),
            )
        _report(results + unread, as_json)
        done = sum(result.status != "failed" for result in results)
        if export and done:
            transfer.export_strings(opened, export)
    return finish(done, len(results) + len(unread) - done)


def _log() -> Progress:
    """A search takes hours, often in a batch job, whose log should show that it is alive."""
    due = 0.0

    def log(label: str, done: int, total: int) -> None:
        nonlocal due
        if total and time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            notice(f"{label}: step {done:,} of at most {total:,}")

    return log


def _transfer(campaign: Path, export: Path | None, import_: Path | None, as_json: bool) -> None:
    from tellmark.lab.cryptic.transfer import export_strings, import_strings
    from tellmark.store.opening import open_campaign

    move, verb = (export_strings, "exported") if export else (import_strings, "imported")
    path = export or import_
    assert path is not None
    with open_campaign(campaign) as opened:
        count = move(opened, path)
    if as_json:
        print_json({verb: count})
    else:
        say(f"{counted(count, 'string')} {verb}.")


def _report_draw(count: int, failures: list["Result"], as_json: bool) -> None:
    notice(*(failure.reason for failure in failures))
    if as_json:
        print_json({"marks": count})
    elif count:
        say(f"{counted(count, 'mark')} drawn; copy the campaign file to the other machine.")
    finish(count, len(failures))


def _report(results: list["Result"], as_json: bool) -> None:
    from tellmark.lab.cryptic.step import measures_of

    notice(*dict.fromkeys(result.reason for result in results))
    measures = measures_of(results)
    if as_json:
        strings = [asdict(result) for result in results]
        return print_json({"strings": strings, "measures": measures and asdict(measures)})
    rows = []
    for result in results:
        found = result.found
        figures = (
            (found.steps, f"{found.loss:.2f}", f"{found.marked} of {REVIEWS}", found.marked_without)
            if found
            else ("",) * 4
        )
        rows.append((result.manuscript, result.reviewer or "all", result.status, *figures))
    print_table(("Manuscript", "Reviewer", "String", "Steps", "Loss", "Marked", "Without"), rows)
    if measures:
        say(measures.sentence)
    if any(result.status == "stored" for result in results):
        say("Run tellmark mark to make the copies.")
    return None

"""`tellmark demo`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from tellmark.cli.output import AsJson, print_json, progress_bar, say


def demo(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put the demo's files.")],
    as_json: AsJson = False,
) -> None:
    """Run the whole job on a made-up sample. Never overwrites a file."""
    from tellmark.demo import run_demo

    with progress_bar() as progress:
        done = run_demo(folder, progress)
    if as_json:
        print_json(asdict(done))
        return
    for number, (step, outcome) in enumerate(done.steps.items(), 1):
        say(f"{number}. {step}: {outcome}")
    say("")
    for name, path in (
        ("Campaign", done.campaign),
        ("Manuscripts", done.manuscripts),
        ("Review copies", done.copies),
        ("Reviews", done.reviews),
        *(("Report", report) for report in done.reports),
    ):
        say(f"{name:<15}{path}")
    say(f'\nTo see it in the window: tellmark "{done.campaign}"')

"""What every command shares: its usual arguments, progress, messages and exit status."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from tellmark.batches import in_batches
from tellmark.progress import Progress, silent

CampaignFile = Annotated[Path, typer.Argument(metavar="CAMPAIGN", help="The campaign file.")]
Pdfs = Annotated[
    list[Path],
    typer.Argument(metavar="FILE_OR_FOLDER...", help="PDFs, Word files, folders or zips."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
Round = Annotated[int | None, typer.Option("--round", help="The round of review, from 1.")]

# A terminal would obey the control characters in a file name or a review.
_PRINTABLE = dict.fromkeys([*range(0x0A), *range(0x0B, 0x20), *range(0x7F, 0xA0)], " ")


def say(text: str) -> None:
    print(text.translate(_PRINTABLE))


def notice(*sentences: str) -> None:
    for sentence in filter(None, sentences):
        print(sentence.translate(_PRINTABLE), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, default=str))


def print_long_json(fields: dict[str, Any], name: str, rows: Iterator[Any]) -> None:
    """As `print_json`, with a last field whose list is never in memory all at once."""
    print(json.dumps(fields | {name: []}).removesuffix("]}"), end="")
    comma = ""
    for part in in_batches(rows, 5_000):
        print(comma + json.dumps(part)[1:-1], end="")
        comma = ", "
    print("]}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [min(40, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def split_list(text: str) -> tuple[str, ...]:
    return tuple(part.strip().lower() for part in text.replace("+", ",").split(","))


def finish(done: int, failed: int) -> None:
    """Exits with 1 when some inputs failed and the rest were done, and 2 when none were."""
    if failed:
        raise typer.Exit(1 if done else 2)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda label, done, total: bar.update(
            task, description=label, completed=done, total=total or None
        )


def tell(as_json: bool, value: dict[str, Any], sentence: str) -> None:
    """The answer of a command that has one thing to say."""
    if as_json:
        print_json(value)
    else:
        say(sentence)

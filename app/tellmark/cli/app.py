"""The list of commands, and the one place where errors become exit statuses."""

import io
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tellmark.documents.pdf import IDENTIFYING_MODULE, MARKING_MODULE, SCREENING_MODULE
from tellmark.errors import TellmarkError
from tellmark.faults import Fault, fault_of
from tellmark.logs import be_verbose, log_file, start_log

if TYPE_CHECKING:
    import typer

_COMMANDS = {
    "demo": "demo:demo",
    "new": "new:new",
    "settings": "new:settings",
    "mark": "mark:mark",
    "audit": "audit:audit",
    "detect": "detect:detect",
    "columns": "columns:columns",
    "reconcile": "reconcile:reconcile",
    "screen": "screen:screen",
    "rehearse": "rehearse:rehearse",
    "cryptic": "cryptic:cryptic",
    "self-test": "self_test:self_test",
    "backup": "records:backup",
    "restore": "records:restore",
    "merge": "records:merge",
    "take-over": "records:take_over",
    "connect": "sync:connect",
    "sync": "sync:sync",
    "board": "mend:board",
    "recovery": "records:recovery",
    "mend": "mend:mend",
    "keys": "keys:app",
    "cases": "cases:app",
    "reviewers": "people:app",
    "receipt": "records:receipt",
    "letters": "letters:app",
}
"""Where each command, or group of commands, is in this package."""
_ENGINE_OF = {"mark": MARKING_MODULE, "screen": SCREENING_MODULE, "audit": IDENTIFYING_MODULE}
"""The commands that always need a worker, and what it takes longest to import."""


def command_line(wanted: str = "") -> "typer.Typer":
    """With every command, or only the `wanted` one if it is known: loading them all takes long."""
    import typer  # the window starts sooner without it

    app = typer.Typer(
        help="Finds peer reviews written by a language model. With no command, opens the window.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def options(
        version: bool = typer.Option(
            False, "--version", callback=_show_version, is_eager=True, help="Show the version."
        ),
        verbose: bool = typer.Option(
            False, "--verbose", help="Log each step on stderr. It may stand anywhere on the line."
        ),
    ) -> None:
        pass

    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        command = resolve_name(f"{__package__}.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, hidden=name == "self-test")(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from tellmark import __version__

        print(f"Tellmark {__version__}")
        sys.exit()


def _first_worker(command: str) -> AbstractContextManager[None]:
    """It loads its engine on another core while the command loads on this one."""
    if command not in _ENGINE_OF:
        return nullcontext()
    from tellmark.workers import head_start

    return head_start(1, _ENGINE_OF[command])


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # an old Windows console cannot show every name
            stream.reconfigure(errors="backslashreplace")
    start_log()
    arguments = [word for word in sys.argv[1:] if word != "--verbose"]
    if "--verbose" in sys.argv:
        be_verbose()
    try:
        if not arguments or (len(arguments) == 1 and arguments[0].lower().endswith(".tellmark")):
            from tellmark.gui.launch import launch

            sys.exit(launch(Path(arguments[0]) if arguments else None))
        with _first_worker(arguments[0]):
            command_line(arguments[0])(arguments, prog_name="tellmark")
    except Exception as error:
        from tellmark.cli.output import notice, print_json

        told = error if isinstance(error, TellmarkError) else fault_of(error)
        notice(str(told))
        if isinstance(told, Fault):
            told.log()
            notice(f"The log, which holds no review text and no marks, is {log_file()}")
        if "--json" in arguments:
            print_json({"error": str(told)})
        sys.exit(2)

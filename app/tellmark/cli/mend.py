"""`tellmark mend` and `tellmark board`."""

import typer

app = typer.Typer()

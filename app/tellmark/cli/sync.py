"""`tellmark connect` and `tellmark sync`."""

import typer

app = typer.Typer()

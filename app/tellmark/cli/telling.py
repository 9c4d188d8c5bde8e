"""The answer of a command that has one thing to say."""

from typing import Any

from tellmark.cli.output import print_json, say


def tell(as_json: bool, value: dict[str, Any], sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        say(sentence)

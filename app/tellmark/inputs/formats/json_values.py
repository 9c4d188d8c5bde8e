"""JSON: one value, or one on each line."""

import json
import re
from collections.abc import Iterator

_SPACE = re.compile(r"\s*")


def json_values(text: str) -> Iterator[object]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value

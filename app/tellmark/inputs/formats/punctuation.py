"""Curly quotes that have turned into letters, and so would hide the words between them.

An English text has too few other accents to show its encoding. So Tellmark may take it for another,
or a spreadsheet may have done so before it saved the file as xlsx.
"""

import re
from contextlib import suppress
from functools import cache
from itertools import product

from tellmark.inputs.formats.decoding import ENCODINGS

_MARKS = "“”‘’–—…\xa0"
_ASCII = bytes(range(128))
_SAVED_IN = ("mac-roman", "cp932", "gb18030")  # Korean Windows has the quotes of the last
_QUOTED = r"[ -~]{{1,300}}[!-~]"
_SIGN = "|".join(
    ("{“}" + _QUOTED + r"{”}(?!\w)", "{‘}" + _QUOTED + r"{’}(?!\w)", r"[a-z]{’}[st]\b")
)
"""A quotation or a contraction. No language spells a word as these come out."""


@cache
def _misreadings() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    """The sign of each, and what it makes of each mark."""
    ways = []
    for saved_in, read_as in product(_SAVED_IN, ENCODINGS):
        way = {}
        for mark in _MARKS:
            with suppress(UnicodeError):
                way[mark] = mark.encode(saved_in).decode(read_as)
        if not read_as.startswith("utf") and way.get("“", "“") != "“" and way not in ways:
            ways.append(way)
    return [(re.compile(_SIGN.format_map(way)), way) for way in ways]


def with_its_quotes(text: str) -> str:
    if text.isascii() or "’" in text or "“" in text:
        return text
    accents = set(text.encode(errors="ignore").translate(None, _ASCII).decode())
    for sign, way in _misreadings():
        if (way["”"][0] in accents or way["’"][0] in accents) and sign.search(text):
            for mark, misread in way.items():
                text = text.replace(misread, mark)
            break
    return text

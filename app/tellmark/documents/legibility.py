"""Tells words from what is left of a font that lost its letters. Imports no PDF engine."""

import re
import unicodedata
from itertools import groupby

from tellmark.text import squeeze

_SHORTEST_RUN = 3
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def as_read(text: str) -> str:
    """With single spaces, and without ligatures, which a converter may put into our line."""
    return squeeze(_LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def without_debris(text: str) -> str:
    """Drops runs such as "qrstu": PostScript numbers a remapped font's cells in their order."""
    solid = "".join(text.split())
    runs = groupby(enumerate(solid), lambda each: ord(each[1]) - each[0])
    kept = ("".join(char for _, char in run) for _, run in runs)
    return "".join(run for run in kept if len(run) < _SHORTEST_RUN)


def legible(text: str) -> bool:
    letters = sum(char.isalnum() for char in without_debris(text))
    controls = sum(char < " " for char in text)
    return letters > 0.6 * len(text.replace(" ", "")) and controls < 0.01 * len(text)

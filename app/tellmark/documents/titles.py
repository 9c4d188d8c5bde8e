"""Picks a manuscript's title from the start of its text."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from tellmark.documents.legibility import legible
from tellmark.text import squeeze

_LARGER = 1.12
_LONGEST = 300
_FEWEST_WORDS = 2
_NO_TITLE = re.compile(
    r"arxiv:|https?:|(for peer review|original (research|article)|research (article|paper)"
    r"|manuscript draft|[\d. ]*(abstract|introduction))\W*$",
    re.I,
)


def title_among(lines: Iterable[tuple[str, float]]) -> str:
    """Of texts and their sizes: the first in the largest size, if it stands out from the rest."""
    usable = [(squeeze(text), round(size, 1)) for text, size in lines]
    usable = [(text, size) for text, size in usable if text and not _NO_TITLE.match(text)]
    letters: Counter[float] = Counter()
    for text, size in usable:
        letters[size] += len(text)
    passages = [
        (" ".join(text for text, _ in same), size)
        for size, same in groupby(usable, lambda line: line[1])
    ]
    passages = [(text, size) for text, size in passages if len(text.split()) >= _FEWEST_WORDS]
    if not passages:
        return ""
    text, size = max(passages, key=lambda passage: passage[1])
    stands_out = size >= _LARGER * letters.most_common(1)[0][0]
    return text if stands_out and len(text) <= _LONGEST and legible(text) else ""

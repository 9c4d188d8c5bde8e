"""Which rows a table shows, and in what order. The work comes in slices, so nothing stalls."""

import heapq
import re
import struct
import unicodedata
from collections.abc import Callable, Generator

from tellmark.batches import in_batches

_SLICE = 1_000
_DIGITS = re.compile(r"[0-9]+")
_NUMBER = re.compile(r"(-?[0-9][0-9,]{0,18}(?:\.[0-9]+)?(?:e-?[0-9]+)?) ?%?")
_ACCENTS = re.compile("[\u0300-\u036f]")


def _folded(text: str) -> str:
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return text.casefold()


def sort_key(value: object) -> str:
    """Numbers by size, then texts with "P2" before "P10", then blanks.

    It is a string because the garbage collector never has to visit one.
    """
    text = "" if value is None else str(value)
    if number := _NUMBER.fullmatch(text):
        (bits,) = struct.unpack(">q", struct.pack(">d", float(number[1].replace(",", ""))))
        return f"0{bits + 2**63 if bits >= 0 else ~bits:020}"
    return "1" + _DIGITS.sub(lambda run: run[0].zfill(20), _folded(text[:200])) if text else "2"


def arrange(
    count: int,
    search: str,
    text_of: Callable[[int], str],
    searched: list[str],
    value_of: Callable[[int], object] | None,
    descending: bool,
) -> Generator[None, None, list[int]]:
    """The numbers of the rows that hold every word of `search`. It yields between slices.

    `searched` keeps the texts that have been folded so far, for the next letter that is typed.
    """
    words = _folded(search).split()
    keys = [""] * count
    runs: list[list[int]] = []
    for batch in in_batches(range(count), _SLICE):
        if runs:
            yield
        if words:
            searched += (_folded(text_of(at)) for at in range(len(searched), batch[-1] + 1))
        for word in words:
            batch = [at for at in batch if word in searched[at]]
        if value_of:
            for at in batch:
                keys[at] = sort_key(value_of(at))
        runs.append(sorted(batch, key=keys.__getitem__, reverse=descending))
    order: list[int] = []
    merged = heapq.merge(*runs, key=keys.__getitem__, reverse=descending and bool(value_of))
    for batch in in_batches(merged, 4 * _SLICE):
        if order:
            yield
        order += batch
    return order

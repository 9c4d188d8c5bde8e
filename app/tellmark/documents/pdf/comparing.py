"""Compares a rewritten copy with its manuscript, whatever was added, cut or moved."""

import time
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from tellmark.documents.carriers import CARRIERS
from tellmark.documents.legibility import legible, without_debris
from tellmark.documents.pdf.identifying import SAME_LAYOUT, Specimen
from tellmark.documents.pdf.page_fingerprint import phrases, whole_hash
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.model.marks import Placed

_SECONDS = 40
_CLEAR_CHANGE = 70  # grey levels; redrawing a font or converting a colour stays below it
_SLIGHT_CHANGE = 15
_NOISE_SHARE = 0.03
_FEWEST_PIXELS = 6
_FEWEST_LETTERS = 10
_BOX_SLACK = 4
_STAMP_MARGIN = 50


@dataclass(frozen=True)
class Comparison:
    """Pages count from 1."""

    pairs: dict[int, int]
    """The manuscript's page for each page of the file that has one."""
    changed: list[int]
    uncompared: list[int]
    """Scaled or turned, or left when time ran out."""
    added: list[int]
    cut: list[int]
    stamp: str
    """Words that every page has gained, such as a submission system's header."""


def compare(file: Specimen, reference: Specimen, placed: tuple[Placed, ...]) -> Comparison:
    deadline = time.monotonic() + _SECONDS
    pairs: dict[int, int] = {}
    changed, uncompared, added = [], [], []
    expected = 0
    for index in file.pages:
        if time.monotonic() > deadline:
            uncompared.append(index + 1)
        elif (other := _counterpart(file, index, reference, expected, placed)) is None:
            added.append(index + 1)
        else:
            pairs[index + 1] = expected = other + 1
    kept = set(pairs.values())
    cut = [] if uncompared else [index + 1 for index in reference.pages if index + 1 not in kept]
    stamp = _stamp([(file.words[own - 1], reference.words[its - 1]) for own, its in pairs.items()])
    for own, its in pairs.items():
        same = None
        if time.monotonic() < deadline:
            same = _same_page(file, own - 1, reference, its - 1, _on(placed, its - 1), stamp)
        if same is None:
            uncompared.append(own)
        elif not same:
            changed.append(own)
    return Comparison(pairs, changed, uncompared, added, cut, " ".join(stamp.elements()))


def _stamp(pages: list[tuple[list[str], list[str]]]) -> Counter[str]:
    gains = [Counter(filter(str.isalpha, now)) - Counter(before) for now, before in pages]
    common = reduce(and_, gains) if len(gains) > 1 else Counter()
    return common if legible(" ".join(common)) and max(map(len, common)) > 3 else Counter()


def _same_page(
    file: Specimen,
    index: int,
    reference: Specimen,
    other: int,
    bands: list[Placed],
    stamp: Counter[str],
) -> bool | None:
    words, earlier = list((Counter(file.words[index]) - stamp).elements()), reference.words[other]
    if _gained_text(words, earlier):
        return False
    now, before = file.snapshot(index), reference.snapshot(other)
    if not _same_size(now, before):
        return None
    if stamp:  # allowed where people see it, in the margins
        if not _clear_changes(now, before, bands):
            return False
        width, height = now.width, now.height
        edges = [
            (0, 0, width, _STAMP_MARGIN),
            (0, 0, _STAMP_MARGIN, height),
            (0, height - _STAMP_MARGIN, width, height),
            (width - _STAMP_MARGIN, 0, width, height),
        ]
        bands = [*bands, *(Placed("", other + 1, edge) for edge in edges)]
    return not _looks_changed(now, before, bands, words, earlier)


def _on(placed: tuple[Placed, ...], index: int) -> list[Placed]:
    """The bands of a page in which a rewrite may change the look. An inkless line has none."""
    return [spot for spot in placed if spot.page == index + 1 and CARRIERS[spot.carrier].in_margin]


def _same_size(now: Snapshot, before: Snapshot) -> bool:
    return abs(now.width - before.width) + abs(now.height - before.height) <= 2


def _counterpart(
    file: Specimen, index: int, reference: Specimen, expected: int, placed: tuple[Placed, ...]
) -> int | None:
    own, in_order = file.words[index], expected in reference.pages
    if own and in_order and own == reference.words[expected]:
        return expected
    if own and whole_hash(own) in reference.whole_pages:
        return reference.whole_pages[whole_hash(own)]
    its = phrases(own)
    if its and in_order and len(its & phrases(reference.words[expected])) >= 0.8 * len(its):
        return expected
    shared = Counter(reference.phrase_pages[p] for p in its if p in reference.phrase_pages)
    if its and shared.total() >= 0.5 * len(its):
        return shared.most_common(1)[0][0]
    if index >= len(file.layouts):
        return None
    closeness = reference.layouts @ file.layouts[index]
    if expected < len(closeness):
        if closeness[expected] >= max(SAME_LAYOUT, closeness.max() - 0.05):
            return expected
        # A nearly blank page has no layout to go by.
        now, before = file.snapshot(index), reference.snapshot(expected)
        if _same_size(now, before) and not _clear_changes(now, before, _on(placed, expected)):
            return expected
    return int(closeness.argmax()) if closeness.max() >= SAME_LAYOUT else None


def _letter_changes(now: list[str], before: list[str]) -> tuple[str, str]:
    """Letters gained and lost. Rewriting moves spaces and lines about, but not these."""
    one, other = Counter("".join(now)), Counter("".join(before))
    return "".join((one - other).elements()), "".join((other - one).elements())


def _gained_text(now: list[str], before: list[str]) -> bool:
    """A page whose fonts were garbled loses letters as well, and does not count."""
    gained, lost = _letter_changes(now, before)
    known = set(before)
    new_words = [w for w in now if len(without_debris(w)) > 2 and w.isalpha() and w not in known]
    return len(gained) >= _FEWEST_LETTERS and not lost and len(new_words) > 1


def _looks_changed(
    now: Snapshot, before: Snapshot, bands: list[Placed], words: list[str], earlier: list[str]
) -> bool:
    if _clear_changes(now, before, bands):
        return True
    # One word put in another's place is too fine for that, but changes the letters too.
    # Rewriting changes letters as well, though only ligatures, signs and other scripts.
    gained, lost = _letter_changes(words, earlier)
    if not (gained and lost and (gained + lost).isascii()):
        return False
    one, other = _bodies(now, before, bands)
    return bool(0 < np.count_nonzero((np.abs(one - other) > _CLEAR_CHANGE).any(axis=1)) < 30)


def _bodies(
    now: Snapshot, before: Snapshot, bands: list[Placed]
) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Both pages at one size, with the margin lines wiped."""
    rows, columns = np.minimum(now.grey.shape, before.grey.shape)
    one, other = (page.grey[:rows, :columns].astype(np.int16) for page in (now, before))
    for band in bands:
        left, top, right, bottom = (
            max(0, int((edge + side * _BOX_SLACK) * now.scale))
            for edge, side in zip(band.box, (-1, -1, 1, 1), strict=True)
        )
        one[top:bottom, left:right] = other[top:bottom, left:right]
    return one, other


def _clear_changes(now: Snapshot, before: Snapshot, bands: list[Placed]) -> bool:
    """Whether either page has ink where the other has none nearby."""
    one, other = _bodies(now, before, bands)
    new = (_darkest_nearby(other) - one > _CLEAR_CHANGE) | (
        _darkest_nearby(one) - other > _CLEAR_CHANGE
    )
    # Fonts that were redrawn shift many pixels a little, and a few of them a lot.
    noise = _NOISE_SHARE * np.count_nonzero(np.abs(one - other) > _SLIGHT_CHANGE)
    return bool(np.count_nonzero(new) >= _FEWEST_PIXELS + noise)


def _darkest_nearby(grey: NDArray[np.int16]) -> NDArray[np.int16]:
    padded = np.pad(grey, 1, mode="edge")
    rows = np.minimum(np.minimum(padded[:-2], padded[1:-1]), padded[2:])
    return np.minimum(np.minimum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])

"""Compares a rewritten copy with its manuscript, whatever was added, cut or moved."""

import time
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from operator import and_
from statistics import median

import pymupdf

from tellmark.documents.carriers import CARRIERS
from tellmark.documents.legibility import legible, without_debris
from tellmark.documents.pdf.dashes import with_dashes_joined
from tellmark.documents.pdf.identifying import SAME_LAYOUT, Specimen
from tellmark.documents.pdf.page_fingerprint import phrases, whole_hash
from tellmark.documents.pdf.print_changes import Prints
from tellmark.documents.pdf.snapshot import Snapshot, changed_pixels
from tellmark.model.findings import Box
from tellmark.model.marks import Placed

COMPARING_SECONDS = 40
_NAME_KEPT = 24  # characters of a font's name that MuPDF gives with the text
_FEWEST_LETTERS = 10
_LIGATURE = 2  # letters
_LEAST_SCALING = 0.01
_BOX_SLACK = 4
_STAMP_MARGIN = 50


@dataclass(frozen=True)
class Comparison:
    """Pages count from 1."""

    pairs: dict[int, int]
    """The manuscript's page for each page of the file that has one."""
    changed: list[int]
    uncompared: list[int]
    """Scaled, turned or set in other type, or left when time ran out."""
    added: list[int]
    cut: list[int]
    stamp: str
    """Words that every page has gained, such as a submission system's header."""


def compare(
    file: Specimen, reference: Specimen, placed: tuple[Placed, ...], deadline: float | None = None
) -> Comparison:
    deadline = deadline or time.monotonic() + COMPARING_SECONDS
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
    for own in _lookalikes(file, reference, pairs):
        added.append(own)
        del pairs[own]
    kept = set(pairs.values())
    cut = [] if uncompared else [index + 1 for index in reference.pages if index + 1 not in kept]
    stamp: Counter[str] = Counter()
    if all(_growth(file, own - 1, reference, its - 1) > 0 for own, its in pairs.items()):
        stamp = _stamp([(file.words[a - 1], reference.words[b - 1]) for a, b in pairs.items()])
    for own, its in pairs.items():
        same = None
        if time.monotonic() < deadline:
            same = _same_page(file, own - 1, reference, its - 1, _on(placed, its - 1), stamp)
        if same is None:
            uncompared.append(own)
        elif not same:
            changed.append(own)
    return Comparison(pairs, changed, uncompared, added, cut, " ".join(stamp.elements()))


def _lookalikes(file: Specimen, reference: Specimen, pairs: dict[int, int]) -> list[int]:
    """Pages that only resemble one which the file also has: a cover sheet repeats the abstract."""
    claims = Counter(pairs.values())
    unlike = {
        own: len(phrases(file.words[own - 1]) ^ phrases(reference.words[its - 1]))
        for own, its in pairs.items()
        if claims[its] > 1
    }
    least = {pairs[own]: unlike[own] for own in sorted(unlike, key=lambda own: -unlike[own])}
    return [
        own for own in unlike if unlike[own] > least[pairs[own]] and not file.is_marked(own - 1)
    ]


def _growth(file: Specimen, index: int, reference: Specimen, other: int) -> int:
    """In characters. A redrawn font can give the same ones other meanings, but makes no more."""
    now, before = file.own_text[index], reference.own_text[other]
    return len(now.replace(" ", "")) - len(before.replace(" ", ""))


def _spelt_out(now: pymupdf.Page, before: pymupdf.Page) -> int:
    """As many letters as the vanished signs may stand for: old fonts give "ff" as an arrow."""
    gone = Counter(before.get_text()) - Counter(now.get_text())
    return _LIGATURE * sum(not (char.isalnum() or char in " \n") for char in gone.elements())


def _stamp(pages: list[tuple[list[str], list[str]]]) -> Counter[str]:
    gains = [Counter(filter(str.isalpha, now)) - Counter(before) for now, before in pages]
    common = reduce(and_, gains) if len(gains) > 1 else Counter()
    return common if legible(" ".join(common)) and max(map(len, common)) > 3 else Counter()


def _same_page(
    file: Specimen,
    index: int,
    reference: Specimen,
    other: int,
    bands: list[Box],
    stamp: Counter[str],
) -> bool | None:
    words, earlier = list((Counter(file.words[index]) - stamp).elements()), reference.words[other]
    now, before = file.document[index], reference.document[other]
    surplus = _growth(file, index, reference, other) - _FEWEST_LETTERS
    if surplus >= 0 and _gained_text(words, earlier) and surplus >= _spelt_out(now, before):
        return False
    if not _same_size(now, before):
        return None
    if stamp:  # allowed where people see it, in the margins
        if not Prints(now, before, bands).differ():
            return False
        width, height = now.rect.width, now.rect.height
        bands = [
            *bands,
            (0, 0, width, _STAMP_MARGIN),
            (0, 0, _STAMP_MARGIN, height),
            (0, height - _STAMP_MARGIN, width, height),
            (width - _STAMP_MARGIN, 0, width, height),
        ]
    if _drawn_alike(file.snapshot(index), reference.snapshot(other), bands):
        return True
    prints = Prints(now, before, bands)
    if not (prints.differ() and Prints(now, before, bands, with_dashes_joined).differ()):
        return True
    if _scaled(now, before) and not _letter_changes(file.words[index], earlier)[1]:
        return None
    supplied = _missing_fonts(before) - _missing_fonts(now)
    if not supplied or prints.differ(_print_in(before, supplied)):
        return False
    # The system put in a font of its own choice, so only the text can tell one word from another.
    if "".join(file.words[index]) == "".join(earlier) or (
        stamp and Counter(words) == Counter(earlier)
    ):
        return True
    gained, lost = _letter_changes(words, earlier)
    return False if gained and lost and (gained + lost).isascii() else None


def _missing_fonts(page: pymupdf.Page) -> set[str]:
    return {
        name.rpartition("+")[2][:_NAME_KEPT]
        for _, file, kind, name, *_ in page.get_fonts()
        if file == "n/a" and kind != "Type3"
    }


def _print_in(page: pymupdf.Page, fonts: set[str]) -> list[pymupdf.Rect]:
    return [
        pymupdf.Rect(span["bbox"]) * page.rotation_matrix
        for block in page.get_text("dict", flags=0)["blocks"]
        for line in block["lines"]
        for span in line["spans"]
        if span["font"][:_NAME_KEPT] in fonts
    ]


def _on(placed: tuple[Placed, ...], index: int) -> list[Box]:
    """The bands of a page in which a rewrite may change the look. An inkless line has none."""
    boxes = (s.box for s in placed if s.page == index + 1 and CARRIERS[s.carrier].in_margin)
    return [
        (left - _BOX_SLACK, top - _BOX_SLACK, right + _BOX_SLACK, bottom + _BOX_SLACK)
        for left, top, right, bottom in boxes
    ]


def _same_size(now: pymupdf.Page, before: pymupdf.Page) -> bool:
    one, other = now.rect, before.rect
    return bool(abs(one.width - other.width) + abs(one.height - other.height) <= 2)


def _scaled(now: pymupdf.Page, before: pymupdf.Page) -> bool:
    """On the same paper, as when a system shrinks the print to make room for line numbers."""
    one, other = ({w[4]: w[2] - w[0] for w in page.get_text("words")} for page in (now, before))
    ratios = [one[word] / width for word, width in other.items() if word in one and width > 0]
    return bool(ratios) and abs(median(ratios) - 1) > _LEAST_SCALING


def _drawn_alike(now: Snapshot, before: Snapshot, bands: list[Box]) -> bool:
    """A quick look, which settles every page that was only copied into another file."""
    if now.grey.shape != before.grey.shape:
        return False
    unlike = changed_pixels(now.grey, before.grey)
    for band in bands:
        left, top, right, bottom = (max(0, int(edge * now.scale)) for edge in band)
        unlike[top:bottom, left:right] = False
    return not unlike.any()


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
        now, before = file.document[index], reference.document[expected]
        if _same_size(now, before) and not Prints(now, before, _on(placed, expected)).differ():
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

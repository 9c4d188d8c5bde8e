"""Decides for each glyph whether a person sees it. Only doubtful glyphs are rendered."""

from collections.abc import Callable

import numpy as np

from tellmark.documents.pdf.screening.glyphs import Array, Glyphs
from tellmark.documents.pdf.screening.overprint import overprinted
from tellmark.documents.pdf.screening.pixels import Canvas, difference
from tellmark.documents.pdf.screening.recording import MAX_PAINTS, Paint
from tellmark.model.findings import KINDS, Box

SEEN = -1
KIND_NAMES = list(KINDS)
KIND = {name: number for number, name in enumerate(KIND_NAMES)}

SMALLEST_LEGIBLE = 2.6  # points
FAINTEST_LEGIBLE = 32  # grey levels between a glyph and its background
_HEADLINE, _FAINTEST_HEADLINE = 24, 9  # a journal's pale watermark is seen because it is large
_FAINTEST_WHITE = 48  # white on the cream paper of a scan
_MAX_PAIRS = 5_000_000


def hidden_kinds(
    glyphs: Glyphs, paints: list[Paint], page: Box, canvas: Callable[[], Canvas]
) -> Array:
    """For each glyph, SEEN or the number of the kind of hiding."""
    runs = glyphs.runs
    painted = glyphs.each([run.colour is not None for run in runs])
    inkless = ~painted & ~glyphs.each([run.clips for run in runs])
    kinds = _first_that_holds(
        {
            "off-page": ~_within(glyphs.centre, np.array(page)),
            "invisible": inkless,
            "clipped": ~_within(glyphs.centre, glyphs.each([run.state.clip for run in runs])),
            "tiny": (np.minimum(glyphs.width, glyphs.height) < SMALLEST_LEGIBLE) | _piled(glyphs),
        },
        SEEN,
    )
    colour = glyphs.each([run.colour or (1, 1, 1) for run in runs]) * 255
    alpha = glyphs.each([run.alpha for run in runs])
    shaped = glyphs.each([run.state.shaped_clip for run in runs])
    blended = glyphs.each([run.state.blended for run in runs])
    plain = glyphs.each([run.filled for run in runs]) & ~shaped & ~blended
    on_white = alpha * difference(colour, np.array(255))
    on_paint, on_pale, under_paint, under_fill = _overlaps(glyphs, paints)
    doubtful = ~plain | on_paint | under_paint | (on_white < np.where(on_pale, 140, 70))
    doubtful = _with_twins(glyphs, doubtful & glyphs.inked) & glyphs.inked & (kinds == SEEN)
    if doubtful.any():
        contrast, background = canvas().contrast(np.flatnonzero(doubtful))
        special = [glyphs.height > _HEADLINE, difference(colour, np.array(255)) < 10]
        faintest = np.select(special, [_FAINTEST_HEADLINE, _FAINTEST_WHITE], FAINTEST_LEGIBLE)
        # Thin strokes never reach their full colour, so part of a legible one is enough.
        stated = alpha * difference(colour, background)
        faint = (contrast < faintest) & ((stated < faintest + 2) | (contrast < 0.4 * stated))
        unseen = _most_of_word(glyphs, doubtful & faint) & doubtful
        # Pale text may show where it crosses a picture; its line is hidden all the same.
        pale = glyphs.inked & (kinds == SEEN) & (on_white < FAINTEST_LEGIBLE)
        piece = np.cumsum(glyphs.starts_line | (np.diff(glyphs.run, prepend=0) != 0))
        share = (np.bincount(piece, unseen) / np.maximum(np.bincount(piece, glyphs.inked), 1))[
            piece
        ]
        unseen |= pale & (share > 0.4)
        unseen &= (glyphs.height <= _HEADLINE) | (share > 0.8)  # a watermark passes behind figures
        why = {
            "invisible": ~painted,
            "transparent": alpha < 0.5,
            "covered": under_fill,
            "colour": difference(colour, background) < 2.5 * FAINTEST_LEGIBLE,
            "clipped": shaped,
        }
        otherwise = np.where(blended, KIND["transparent"], KIND["covered"])
        kinds[unseen] = _first_that_holds(why, otherwise)[unseen]
    kinds[overprinted(glyphs, painted & (kinds == SEEN), on_white)] = KIND["covered"]
    # A merged cell is drawn once for each row that it spans, with all but that row clipped.
    if (clipped := kinds == KIND["clipped"]).any():
        kinds[clipped & _with_twins(glyphs, kinds == SEEN)] = SEEN
    return np.where(~painted & ~glyphs.inked & (kinds == SEEN), KIND["invisible"], kinds)


def _first_that_holds(tests: dict[str, Array], otherwise: Array | int) -> Array:
    return np.select(list(tests.values()), [KIND[name] for name in tests], otherwise)


def _within(points: Array, boxes: Array) -> Array:
    x, y = points[..., 0], points[..., 1]
    inside: Array = (
        (x >= boxes[..., 0]) & (y >= boxes[..., 1]) & (x <= boxes[..., 2]) & (y <= boxes[..., 3])
    )
    return inside


def _piled(glyphs: Glyphs) -> Array:
    """Lines whose letters are spaced so tightly that they lie on one another."""
    total = np.bincount(glyphs.line)
    piled: Array = ((np.bincount(glyphs.line, glyphs.piled) > 0.7 * total) & (total > 7))[
        glyphs.line
    ]
    return piled


def _overlaps(glyphs: Glyphs, paints: list[Paint]) -> Array:
    """Which glyphs lie on a picture or a strong colour; on a pale one; under any; under a fill."""
    found = np.zeros((4, glyphs.count), bool)
    blocks = np.flatnonzero(glyphs.solid)  # a block character covers as well as a rectangle
    if len(paints) >= MAX_PAINTS or (len(paints) + len(blocks)) * glyphs.count > _MAX_PAIRS:
        found[0] = True
        return found
    if paints:
        boxes, pale, stroked = (np.array(column) for column in zip(*paints, strict=True))
        glyph, paint = _within(glyphs.centre[:, None], boxes).nonzero()
        later = paint >= glyphs.each([run.paints_before for run in glyphs.runs])[glyph]
        cases = ~later & ~pale[paint], ~later & pale[paint], later, later & ~stroked[paint]
        for row, case in zip(found, cases, strict=True):
            row[glyph[case]] = True
    if len(blocks):
        centre, reach = glyphs.centre[blocks], glyphs.reach[blocks]
        inside = _within(glyphs.centre[:, None], np.hstack([centre - reach, centre + reach]))
        found[2] |= inside.any(axis=1) & ~glyphs.solid
    return found


def _with_twins(glyphs: Glyphs, chosen: Array) -> Array:
    """Adds the same letters drawn in the same place, such as the fill inside an outline."""
    if not chosen.any():
        return chosen
    place = np.round(np.clip(glyphs.origin, -1e5, 1e5)) @ (1, 2**18) + glyphs.char * 2.0**36
    return np.isin(place, place[chosen])


def _most_of_word(glyphs: Glyphs, chosen: Array) -> Array:
    """Judges whole words, since a thin stroke can slip between the sampled pixels.

    Chinese has no spaces, so a long stretch counts by itself.
    """
    share = np.bincount(glyphs.word, chosen) / np.maximum(np.bincount(glyphs.word, glyphs.inked), 1)
    stretch = np.convolve(chosen, np.ones(5))[2:-2] >= 3
    judged: Array = (share > 0.5)[glyphs.word] | (chosen & stretch)
    return judged

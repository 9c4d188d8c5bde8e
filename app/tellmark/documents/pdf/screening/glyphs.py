"""A page's glyphs as arrays, in drawing order, and the lines and words that they form."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellmark.documents.pdf.screening.recording import ITEM, Recording, TextRun
from tellmark.documents.pdf.screening.shapes import Shapes
from tellmark.model.findings import Box

Array = NDArray[Any]
_IS_SPACE = np.isin(np.arange(0x3002), [9, 10, 13, 32, 0xA0, 0x3000, *range(0x2000, 0x200C)])
MAX_CROSSINGS = 3000
"""The most lines worth comparing with one another."""
_NOTHING, _UNKNOWN = 0x200B, 0xFFFD


class Glyphs:
    """Every attribute has one row a glyph. Places are in points on the page as displayed."""

    def __init__(self, recording: Recording, shapes: Shapes) -> None:
        runs = recording.runs
        items = np.frombuffer(b"".join(run.items for run in runs), ITEM)
        self.runs: list[TextRun] = runs
        self._lengths = np.array([len(run.items) for run in runs]) // ITEM.itemsize
        self.run = self.each(np.arange(len(runs)))
        self.count = len(items)
        self.gid, self.code = items["gid"], items["code"]
        char = items["char"]
        unreadable = (char > 0x10FFFF) | ((char >= 0xD800) & (char < 0xE000))
        self.char = np.where(char < 0, _NOTHING, np.where(unreadable, _UNKNOWN, char))
        self.font = self.each([run.font for run in runs])
        bitmap_fonts = {key for key, font in recording.fonts.items() if font.m_internal.t3procs}
        self.type3 = self.each([run.font in bitmap_fonts for run in runs])
        # TeX's bitmap fonts call the letter "a" /a97, which MuPDF takes for a dingbat's name.
        misnamed = (
            self.type3 & (char >= 0x2190) & (char < 0x27C0) & (self.code > 32) & (self.code < 127)
        )
        self.char[misnamed] = self.code[misnamed]
        self.space = _IS_SPACE.take(self.char, mode="clip")
        shapes.use(recording.fonts)
        matrices = np.nan_to_num([run.page_matrix + run.glyph_matrix for run in runs])
        to_page = matrices[:, :6].reshape(-1, 3, 2)
        axes = matrices[:, 6:].reshape(-1, 2, 2) @ to_page[:, :2]
        ink = self._look_up(shapes, mirrored=self.each(np.linalg.det(axes) > 0))
        self._place(items, ink, self.each(to_page), axes)
        self._find_lines()

    def each(self, by_run: Any) -> Array:
        """One value a run, spread to one a glyph."""
        return np.asarray(by_run).repeat(self._lengths, axis=0)

    def _look_up(self, shapes: Shapes, mirrored: Array) -> Array:
        fonts, font_number = np.unique([run.font for run in self.runs], return_inverse=True)
        key = (self.each(font_number) << 42) | ((self.gid.astype(np.int64) + 1) << 21) | self.char
        _, first, inverse = np.unique(key, return_index=True, return_inverse=True)
        columns = (column[first].tolist() for column in (self.font, self.gid, self.char, mirrored))
        facts = shapes.facts(list(zip(*columns, strict=True)))
        self.solid, self.letter, self.belies, self.poses = (facts[:, 4:] > 0).T.take(
            inverse, axis=1
        )
        self.inked = (facts[:, 3] > facts[:, 1])[inverse]
        # A font may draw its letters far from the size that it states, as Type 3 fonts do.
        unit = np.ones(len(fonts))
        heights, owner = facts[:, 3] - facts[:, 1], self.font[first]
        for number, font in enumerate(fonts):
            own = np.sort(heights[(owner == font) & (heights > 0)])
            if len(own) and not 0.3 < (tall := own[len(own) * 3 // 4]) < 1.5:
                unit[number] = tall / 0.7 if tall > 1 or len(own) > 5 else 1
        self._unit = unit[font_number]
        ink: Array = facts[:, :4].take(inverse, axis=0)
        return ink

    def _place(self, items: Array, ink: Array, to_page: Array, axes: Array) -> None:
        self.origin = (
            items["x"][:, None] * to_page[:, 0] + items["y"][:, None] * to_page[:, 1]
        ) + to_page[:, 2]
        em_right, em_up = self.each(axes[:, 0]), self.each(axes[:, 1])
        ink = np.where(self.inked[:, None], ink, (0, 0, 0.4, 0.6))
        middle, half = (ink[:, :2] + ink[:, 2:]) / 2, (ink[:, 2:] - ink[:, :2]) / 2
        self.centre = self.origin + middle[:, :1] * em_right + middle[:, 1:] * em_up
        self.reach = half[:, :1] * np.abs(em_right) + half[:, 1:] * np.abs(em_up)
        """Half the width and height of the ink."""
        wide = np.hypot(*axes[:, 0].T)
        tall = np.abs(np.linalg.det(axes)) / np.maximum(wide, 1e-12)
        self.width, self.height = self.each(wide * self._unit), self.each(tall * self._unit)
        """The size that the font appears to have, along the line and across it."""
        vertical = self.each([bool(run.vertical) for run in self.runs])[:, None]
        forward = np.where(vertical, -em_up, em_right)
        length = np.hypot(*forward.T)
        self.direction = forward / np.maximum(length, 1e-12)[:, None]
        advance, unit = np.abs(items["advance"]), self.each(self._unit)
        # Ghostscript states the widths of its Type 3 fonts in ems, whatever the font's unit.
        self.advance = np.where(unit > 20 * advance, unit, 1) * advance * length * (self.gid >= 0)

    def _find_lines(self) -> None:
        # The later letters of a ligature sit at its origin: measure from the glyph that is drawn.
        drawn = np.maximum.accumulate(np.where(self.gid >= 0, np.arange(self.count), 0))
        before = np.r_[0, drawn[:-1]]
        step, direction = self.origin - self.origin[before], self.direction[before]
        along = (step * direction).sum(axis=1)
        across = np.abs(step[:, 0] * direction[:, 1] - step[:, 1] * direction[:, 0])
        gap = along - self.advance[before]
        width = np.maximum(self.width[before], 0.002)  # below this, rounding looks like gaps
        height = np.maximum(self.height[before], 0.002)
        follows = self.gid < 0
        self.starts_line = ~follows & (
            (across > 0.6 * height) | (gap > 2.5 * width) | (along < -2 * width)
        )
        self.starts_line[0] = True
        self.line = np.cumsum(self.starts_line) - 1
        self.after_gap = self.starts_line | (~follows & (gap > 0.14 * width))
        self.piled = ~self.starts_line & (np.abs(along) < 0.25 * self.advance[before]) & ~follows
        self.word = np.cumsum(self.after_gap | self.space)

    def text(self, which: Array, chars: Array | None = None) -> str:
        """The glyphs with these indices as an extractor reads them, with a row for each line."""
        codes = (self.char if chars is None else chars)[which]
        breaks = np.zeros(len(which), np.int32)
        breaks[1:] = np.where(np.diff(self.line[which]), 10, 32 * (np.diff(self.word[which]) != 0))
        both = np.stack([breaks, np.where(self.space[which], 0, codes)], axis=1).ravel()
        return both[both > 0].astype("<u4").tobytes().decode("utf-32-le")

    def box(self, which: Array) -> Box:
        left, top = (self.centre[which] - self.reach[which]).min(axis=0).tolist()
        right, bottom = (self.centre[which] + self.reach[which]).max(axis=0).tolist()
        return left, top, right, bottom

    def lines(self, which: Array) -> list[Array]:
        """These indices, split by line."""
        return split_where(which, np.diff(self.line[which]) != 0)

    def crossings(self, lines: list[Array], share: float) -> Array:
        """Which lines or words lie across which, counting this share of each glyph's width and height."""
        which, starts = np.concatenate(lines), np.cumsum([0, *map(len, lines[:-1])])
        low = np.minimum.reduceat(self.centre[which] - share * self.reach[which], starts)
        high = np.maximum.reduceat(self.centre[which] + share * self.reach[which], starts)
        return np.asarray(((low[:, None] < high) & (high[:, None] > low)).all(axis=2))


def split_where(which: Array, between: Array) -> list[Array]:
    return np.split(which, np.flatnonzero(between) + 1) if len(which) else []

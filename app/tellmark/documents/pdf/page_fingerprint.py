"""A short record of a page, by which it is known again after a system has rewritten the file.

Words survive scaling and stamping; the layout survives fonts that lose their letters. Neither
can be turned back into the page.
"""

import base64
import heapq
import re
import unicodedata
import zlib
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tellmark.documents.pdf.snapshot import Snapshot

_PHRASE_WORDS = 5
_SAMPLED_PHRASES = 16
_ROWS, _COLUMNS = 28, 25
_CELLS = _ROWS * (_COLUMNS - 1)
_MARGIN = 0.13  # of the height, left out at both ends because the copy's line is there
_STEP = 2.0  # grey levels between neighbouring cells that count as an edge
_FEWEST_EDGES = 40

Layout = NDArray[np.float32]


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text))


def whole_hash(page_words: list[str]) -> int:
    return zlib.crc32(" ".join(page_words).encode())


def phrases(page_words: list[str]) -> set[int]:
    encoded = list(map(str.encode, page_words))
    runs = zip(*(encoded[start:] for start in range(_PHRASE_WORDS)), strict=False)
    return set(map(zlib.crc32, map(b" ".join, runs)))


def _edges(page: Snapshot) -> NDArray[np.bool_]:
    """Where the page gets lighter from one cell to the next, and then where it gets darker."""
    margin = int(len(page.grey) * _MARGIN)
    body = page.grey[margin : len(page.grey) - margin]
    if body.shape[0] < _ROWS or body.shape[1] < _COLUMNS:
        return np.zeros(2 * _CELLS, bool)
    rows = np.linspace(0, body.shape[0], _ROWS + 1).astype(int)
    columns = np.linspace(0, body.shape[1], _COLUMNS + 1).astype(int)
    strips = [body[top:bottom].sum(axis=0, dtype=np.uint32) for top, bottom in pairwise(rows)]
    cells = np.add.reduceat(strips, columns[:-1], axis=1) / np.outer(
        np.diff(rows), np.diff(columns)
    )
    steps = np.diff(cells, axis=1).ravel()
    return np.concatenate([steps > _STEP, steps < -_STEP])


def _as_layout(edges: NDArray[np.bool_]) -> Layout:
    signs = edges[:_CELLS].astype(np.float32) - edges[_CELLS:]
    count = np.count_nonzero(signs)
    return signs * np.float32(count**-0.5 if count >= _FEWEST_EDGES else 0)


def layout(page: Snapshot) -> Layout:
    """The product of two is near 1 for the same page. A nearly blank page gives all zeros."""
    return _as_layout(_edges(page))


def fingerprint_of(page: Snapshot) -> str:
    """What a campaign keeps of an unmarked page."""
    page_words = words(page.text())
    hashes = [whole_hash(page_words), *heapq.nsmallest(_SAMPLED_PHRASES, phrases(page_words))]
    packed = np.packbits(_edges(page)).tobytes() + np.array(hashes, "<u4").tobytes()
    return base64.b64encode(packed).decode()


@dataclass(frozen=True)
class PageFingerprint:
    layout: Layout
    whole: int
    phrases: frozenset[int]

    @classmethod
    def parse(cls, stored: str) -> Self:
        packed, split = base64.b64decode(stored), 2 * _CELLS // 8
        edges = np.unpackbits(np.frombuffer(packed[:split], np.uint8)).astype(bool)
        whole, *sample = np.frombuffer(packed[split:], "<u4").tolist()
        return cls(_as_layout(edges), whole, frozenset(sample))

    @property
    def sparse(self) -> bool:
        """Failing to find such a page proves nothing: a rewrite may garble its few words."""
        return not self.layout.any()

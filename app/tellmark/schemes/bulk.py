"""Many texts, folded and searched as one. The long calls let another thread run meanwhile."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from numpy.typing import NDArray

from tellmark.schemes.folding import fold, words

_BORDER = 0xFF  # UTF-8 never has this byte
_BETWEEN = b" %c " % _BORDER
_LONGEST_COMMON_RUN = 6


class Bulk:
    """Each text is given as UTF-8, and known by its position."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self._texts = texts
        self._whole = _BETWEEN.join([b"", *texts, b""])

    def __len__(self) -> int:
        return len(self._texts)

    def text(self, position: int) -> str:
        return self._texts[position].decode()

    def folded(self, position: int) -> bytes:
        """What `fold` makes of it."""
        borders = self._folded_borders
        return self._folded[borders[position] + 2 : borders[position + 1] - 1]

    def spelling(self, patterns: BytesAhoCorasick) -> list[int]:
        """The texts that have one of the patterns as they stand."""
        return _holders(patterns, self._whole)

    def holding(self, patterns: BytesAhoCorasick) -> list[int]:
        """The texts that have one of them once folded."""
        return _holders(patterns, self._folded)

    def word_matches(
        self, patterns: BytesAhoCorasick, *, overlapping: bool
    ) -> dict[int, list[tuple[int, int, int]]]:
        """By text: each pattern that its `words` have, with where it starts and ends in the bulk."""
        plain = words(self._folded)
        matches = patterns.find_matches_as_indexes(plain, overlapping=overlapping)
        found: dict[int, list[tuple[int, int, int]]] = {}
        for position, match in zip(_positions(plain, matches), matches, strict=True):
            found.setdefault(position, []).append(match)
        return found

    @cached_property
    def _folded(self) -> bytes:
        whole = self._whole
        is_ascii = np.frombuffer(whole, np.uint8) < 0x80
        edges = (np.flatnonzero(is_ascii[1:] != is_ascii[:-1]) + 1).tolist()
        runs = [whole[start:end] for start, end in pairwise([0, *edges, len(whole)])]
        runs[1::2] = [
            _fold_common(run) if len(run) <= _LONGEST_COMMON_RUN else _fold_run(run)
            for run in runs[1::2]
        ]
        return b"".join(runs).lower()

    @cached_property
    def _folded_borders(self) -> list[int]:
        borders: list[int] = _borders(self._folded).tolist()
        return borders


def _fold_run(run: bytes) -> bytes:
    return run if run[0] == _BORDER else fold(run.decode())


_fold_common = lru_cache(4096)(_fold_run)


def _borders(whole: bytes) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(whole, np.uint8) == _BORDER)


def _positions(whole: bytes, matches: list[tuple[int, int, int]]) -> list[int]:
    ends = [end for _, _, end in matches]
    positions: list[int] = (np.searchsorted(_borders(whole), ends) - 1).tolist()
    return positions


def _holders(patterns: BytesAhoCorasick, whole: bytes) -> list[int]:
    return list(dict.fromkeys(_positions(whole, patterns.find_matches_as_indexes(whole))))

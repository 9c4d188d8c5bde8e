"""Compares sentences' initials with a key, allowing for skipped letters and extra sentences."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Letters = NDArray[np.uint8]

# The chances in a writer's walk. Any values give a valid bound; these fit a careless follower.
_FROM_THE_TOP = 0.6
_JOIN, _LEAVE = 0.04, 0.04
_SKIP = 0.1
_EXTRA = (0.88, 0.09, 0.03)  # that none, one or two sentences are passed over
_COPY = 0.7
_PAD = len(_EXTRA)


def likelihood_ratios(initials: list[bytes], keys: Letters, alphabet: int) -> Floats:
    """How much likelier each key is if it was read off its review's initials than if drawn at random.

    The walk below makes one letter a step and its chances add up to at most 1 over all keys.
    So the ratio's mean over random keys is at most 1, and 1/ratio is a p-value.
    All reviews lie end to end in one array, each followed by `_PAD` places that lead nowhere.
    """
    counts = np.array([len(letters) for letters in initials])
    widths = counts + _PAD
    starts = np.cumsum(widths) - widths
    text = np.frombuffer(b"".join(letters + bytes(_PAD) for letters in initials), dtype=np.uint8)
    real = text != 0
    leaving = np.where(real, _LEAVE, 1.0)
    staying = 1 - leaving
    joining = real * np.repeat(_JOIN / np.maximum(counts, 1), widths)
    passing = np.array(_EXTRA) * (1 - _SKIP)
    following = np.zeros(len(text))  # the weight of being about to write this sentence
    following[starts] = _FROM_THE_TOP
    adrift = np.full(len(initials), 1 - _FROM_THE_TOP)
    for letters in keys.T:
        left = np.add.reduceat(following * leaving, starts)
        following *= staying
        following += np.repeat(adrift, widths) * joining
        adrift = adrift * (1 - _JOIN) + left
        written = np.convolve(following, passing)[: len(text) - 1]
        matches = (text == np.repeat(letters, widths))[:-1]
        written *= matches * (_COPY * alphabet) + (1 - _COPY)
        following *= _SKIP
        following[1:] += written
    ratios: Floats = adrift + np.add.reduceat(following, starts)
    return ratios


def _edit_distances(first: Letters, second: Letters) -> NDArray[np.int16]:
    """Row n: between the first n letters of each pair. A pair is a column of both arguments."""
    length, pairs = first.shape
    ramp = np.arange(length + 1, dtype=np.int16)[:, None]
    row = np.repeat(ramp, pairs, axis=1)
    diagonal = row.copy()
    for done, letters in enumerate(first, 1):
        row[1:] = np.minimum(row[1:] + 1, row[:-1] + (second != letters))
        row[0] = done
        row = np.minimum.accumulate(row - ramp) + ramp
        diagonal[done] = row[done]
    return diagonal


@cache
def _chance_distances(length: int, alphabet: int) -> tuple[Floats, Floats]:
    first, second = np.random.default_rng(0).integers(alphabet, size=(2, length, 1_000), dtype="u1")
    distances = _edit_distances(first, second)
    return distances.mean(axis=1), distances.std(axis=1)


def distance_scores(initials: list[bytes], keys: Letters, alphabet: int) -> Floats:
    """Liu et al.'s score: by how many deviations the edit distance is below that of random letters."""
    length = keys.shape[1]
    padded = b"".join(letters[:length].ljust(length) for letters in initials)
    text = np.frombuffer(padded, dtype=np.uint8).reshape(-1, length)
    counts = np.clip([len(letters) for letters in initials], 1, length)
    distances = _edit_distances(text.T.copy(), keys.T.copy())[counts, np.arange(len(counts))]
    mean, deviation = _chance_distances(length, alphabet)
    scores: Floats = (mean[counts] - distances) / deviation[counts]
    return scores


def align(initials: str, key: str) -> list[tuple[int | None, str]]:
    """For display: each sentence's number beside its letter of the key, which repeats.

    A skipped letter has None for a sentence, and an extra sentence has "" for a letter.
    """
    letters = key * (len(initials) // len(key) + 2)
    best = [[-2 * column for column in range(len(letters) + 1)]]
    for initial in initials:
        above = best[-1]
        row = [above[0] - 2]
        for column, letter in enumerate(letters):
            paired = above[column] + (4 if letter == initial else -1)
            row.append(max(paired, above[column + 1] - 2, row[-1] - 2))
        best.append(row)
    sentence, column = len(initials), best[-1].index(max(best[-1]))
    pairs: list[tuple[int | None, str]] = []
    while sentence or column:
        if sentence and best[sentence][column] == best[sentence - 1][column] - 2:
            sentence -= 1
            pairs.append((sentence, ""))
        elif column and best[sentence][column] == best[sentence][column - 1] - 2:
            column -= 1
            pairs.append((None, letters[column]))
        else:
            sentence, column = sentence - 1, column - 1
            pairs.append((sentence, letters[column]))
    return pairs[::-1]

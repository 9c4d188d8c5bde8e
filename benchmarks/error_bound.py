"""The exact and the simulated chance that `recycle` flags any human, on the public reviews.

python benchmarks/error_bound.py DATA

It uses the term scheme at alpha 0.05, where the pool is small enough for errors to be counted.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from corpus import compliant, human_texts, paper_pools
from tellmark.detection.consulting import NO_MARK, consult
from tellmark.detection.matrix import Budget, Limits, Matrix, entries_allowed, ints
from tellmark.detection.recycle import recycle
from tellmark.schemes.term import Term

ALPHA, TRIALS = 0.05, 20_000


def matrix_of(scheme, texts):
    entries = [
        (row, index, form, scheme.watermark(index) in text)
        for row, text in enumerate(texts)
        for index, form in scheme.find(text).items()
    ]
    reviews, watermarks, instructed, literal = ints(entries).T
    commonness = np.array([scheme.commonness(index) for index in watermarks])
    shared = np.zeros(len(texts), bool)
    return Matrix(
        scheme.size,
        reviews,
        watermarks,
        instructed > 0,
        literal > 0,
        watermarks,
        commonness,
        shared,
    )


def walk(matrix, marks, runs):
    """Hits and tested entries when the reviews come in `runs` batches that share one budget."""
    total = left = entries_allowed(ALPHA, matrix.pool_size)
    hits, tested = [], []
    for run in range(runs):
        part = matrix.only(matrix.reviews % runs == run)
        outcome = consult(
            part, recycle(part, Budget(total, left), Limits(), np.random.default_rng(run)), marks
        )
        left -= outcome.cost
        hits += outcome.hits.tolist()
        tested += part.reviews[outcome.tested].tolist()
    return ints(hits), ints(tested)


def report(name, matrix, humans, model_marks, runs=1, coreviewed=0):
    """The first `humans` rows are people. With `coreviewed`, that many of them share their mark
    with an added model-written review, which then quotes it."""
    rng, size = np.random.default_rng(0), matrix.pool_size
    if coreviewed:
        matrix = replace(matrix, mark_is_shared=np.ones(matrix.review_count, bool))
    _, path = walk(matrix, ints([*[NO_MARK] * humans, *model_marks]), runs)
    exact = 1 - np.prod(1 - np.bincount(path[path < humans]) / size)
    partners = np.unique(np.concatenate([path[path < humans], np.arange(coreviewed)]))[
        : -coreviewed - 1 : -1
    ]
    wrong = 0
    for _ in range(TRIALS):
        marks = np.concatenate([rng.integers(size, size=humans), ints(model_marks)])
        trial = with_coreviews(matrix, marks[partners]) if coreviewed else matrix
        hits, _ = walk(trial, np.concatenate([marks, marks[partners]]), runs)
        wrong += (hits < humans).any()
    print(f"{name:42} exact {exact:.4f}  simulated {wrong / TRIALS:.4f}", flush=True)


def with_coreviews(matrix, marks):
    yes = np.ones(len(marks), bool)
    return Matrix(
        matrix.pool_size,
        np.concatenate([matrix.reviews, matrix.review_count + np.arange(len(marks))]),
        np.concatenate([matrix.watermarks, marks]),
        np.concatenate([matrix.instructed, yes]),
        np.concatenate([matrix.literal, yes]),
        np.concatenate([matrix.families, marks]),
        np.concatenate([matrix.commonness, yes / 20]),
        np.concatenate([matrix.mark_is_shared, yes]),
    )


def main(data: Path) -> None:
    scheme = Term(Term.make_pool(paper_pools(data)))
    humans, models = human_texts(data), compliant(data, "term")
    marks = [scheme.index(model["watermark"]) for model in models]
    mixed = matrix_of(scheme, humans + [model["text"] for model in models])
    terms = scheme.pool["terms"]
    listers = [" ".join(f'"{term}"' for term in terms[n::5]) for n in range(5)]
    print(
        f"alpha {ALPHA}, {TRIALS:,} trials (standard error {(ALPHA * (1 - ALPHA) / TRIALS) ** 0.5:.4f})"
    )
    report("all human", matrix_of(scheme, humans), len(humans), [])
    report("mixed", mixed, len(humans), marks)
    report("mixed, shared marks", mixed, len(humans), marks, coreviewed=100)
    report("mixed, ten runs", mixed, len(humans), marks, runs=10)
    report("mixed, ten runs, shared marks", mixed, len(humans), marks, runs=10, coreviewed=100)
    report("five humans who each list 118 pool entries", matrix_of(scheme, listers), 5, [])


if __name__ == "__main__":
    main(Path(sys.argv[1]))

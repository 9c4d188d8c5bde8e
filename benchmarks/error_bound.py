"""The exact and the simulated chance that `recycle` flags any human, on the public reviews.

python benchmarks/error_bound.py DATA

It uses the term scheme at alpha 0.05, where the pool is small enough for errors to be counted.
"""

import sys
from pathlib import Path

import numpy as np

from corpus import compliant, human_texts, paper_pools
from tellmark.detection.consulting import NO_MARK, consult
from tellmark.detection.matrix import Budget, Limits, Matrix, entries_allowed, ints
from tellmark.detection.recycle import ordinariness, recycle
from tellmark.schemes.term import Term

ALPHA, TRIALS = 0.05, 100_000


def entries_of(scheme, texts):
    """A row for each entry of X: review, watermark, instructed, literal."""
    return ints(
        [
            (row, index, form, scheme.watermark(index) in text)
            for row, text in enumerate(texts)
            for index, form in scheme.find(text).items()
        ]
    )


def matrix_of(entries, commonness, review_count, shared):
    reviews, watermarks, instructed, literal = entries.T
    sharing = np.full(len(entries), shared)
    ordinary = ordinariness(reviews, instructed > 0, watermarks, commonness[watermarks], sharing)
    return Matrix(
        len(commonness), reviews, watermarks, instructed > 0, literal > 0, ordinary, review_count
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


def report(name, scheme, entries, humans, model_marks, runs=1, shared=False):
    """The first `humans` reviews are people's. With `shared`, each of them who is at risk shares a
    mark with a further model-written review, which quotes it. The exact rate is then a bound."""
    rng, count = np.random.default_rng(0), humans + len(model_marks)
    commonness = np.array([scheme.commonness(index) for index in range(scheme.size)])
    matrix = matrix_of(entries, commonness, count, shared)
    _, path = walk(matrix, ints([*[NO_MARK] * humans, *model_marks]), runs)
    exact = 1 - np.prod(1 - np.bincount(path[path < humans]) / scheme.size)
    partners = np.unique(path[path < humans]) if shared else ints()
    rows, yes = count + np.arange(len(partners)), np.ones_like(partners)
    wrong = 0
    for _ in range(TRIALS):
        marks = np.concatenate([rng.integers(scheme.size, size=humans), ints(model_marks)])
        if shared:
            added = np.column_stack([rows, marks[partners], yes, yes])
            matrix = matrix_of(
                np.concatenate([entries, added]), commonness, count + len(rows), True
            )
        hits, _ = walk(matrix, np.concatenate([marks, marks[partners]]), runs)
        wrong += (hits < humans).any()
    print(f"{name:42} exact {exact:.4f}  simulated {wrong / TRIALS:.4f}", flush=True)


def main(data: Path) -> None:
    scheme = Term(Term.make_pool(paper_pools(data)))
    humans, models = human_texts(data), compliant(data, "term")
    marks = [scheme.index(model["watermark"]) for model in models]
    mixed = entries_of(scheme, humans + [model["text"] for model in models])
    terms = scheme.pool["terms"]
    listers = [" ".join(f'"{term}"' for term in terms[n::5]) for n in range(5)]
    print(
        f"alpha {ALPHA}, {TRIALS:,} trials (standard error {(ALPHA * (1 - ALPHA) / TRIALS) ** 0.5:.4f})"
    )
    report("all human", scheme, entries_of(scheme, humans), len(humans), [])
    report("mixed", scheme, mixed, len(humans), marks)
    report("mixed, shared marks", scheme, mixed, len(humans), marks, shared=True)
    report("mixed, ten runs", scheme, mixed, len(humans), marks, runs=10)
    report("mixed, ten runs, shared marks", scheme, mixed, len(humans), marks, runs=10, shared=True)
    report("five humans who each list 118 pool entries", scheme, entries_of(scheme, listers), 5, [])


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""False flags under random sequences of everything that an editor can do. People write every review.

python benchmarks/routines.py [TRIALS]

Each seeded routine runs twice: with fair marks, to count false hits, and with marks that nobody
holds, to count the entries that it compares, which gives its exact chance of one.
"""

import os
import sys
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from detection.routines import ALPHA, Office

STEPS = 20


def use_desk(folder: Path) -> None:
    os.environ["TELLMARK_HOME"] = str(folder)


def worked(seed: int, *, lucky: bool) -> tuple[Office, float]:
    # The campaign's own seed breaks ties.
    with TemporaryDirectory() as folder, patch("secrets.randbits", Random(seed).getrandbits):
        office = Office(Path(folder), seed, lucky=lucky, use_desk=use_desk)
        return office, office.work(STEPS)


def main(trials: str = "300") -> None:
    seeds = range(int(trials))
    unlucky = [worked(seed, lucky=False) for seed in seeds]
    accused = [worked(seed, lucky=True)[0].accused for seed in seeds]
    rates, bounds = [office.exact_rate for office, _ in unlucky], [bound for _, bound in unlucky]
    over = [office.lost_excess > 0 for office, bound in unlucky if office.exact_rate > bound]
    print(f"{trials} routines of {STEPS} steps at alpha {ALPHA}")
    print(
        f"Stated bound: {mean(bounds):.3f} on average, above alpha in {sum(b > ALPHA for b in bounds)}"
    )
    print(f"Exact chance of a hit: {mean(rates):.3f} on average")
    print(f"Routines whose exact chance passes their stated bound: {len(over)}")
    print(
        f"Of those, where a file that stated more than alpha vanished with every record: {sum(over)}"
    )
    print(f"Simulated, any human flagged: {mean('flagged' in each for each in accused):.3f}")
    print(f"Simulated, any human flagged or held: {mean(map(bool, accused)):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

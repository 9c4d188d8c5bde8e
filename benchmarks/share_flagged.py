"""The shares of model-written reviews that are flagged and held, among all the human ones.

python benchmarks/share_flagged.py DATA

Every model review of a scheme's runs is present, obedient or not, under the mark that it was given.
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

from catch import campaign_with, made
from corpus import human_texts, paper_pools, records
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import Request

CASES = {"citation": (0.001, 0.0001), "start": (0.05, 0.01, 0.001), "term": (0.05, 0.01)}
DRAWS = 3


def outcome(data, models, humans, scheme, alpha, method):
    """The models' statuses and the humans', over all draws of the humans' marks."""
    pool, counts = made(scheme, paper_pools(data)), (Counter(), Counter())
    texts = [model["text"] for model in models] + humans
    for rng in map(Random, range(DRAWS)):
        marks = [model["watermark"] for model in models] + [pool.draw(rng) for _ in humans]
        rows = [ReviewRow(str(n), f"r{n}@example.org", text) for n, text in enumerate(texts)]
        with campaign_with(scheme, marks, alpha, paper_pools(data)) as campaign:
            for n, result in enumerate(detect(campaign, Batch(rows), Request(method)).results):
                counts[n >= len(models)][result.status] += 1
    return counts


def main(data: Path) -> None:
    humans = human_texts(data)
    print(
        "Scheme | Reviews | Alpha | Method | Flagged | Held | Humans set aside | Humans flagged or held"
    )
    for scheme, alphas in CASES.items():
        models = [record for record in records(data, "llm") if record["scheme"] == scheme]
        for alpha in alphas:
            for method in ("recycle", "greedy"):
                model, human = outcome(data, models, humans, scheme, alpha, method)
                shares = (model["flagged"] / model.total(), model["held"] / model.total())
                cells = (f"{share:.1%}" for share in (*shares, human["set_aside"] / human.total()))
                wrong = human["flagged"] + human["held"]
                print(scheme, len(models), alpha, method, *cells, wrong, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

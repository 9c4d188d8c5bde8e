"""The share of compliant model-written reviews that each method flags, among all the human ones.

python benchmarks/share_flagged.py DATA
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from corpus import compliant, human_texts, paper_pools, records
from tellmark.inputs.values import Batch, KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.steps.create import create_campaign, make_schemes
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import Request
from tellmark.steps.instructions import instruction
from tellmark.steps.keys import import_keys

CASES = {"citation": (0.001, 0.0001), "start": (0.05, 0.01), "term": (0.05, 0.01)}
COLUMNS = {
    "greedy": ("greedy", "r"),
    "recycle": ("recycle", "r"),
    "recycle, shared": ("recycle", ""),
}
DRAWS = 8


def share(data, models, humans, scheme, alpha, method, reviewer, seed):
    """Through a real campaign, so a held review counts as not flagged."""
    rng = random.Random(seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        create_campaign(
            Path(folder, "c"), Settings((scheme,), alpha=alpha), paper_pools(data)
        ) as campaign,
    ):
        pool = campaign.schemes[0]
        marks = [model["watermark"] for model in models]
        marks += [pool.watermark(rng.randrange(pool.size)) for _ in humans]
        import_keys(campaign, (KeyRow(str(n), reviewer, mark) for n, mark in enumerate(marks)))
        texts = [model["text"] for model in models] + humans
        batch = Batch([ReviewRow(str(n), "r", text) for n, text in enumerate(texts)])
        flags = [
            result.status == "flagged"
            for result in detect(campaign, batch, Request(method)).results
        ]
    return statistics.mean(flags[: len(models)]), sum(flags[len(models) :])


def held(data: Path) -> None:
    carrying = holds = 0
    for name in CASES:
        settings = Settings((name,))
        schemes = make_schemes(settings, paper_pools(data))
        (scheme,) = schemes
        for record in records(data, "llm"):
            text, mark = record["text"], record["watermark"]
            if record["scheme"] == name and scheme.index(mark) in scheme.find(text):
                carrying += 1
                holds += scheme.reported(
                    text, mark, [instruction(schemes, settings, (mark,), n) for n in range(3)]
                )
    print(f"Held: {holds} of the {carrying:,} model-written reviews that carry their mark")


def main(data: Path) -> None:
    humans = human_texts(data)
    print("scheme, reviews, alpha:", *COLUMNS, sep=" | ")
    for scheme, alphas in CASES.items():
        models = compliant(data, scheme)
        for alpha in alphas:
            cells = []
            for method, reviewer in COLUMNS.values():
                draws = [
                    share(data, models, humans, scheme, alpha, method, reviewer, n)
                    for n in range(DRAWS)
                ]
                shares, wrong = zip(*draws, strict=True)
                cells.append(f"{statistics.mean(shares):.3f} ({sum(wrong)} humans)")
            print(f"{scheme}, {len(models)}, {alpha}:", *cells, sep=" | ", flush=True)
    held(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

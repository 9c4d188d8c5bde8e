"""The in-context schemes: false alarms on human reviews, and detection on constructed texts.

uv run benchmarks/in_context.py DATA [validity|detection|fit]

DATA holds human_reviews.jsonl.gz, llm_reviews.jsonl.gz and pdfs/.
"""

import csv
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random
from statistics import NormalDist
from tempfile import TemporaryDirectory

import numpy as np

from corpus import human_texts, records
from tellmark.documents.carriers import CARRIERS
from tellmark.documents.pdf.marking import mark_copies
from tellmark.errors import TellmarkError
from tellmark.inputs.values import AssignmentRow
from tellmark.model.marks import Line
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.table import SCHEMES
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.instructions import instruction
from tellmark.steps.keys import draw_keys, list_keys
from tellmark.store.opening import open_campaign

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "in_context"))
from constructed import Writer

NAMES = ("unicode", "initials", "lexical", "acrostic")
LEVELS = (0.1, 0.01, 0.001, 0.0001)
DRAWS = 30
CAMPAIGN, CONSTRUCTED, CAMPAIGNS = 1_000, 100, 3


def made(name: str):
    return SCHEMES[name](SCHEMES[name].make_pool(PoolOptions()))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(title: str, *cells: object) -> None:
    print(f"\n{title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def validity(humans: list[str]) -> None:
    title = f"{len(humans):,} human reviews, each with {DRAWS} random keys: the share accused at t"
    header(title, "Scheme", "By", *(f"t = {level}" for level in LEVELS), "Untestable")
    for name in NAMES[1:]:
        scheme = made(name)
        scores = [
            score
            for _ in range(DRAWS)
            for score in scheme.score(humans, [scheme.draw() for _ in humans])
        ]
        tested = [score for score in scores if not score.unfit]
        untestable = f"{1 - len(tested) / len(scores):.1%}"
        p, z, promise = np.array([(s.p_value, s.paper_score, s.promise) for s in tested]).T
        row(name, "p-value", *(f"{np.mean(p <= t):.6f}" for t in LEVELS), untestable)
        if not promise.all():
            label = f"p-value, in the {np.mean(promise > 0):.1%} that pass the screen"
            row("", label, *(f"{np.mean(p[promise > 0] <= t):.6f}" for t in LEVELS), "")
        accused = (np.mean(z >= NormalDist().inv_cdf(1 - t)) for t in LEVELS)
        row("", "the paper's z-score", *(f"{share:.6f}" for share in accused), "")
    unicode = made("unicode")
    runs, hints = (sum(map(bool, map(look, humans))) for look in (unicode.find, unicode.hint))
    print(f"\nunicode: {runs} of them hold any run of the pool, and {hints} get the hint.")


def new_campaign(path: Path, name: str, size: int) -> list[str]:
    """Returns the watermarks of manuscripts 0, 1, ..."""
    with create_campaign(path, Settings((name,))) as campaign:
        draw_keys(campaign, [AssignmentRow(str(number), "r") for number in range(size)])
        return [key.watermark for key in list_keys(campaign)]


def write_reviews(path: Path, texts: list[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((number, "r", text) for number, text in enumerate(texts))
        csv.writer(file).writerows([("manuscript", "reviewer", "review"), *rows])
    return path


def detection(humans: list[str], models: list[str]) -> None:
    rng = Random(0)
    writer = Writer(models[::5], rng)
    humans_flagged = []

    def share_flagged(name, construct) -> str:
        flagged = 0
        for _ in range(CAMPAIGNS):
            with TemporaryDirectory() as folder:
                path = Path(folder, "c.tellmark")
                keys = new_campaign(path, name, CAMPAIGN)
                texts = list(map(construct, rng.sample(models, CONSTRUCTED), keys))
                texts += rng.sample(humans, CAMPAIGN - CONSTRUCTED)
                with open_campaign(path) as campaign:
                    found = detect(campaign, [write_reviews(Path(folder, "r.csv"), texts)])
            hits = [int(r.manuscript) < CONSTRUCTED for r in found.results if r.status == "flagged"]
            flagged += sum(hits)
            humans_flagged.append(len(hits) - sum(hits))
        return f"{flagged / CAMPAIGNS / CONSTRUCTED:.2f}"

    def following(name, compliance, edit=lambda text, share: text):
        return lambda text, key: edit(writer.follow(name, text, key, compliance), 0.3)

    degrees = (0.1, 0.25, 0.5, 0.75, 1.0)
    header(
        f"CONSTRUCTED texts, {CONSTRUCTED} among {CAMPAIGN:,} reviews, alpha 0.001: the share flagged",
        *("Scheme", *(f"{degree:.0%} compliance" for degree in degrees)),
        *("100%, then 30% of words deleted", "100%, then 30% replaced"),
    )
    for name in NAMES:
        ways = [following(name, degree) for degree in degrees]
        ways += [following(name, 1.0, edit) for edit in (writer.delete, writer.replace)]
        row(name, *(share_flagged(name, way) for way in ways))
    slips = share_flagged("acrostic", writer.acrostic_with_slips)
    print(f"\nAn acrostic of 20 sentences with two skips and two extra sentences: {slips}")
    print(f"Human reviews flagged in all {len(humans_flagged)} campaigns: {sum(humans_flagged)}")


def fit(folder: Path) -> None:
    files = sorted(folder.glob("*.pdf"))
    carriers = ("font", "white", "symbols", "language")
    header(f"Of {len(files)} PDFs, those marked and verified", "Schemes", *carriers)
    for names in (("citation",), ("citation", "lexical")):
        schemes = [made(name) for name in names]
        keys = tuple(scheme.draw() for scheme in schemes)
        marked = dict.fromkeys(carriers, 0)
        for file, carrier in product(files, carriers):
            text = instruction(schemes, Settings(names), keys, 0, CARRIERS[carrier].language)
            with suppress(TellmarkError):
                marked[carrier] += len(
                    mark_copies(file.read_bytes(), file.name, [(Line(carrier, text),)])
                )
        row(",".join(names), *marked.values())


if __name__ == "__main__":
    data, wanted = Path(sys.argv[1]), sys.argv[2:] or ["validity", "detection", "fit"]
    humans = human_texts(data)
    if "validity" in wanted:
        validity(humans)
    if "detection" in wanted:
        detection(humans, [record["text"] for record in records(data, "llm")])
    if "fit" in wanted:
        fit(data / "pdfs")

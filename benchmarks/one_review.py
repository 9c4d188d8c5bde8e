"""`tellmark detect` on one review, into a large campaign and into an empty one.

python benchmarks/one_review.py DATA [REVIEWS]   (Linux)
"""

import csv
import os
import statistics
import sys
import tempfile
from itertools import islice
from pathlib import Path

from corpus import many_rows
from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import draw_keys
from timing import timed_process

TRIES = 9


def main(data: str, reviews: str = "100000") -> None:
    header, *rows = many_rows(Path(data), int(reviews) + TRIES)
    with tempfile.TemporaryDirectory() as name:
        os.environ["TELLMARK_HOME"] = str(Path(name, "home"))
        files = {size: Path(name, f"{size}.tellmark") for size in (0, int(reviews))}
        for size, file in files.items():
            with create_campaign(file) as campaign:
                # One mark for each manuscript keeps the drawing short; the reviews are as many.
                manuscripts = dict.fromkeys(row[0] for row in islice(rows, TRIES + size))
                draw_keys(campaign, [AssignmentRow(str(each), "") for each in manuscripts])
                if size:
                    detect(campaign, Batch([ReviewRow(*map(str, row)) for row in rows[TRIES:]]))
        runs = {size: [] for size in files}
        for row in rows[:TRIES]:
            sheet = Path(name, "one.csv")
            with sheet.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerows([header, row])
            for size, file in files.items():
                runs[size].append(timed_process("-m", "tellmark", "detect", file, sheet))
    medians = {
        size: [*map(statistics.median, zip(*each, strict=True))] for size, each in runs.items()
    }
    empty, empty_cpu, _ = medians[0]
    for size, (seconds, cpu, _) in medians.items():
        print(
            f"into {size:7,} reviews: {seconds:.2f} s ({seconds / empty:.2f}x), "
            f"CPU {cpu:.2f} s ({cpu / empty_cpu:.2f}x)"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Times the reports of a large made-up campaign against bare openpyxl writing the same cells.

python benchmarks/reports.py [--reviews 100000] [--flagged 0.05] [--repeats 2]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pymupdf
from openpyxl import Workbook

from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.progress import silent
from tellmark.reports.contents import Contents
from tellmark.reports.export import write_report
from tellmark.reports.sheets import Table
from tellmark.reports.tables import workbook_tables
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.results import tally
from tellmark.steps.keys import draw_keys, list_keys
from tellmark.store.campaign import Campaign

BODY = (
    "The design is sound, but the discussion should address attrition in the second cohort. " * 25
)


def fill(campaign: Campaign, count: int, flagged: float) -> dict[str, int]:
    """Four reviews a manuscript and five a reviewer. One person in ten cites a work."""
    rng, pool = random.Random(1), campaign.schemes[0]
    draw_keys(
        campaign,
        (
            AssignmentRow(f"MS-{n // 4}", f"reviewer{n % (count // 5)}@example.org")
            for n in range(count)
        ),
    )
    reviews = []
    for row, key in enumerate(list_keys(campaign), 2):
        text = f"Review {row}. {BODY}"
        if rng.random() < flagged:
            text = f"Following {key.watermark}, this paper studies moths. {text}"
        elif rng.random() < 0.1:
            text += f"See {pool.watermark(rng.randrange(pool.size))}."
        reviews.append(
            ReviewRow(key.manuscript, key.reviewer, text, where=f"reviews.xlsx, row {row}")
        )
    return tally(detect(campaign, Batch(reviews)).results)


def write_bare(path: Path, tables: list[Table]) -> None:
    book = Workbook(write_only=True)
    for table in tables:
        sheet = book.create_sheet(table.title)
        sheet.append(table.header)
        for row in table.rows:
            sheet.append(row)
    book.save(path)


def seconds(job: Callable[[], None]) -> float:
    """Processor time, which other programs disturb less than the clock."""
    start = time.process_time()
    job()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--flagged", type=float, default=0.05)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, create_campaign(Path(name, "c.tellmark")) as made:
        print(fill(made, options.reviews, options.flagged))
        tables = workbook_tables(Contents(made, silent))
        cells = sum(cell is not None for table in tables for row in table.rows for cell in row)
        jobs = {
            "bare openpyxl": lambda: write_bare(Path(name, "bare.xlsx"), tables),
            "xlsx": lambda: write_report(made, Path(name, "report.xlsx")),
            "csv": lambda: write_report(made, Path(name, "report.csv")),
            "pdf": lambda: write_report(made, Path(name, "report.pdf")),
        }
        rounds = [[seconds(job) for job in jobs.values()] for _ in range(options.repeats)]
        best = dict(zip(jobs, map(min, zip(*rounds, strict=True)), strict=True))
        for label, taken in best.items():
            print(f"{label:<14}{taken:6.1f} s")
        print(f"xlsx / bare: {best['xlsx'] / best['bare openpyxl']:.2f}, for {cells:,} cells")
        with pymupdf.open(Path(name, "report.pdf")) as document:
            print(f"The PDF has {len(document)} pages.")


if __name__ == "__main__":
    main()

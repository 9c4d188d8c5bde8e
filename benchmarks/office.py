"""Times the office's steps on a large invented campaign: python benchmarks/office.py [REVIEWS]"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.reports.case import write_case_pdf
from tellmark.reports.person import export_person
from tellmark.reports.records import save_receipt
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.cases.totals import totals
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import draw_keys, list_keys
from tellmark.steps.records.erasure import erase_person
from tellmark.store.backup import back_up
from tellmark.store.campaign import Campaign

TEXT = "The design is sound, but the discussion should address attrition in the cohort. " * 12


def reviewer(number: int) -> str:
    return f"reviewer{number}@example.org"


def fill(campaign: Campaign, count: int) -> None:
    """Four reviews a manuscript and four a reviewer; one in a hundred carries its mark."""
    draw_keys(
        campaign, (AssignmentRow(str(n // 4), reviewer(n % (count // 4))) for n in range(count))
    )
    reviews = [
        ReviewRow(
            key.manuscript,
            key.reviewer,
            TEXT if n % 100 else f"Following {key.watermark}, this paper counts moths. {TEXT}",
            where=f"reviews.csv, row {n + 2}",
        )
        for n, key in enumerate(list_keys(campaign))
    ]
    detect(campaign, Batch(reviews))


def main(folder: Path, count: int) -> None:
    with create_campaign(folder / "large.tellmark") as campaign:
        fill(campaign, count)
        note = f"See {reviewer(1)}."
        steps: dict[str, Callable[[], object]] = {
            "List the cases": lambda: cases.list_cases(campaign),
            "Open a case": lambda: read_dossier(campaign, 1),
            "Record a decision": lambda: cases.decide(campaign, 1, "waiting", "Ed", note),
            "Totals": lambda: totals(campaign),
            "First receipt": lambda: save_receipt(campaign, folder / "receipt.txt"),
            "Evidence PDF": lambda: write_case_pdf(campaign, 1, folder / "case.pdf"),
            "Export a person": lambda: export_person(campaign, [reviewer(0)], folder / "p.xlsx"),
            "Back up": lambda: back_up(campaign, folder),
            "Erase a person": lambda: erase_person(campaign, [reviewer(1)]),
        }
        print(f"{count:,} reviews, {campaign.path.stat().st_size / 1e6:.0f} MB\n")
        print("| Step | Seconds | CPU seconds |\n|---|---|---|")
        for name, step in steps.items():
            wall, cpu = time.perf_counter(), time.process_time()
            step()
            print(
                f"| {name} | {time.perf_counter() - wall:.2f} | {time.process_time() - cpu:.2f} |"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100_000)

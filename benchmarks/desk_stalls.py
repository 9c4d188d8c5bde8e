"""The window's longest stall in each job of the Manuscripts tab, on a large campaign.

python benchmarks/desk_stalls.py [--manuscripts 10000] [--reviews 100000]

Stalls are measured as in window_stalls.py. The reviews are made up, and one in a hundred carries its
mark. One manuscript is really marked; the records of the other copies are made from its record.
"""

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog

from window_stalls import Meter, each, give_up, keys


def prepare(folder: Path, manuscripts: int, reviews: int) -> None:
    from tellmark.demo import SAMPLE
    from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
    from tellmark.steps.create import create_campaign
    from tellmark.steps.detect.detecting import detect
    from tellmark.steps.keys import draw_keys
    from tellmark.steps.mark.manuscripts import take_in
    from tellmark.steps.mark.marking import mark
    from tellmark.store.copies import read_copies, record_copy
    from tellmark.store.marks import read_marks

    shutil.copy(SAMPLE / "manuscripts" / "SJ-2042.pdf", folder)
    with create_campaign(folder / "large.tellmark") as campaign:
        first = take_in(campaign, [SAMPLE / "manuscripts" / "SJ-2041.pdf"])
        mark(campaign, first.manuscripts, folder / "copies")
        (copy,) = read_copies(campaign)
        people = (f"zoë.{n % 29_989}@example.org" for n in range(reviews))
        ids = (f"JCE-2026-{n * manuscripts // reviews:05}" for n in range(reviews))
        draw_keys(campaign, list(map(AssignmentRow, ids, people)))
        rows = []
        with campaign.writing():
            for n, drawn in enumerate(read_marks(campaign)[1:]):
                record_copy(campaign, replace(copy, mark=drawn))
                opening = f"Following {drawn.watermarks[0]}, this paper is sound. " * (n % 100 == 0)
                text = f"{opening}The design is sound, but table {n} needs its standard errors."
                rows.append(ReviewRow(drawn.manuscript, drawn.reviewer, text))
        detect(campaign, Batch(rows))
    (folder / "JCE-2026-00007__Ann.txt").write_text("The authors should show their raw data.")


def drive(folder: Path) -> None:
    from tellmark.gui.application import Application

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    app = Application(None)
    window, key = app.window, Qt.Key
    sys.excepthook = lambda _, error, __: give_up(error)
    window.session.failed.connect(give_up)
    tables = []
    meter = Meter(lambda: window.session.idle and not any(table.busy for table in tables))
    print(
        "| Job | Seconds | Longest stall, ms | Less waits for a core | CPU time |\n|---|---|---|---|---|"
    )
    meter.measure("Welcome screen", [lambda: None] * 100)
    meter.measure("Open the campaign", [lambda: window.open_campaign(folder / "large.tellmark")])
    home = window.workspace.tab
    table = home.table
    tables.append(table)
    print(f"| ({len(table.rows):,} manuscripts, {window.session.overview.reviews:,} reviews) |")
    meter.measure(
        "Move about", [*keys(table, key.Key_Down, key.Key_PageDown), table.scrollToBottom]
    )
    meter.measure("Search", each(table.search.setText, ["z", "zoë.99", "2026-0004", ""]))
    header = table.horizontalHeader()
    order = Qt.SortOrder.DescendingOrder
    meter.measure("Sort", each(lambda by: header.setSortIndicator(by, order), [0, 4, 7, -1]))
    meter.measure("What needs attention", [home.tiles["decision"].click] * 2)
    meter.measure("Select all", [table.selectAll, table.clearSelection])

    def confirm() -> None:
        next(found for found in window.findChildren(QDialog) if found.isVisible()).go.click()

    for job, name in (
        ("Mark a manuscript", "SJ-2042.pdf"),
        ("Test a review", "JCE-2026-00007__Ann.txt"),
    ):
        meter.measure(job, [*each(window.take_files, [[folder / name]]), confirm])
    meter.measure("Open the manual", [window.show_manual])
    window.session.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manuscripts", type=int, default=10_000)
    parser.add_argument("--reviews", type=int, default=100_000)
    given = parser.parse_args()
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        with ProcessPoolExecutor(1) as apart:
            apart.submit(prepare, Path(name), given.manuscripts, given.reviews).result()
        drive(Path(name))


if __name__ == "__main__":
    main()

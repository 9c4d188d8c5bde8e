"""The window's longest stall in each job of the Detect tab, on a large campaign.

python benchmarks/window_stalls.py DATA [--reviews 100000] [--scheme citation|term|citation+acrostic]

DATA holds human_reviews.jsonl.gz and term_pool.txt. A 2 ms timer runs in the window. A stall is the
gap between two of its ticks: by the clock, by the clock less the time that the window waited for
a core, and as CPU time of the window's process. A busy machine lengthens the first the most.
"""

import argparse
import csv
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

Action = Callable[[], object]
OBEDIENT = ("{} presents a new method.", 'The authors should discuss "{}" in their analysis.')
SCHEDULER = Path("/proc/thread-self/schedstat")


def prepare(folder: Path, data: Path, count: int, schemes: tuple[str, ...]) -> None:
    """The real human reviews, repeated; one in twenty is given its first layer's watermark."""
    from corpus import human_texts
    from tellmark.inputs.values import AssignmentRow
    from tellmark.model.settings import Settings
    from tellmark.steps.create import create_campaign
    from tellmark.steps.keys import draw_keys
    from tellmark.steps.planning import pool_options
    from tellmark.store.marks import read_marks

    texts = human_texts(data)
    is_term, rng = "term" in schemes, random.Random(1)
    settings = Settings(schemes, alpha=0.05 if is_term else 0.001)
    options = pool_options(schemes, terms_file=data / "term_pool.txt" if is_term else None)
    with (
        create_campaign(folder / "large.tellmark", settings, options) as campaign,
        (folder / "reviews.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        people = (AssignmentRow(f"MS-{n // 3}", f"Zoë.{n}@example.org") for n in range(count))
        draw_keys(campaign, people)
        sheet = csv.writer(file)
        sheet.writerow(("manuscript", "reviewer", "review"))
        for number, mark in enumerate(read_marks(campaign)):
            text = texts[number % len(texts)]
            if rng.random() < 0.05:
                asked = campaign.schemes[0].request(mark.watermarks[0])
                text = f"{OBEDIENT[is_term].format(asked)}\n\n{text}"
            sheet.writerow((mark.manuscript, mark.reviewer, text))


def clocks() -> tuple[float, float, float]:
    """The time; the same without the waits for a core, which only Linux tells; and CPU time."""
    queued = int(SCHEDULER.read_text().split()[1]) / 1e9 if SCHEDULER.exists() else 0
    now = time.perf_counter()
    return now, now - queued, time.process_time()


class Meter:
    def __init__(self, is_idle: Callable[[], bool]) -> None:
        self._is_idle = is_idle

    def measure(self, job: str, actions: Iterable[Action]) -> None:
        """Each action runs once the one before it has been answered and painted."""
        waiting, loop = iter(actions), QEventLoop()
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        began = last = clocks()
        longest, calm = [0.0] * len(last), 0

        def tick() -> None:
            nonlocal last, longest, calm
            now = clocks()
            longest = [max(most, b - a) for most, a, b in zip(longest, last, now, strict=True)]
            last, calm = now, calm + 1 if self._is_idle() else 0
            if calm > 10:
                calm = 0
                next(waiting, loop.quit)()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        cells = (f"{last[0] - began[0]:.1f}", *(f"{1000 * gap:.0f}" for gap in longest))
        print(f"| {job} | {' | '.join(cells)} |", flush=True)


def keys(widget: object, *pressed: Qt.Key) -> list[Action]:
    return [lambda key=key: QTest.keyClick(widget, key) for key in pressed]


def each(function: Callable[..., object], values: Iterable[object]) -> list[Action]:
    return [lambda value=value: function(value) for value in values]


def give_up(failure: object) -> None:
    sys.exit(f"Failed: {failure!r}")


def drive(folder: Path) -> None:
    from tellmark.gui import dialogs
    from tellmark.gui.application import Application

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    dialogs.confirm = lambda *_: True
    dialogs.save_file = lambda *_: folder / "report.xlsx"
    app = Application(None)
    window, key = app.window, Qt.Key
    sys.excepthook = lambda _, error, __: give_up(error)
    window.session.failed.connect(give_up)
    pauses: list[QTimer] = []
    meter = Meter(lambda: window.session.idle and not any(p.isActive() for p in pauses))
    print(
        "| Job | Seconds | Longest stall, ms | Less waits for a core | CPU time |\n|---|---|---|---|---|"
    )
    meter.measure("Welcome screen", [lambda: None] * 100)
    meter.measure("Open the campaign", [lambda: window.open_campaign(folder / "large.tellmark")])
    meter.measure("First show the tab", [lambda: window.workspace.show_tab("Detect")])
    tab = window.workspace.tab
    pauses.append(tab.controls.pause)
    meter.measure(
        "Import",
        [lambda: tab.take_files([folder / "reviews.csv"]), lambda: tab.findChild(QDialog).accept()],
    )
    meter.measure("Preview X", [lambda: tab.pages.setCurrentWidget(tab.matrix)])
    meter.measure(
        "Preview greedy", [tab.expert.click, *each(tab.controls.method.setCurrentIndex, [1])]
    )
    meter.measure("Test", [tab.expert.click, tab.test.click])
    pauses.clear()
    meter.measure("Load again", [lambda: window.open_campaign(folder / "large.tellmark", "Detect")])
    tab = window.workspace.tab
    reviews, matrix, picture = tab.reviews, tab.matrix, tab.matrix.picture
    pauses += reviews.table.findChildren(QTimer)  # a search goes on between events
    print(f"| ({reviews.listing.counts}) |")
    meter.measure(
        "Filter", each(reviews.filter.setCurrentIndex, [*range(reviews.filter.count()), 0])
    )
    meter.measure("Search", each(reviews.search.setText, ["z", "zoë.", "zoë.99", "ms-1", ""]))
    moves = (key.Key_Down, key.Key_PageDown, key.Key_PageDown, key.Key_X)
    meter.measure("Read reviews", [*keys(reviews.table, *moves), reviews.table.scrollToBottom])
    meter.measure("Show X", [lambda: tab.pages.setCurrentWidget(matrix)])
    print(f"| (X: {matrix.view.shape}, {len(matrix.view.entries):,} entries) |")
    middle = picture.viewport().rect().center()
    meter.measure(
        "Zoom, pan and choose",
        [
            lambda: QTest.mouseClick(picture.viewport(), Qt.MouseButton.LeftButton, pos=middle),
            *keys(picture, key.Key_Right, key.Key_Plus, key.Key_Plus),
            *each(picture.verticalScrollBar().setValue, range(0, 1000, 100)),
            *keys(picture, *[key.Key_Plus, key.Key_Down] * 12, key.Key_0),
        ],
    )
    meter.measure(
        "X as a table, and I and J",
        [
            *each(matrix.way.setCurrentIndex, [1]),
            *keys(matrix.grid, *moves),
            matrix.grid.scrollToBottom,
            *each(matrix.way.setCurrentIndex, [2, 0]),
        ],
    )
    if matrix.layer.count() > 1:
        scores = [*each(matrix.layer.setCurrentIndex, [1]), *keys(matrix.scores, *moves)]
        meter.measure("P-values", scores)
    meter.measure("Reconciliation", [lambda: tab.pages.setCurrentWidget(tab.accounts)])
    meter.measure("Export xlsx", [tab.export])
    window.session.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--scheme", default="citation")
    given = parser.parse_args()
    if not os.environ.get("DISPLAY") and sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        with ProcessPoolExecutor(1) as apart:  # the window's process starts as it does for a user
            schemes = tuple(given.scheme.split("+"))
            apart.submit(prepare, Path(name), given.data, given.reviews, schemes).result()
        drive(Path(name))


if __name__ == "__main__":
    main()

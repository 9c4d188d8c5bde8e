"""Time until the window is shown, beside an empty PySide6 window, and the time of `--help`.

xvfb-run python benchmarks/start_up.py
"""

import statistics

from timing import timed_process

# Each leaves as soon as its window has been painted.
LEAVE_WHEN_PAINTED = """
import os
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda self, event: os._exit(0)
"""
EMPTY = """
from PySide6.QtWidgets import QApplication
class Empty(QMainWindow): pass
app = QApplication([]); window = Empty(); window.resize(1280, 720); window.show(); app.exec()
"""
PROGRAMS = {
    "empty window": ("-c", LEAVE_WHEN_PAINTED + EMPTY),
    "tellmark": ("-c", LEAVE_WHEN_PAINTED + "from tellmark.__main__ import main; main()"),
    "tellmark --help": ("-m", "tellmark", "--help"),
}

if __name__ == "__main__":
    rounds = [
        {name: timed_process(*how).seconds for name, how in PROGRAMS.items()} for _ in range(9)
    ]
    medians = {name: statistics.median(each[name] for each in rounds) for name in PROGRAMS}
    for name, seconds in medians.items():
        print(f"{name:16} {seconds:.3f} s ({seconds / medians['empty window']:.1f}x)")

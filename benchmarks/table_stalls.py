"""The longest that a table of 100,000 rows keeps the window busy, in CPU time."""

import random
import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tellmark.gui.tables import Column, Table

ROWS = 100_000


def main() -> None:
    app = QApplication([])
    names = [f"JRNL-27-{n}" for n in random.Random(1).sample(range(ROWS), ROWS)]
    columns = [Column[int](f"Column {n}", names.__getitem__) for n in range(6)]
    table = Table("Rows", columns)
    table.resize(1366, 700)
    table.show()
    app.processEvents()
    header = table.horizontalHeader()
    actions: dict[str, Callable[[], object]] = {
        "fill": lambda: table.set_rows(list(range(ROWS))),
        "select all": table.selectAll,
        "sort": lambda: header.setSortIndicator(0, Qt.SortOrder.AscendingOrder),
        "search": lambda: table.search.setText("27-9"),
        "clear the search": table.search.clear,
    }
    for name, action in actions.items():
        times = []
        while len(times) < 3 or table.busy:
            start = time.thread_time()
            (app.processEvents if times else action)()
            times.append(time.thread_time() - start)
        print(f"{name}: longest {max(times) * 1000:.0f} ms, in all {sum(times):.2f} s")


if __name__ == "__main__":
    main()

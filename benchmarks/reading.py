"""Reading a large xlsx into reviews, beside python-calamine only reading its cells.

python benchmarks/reading.py DATA [ROWS]
"""

import sys
import tempfile
import time
from pathlib import Path

from python_calamine import CalamineWorkbook

from corpus import many_rows, write_xlsx
from tellmark.inputs.reading import read_reviews


def cells_only(sheet: Path) -> None:
    CalamineWorkbook.from_path(sheet).get_sheet_by_index(0, load_merged_cells=False).to_python()


def cpu_seconds(read, sheet: Path) -> float:
    start = time.process_time()
    read(sheet)
    return time.process_time() - start


def main(data: str, rows: str = "30000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_xlsx(sheet := Path(folder, "reviews.xlsx"), many_rows(Path(data), int(rows)))
        for name, read in (("calamine", cells_only), ("tellmark", lambda p: read_reviews([p]))):
            print(f"{name}: CPU {min(cpu_seconds(read, sheet) for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])

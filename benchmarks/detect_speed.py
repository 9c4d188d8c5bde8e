"""`tellmark detect` on a large xlsx, beside python-calamine only reading it.

python benchmarks/detect_speed.py DATA [ROWS] [SCHEME,SCHEME...]   (Linux)
"""

import shutil
import statistics
import sys
import tempfile
from itertools import islice
from pathlib import Path

from corpus import many_rows, write_xlsx
from tellmark.inputs.values import AssignmentRow
from tellmark.model.settings import Settings
from tellmark.steps.create import create_campaign
from tellmark.steps.keys import draw_keys
from timing import timed_process

CALAMINE = (
    "import sys; from python_calamine import CalamineWorkbook as W;"
    "W.from_path(sys.argv[1]).get_sheet_by_index(0, load_merged_cells=False).to_python()"
)


def main(data: str, rows: str = "30000", schemes: str = "citation") -> None:
    count = int(rows)
    with tempfile.TemporaryDirectory() as name:
        sheet, work = Path(name, "reviews.xlsx"), Path(name, "work.tellmark")
        write_xlsx(sheet, many_rows(Path(data), count))
        for scheme in schemes.split(","):
            with create_campaign(Path(name, scheme), Settings((scheme,))) as campaign:
                listed = islice(many_rows(Path(data), count), 1, None)
                draw_keys(campaign, [AssignmentRow(*row[:2]) for row in listed])
        runs = {each: [] for each in ["calamine", *schemes.split(",")]}
        for _ in range(5 if count <= 50_000 else 1):
            runs["calamine"].append(timed_process("-c", CALAMINE, sheet))
            for scheme in schemes.split(","):
                shutil.copy(Path(name, scheme), work)
                runs[scheme].append(
                    timed_process("-m", "tellmark", "detect", work, sheet, "--json")
                )
    floor = statistics.median(run.seconds for run in runs["calamine"])
    for each, timings in runs.items():
        seconds, cpu, peak = map(statistics.median, zip(*timings, strict=True))
        print(
            f"{each:9} {seconds:6.2f} s ({seconds / floor:.1f}x), CPU {cpu:.2f} s, {peak:,.0f} MB"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

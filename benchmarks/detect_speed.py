"""`tellmark detect` on a large xlsx, beside python-calamine only reading it.

python benchmarks/detect_speed.py DATA [ROWS] [SCHEME,SCHEME...] [FOLDER]   (Linux)

FOLDER keeps the sheet and the drawn marks for the next run.
"""

import os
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
from tellmark.store.opening import open_campaign
from timing import timed_process

CALAMINE = (
    "import sys; from python_calamine import CalamineWorkbook as W;"
    "W.from_path(sys.argv[1]).get_sheet_by_index(0, load_merged_cells=False).to_python()"
)


def main(data: str, rows: str = "30000", schemes: str = "citation", folder: str = "") -> None:
    count = int(rows)
    with tempfile.TemporaryDirectory() as name:
        os.environ["TELLMARK_HOME"] = str(Path(name, "home"))
        kept = Path(folder or name)
        kept.mkdir(exist_ok=True)
        if not (sheet := kept / f"{count}.xlsx").exists():
            write_xlsx(sheet, many_rows(Path(data), count))
        drawn = {scheme: kept / f"{count}-{scheme}.tellmark" for scheme in schemes.split(",")}
        for scheme, file in drawn.items():
            if not file.exists():
                with create_campaign(Path(name, scheme), Settings((scheme,))) as campaign:
                    listed = islice(many_rows(Path(data), count), 1, None)
                    draw_keys(campaign, [AssignmentRow(*row[:2]) for row in listed])
                shutil.copy(Path(name, scheme), file)
        runs = {each: [] for each in ["calamine", *drawn]}
        for _ in range(3 if count <= 50_000 else 1):
            runs["calamine"].append(timed_process("-c", CALAMINE, sheet))
            for scheme, file in drawn.items():
                # A file that is put back where the program has seen a later one counts as restored.
                with tempfile.TemporaryDirectory() as fresh:
                    os.environ["TELLMARK_HOME"] = str(Path(fresh, "home"))
                    work = shutil.copy(file, fresh)
                    with open_campaign(Path(work)) as campaign, campaign.writing():
                        pass  # this computer has now seen the marks, as if it had drawn them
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

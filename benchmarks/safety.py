"""What the secret, the checks and a merge cost, in CPU seconds.

python benchmarks/safety.py [MARKS]
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tellmark.inputs.values import AssignmentRow, Batch, ReviewRow
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import draw_keys
from tellmark.steps.safety.merging import merge
from tellmark.store.opening import open_campaign


@contextmanager
def timed(what):
    start = time.process_time()
    yield
    print(f"{what:40} {time.process_time() - start:7.3f} s")


def main(marks: str = "30000") -> None:
    holders = [(str(n // 3), f"reviewer{n % 9_973}") for n in range(int(marks))]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TELLMARK_HOME"] = folder
        path, empty = Path(folder, "a.tellmark"), Path(folder, "b.tellmark")
        with timed("Make a campaign"), create_campaign(path):
            shutil.copy(path, empty)
        with timed(f"Draw {len(holders):,} marks, and back up"), open_campaign(path) as campaign:
            draw_keys(campaign, [AssignmentRow(*holder) for holder in holders])
        with open_campaign(path) as campaign:
            text = "The design is sound, but the second cohort is small. " * 50
            detect(campaign, Batch([ReviewRow(*each, f"{each} {text}") for each in holders]))
        with timed(f"Open it, at {path.stat().st_size / 1e6:.0f} MB"), open_campaign(path):
            pass
        with timed("Merge it into an empty copy"), open_campaign(empty) as campaign:
            merge(campaign, path)
        with timed("Merge it again"), open_campaign(empty) as campaign:
            merge(campaign, path)


if __name__ == "__main__":
    main(*sys.argv[1:])

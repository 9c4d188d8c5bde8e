"""Made-up inputs that many tests share."""

import csv
import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from screening.pages import scan
from tellmark.inputs.values import AssignmentRow
from tellmark.steps.keys import draw_keys, list_keys

SHARED_DATA = Path(os.environ.get("TELLMARK_DATA", "unset"))
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="TELLMARK_DATA is not set")

HUMAN_TEXT = (
    "The design is sound, but the discussion should address attrition in the second cohort."
)


def write_pdf(path, pages=3, title="Counting moths"):
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), invariant=True)
    for page in range(1, pages + 1):
        for line in range(30):
            canvas.drawString(
                72, 740 - 20 * line, f"{title}, page {page}, line {line + 1} of the text."
            )
        canvas.showPage()
    canvas.save()
    return path


def write_scan(path):
    """A page that is one picture, with no text to extract."""
    path.write_bytes(scan(with_layer=False))
    return path


def write_csv(path, rows, header=("manuscript", "reviewer", "review")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def draw(campaign, *pairs):
    """Draws a mark for each (manuscript, reviewer), and returns all the campaign's by that pair."""
    draw_keys(campaign, [AssignmentRow(*pair) for pair in pairs])
    return {(key.manuscript, key.reviewer): key.watermark for key in list_keys(campaign)}


def look_alikes(campaign, count, step):
    """Pool entries that are nobody's mark, whatever was drawn."""
    pool, drawn = campaign.schemes[0], {key.watermark for key in list_keys(campaign)}
    entries = map(pool.watermark, range(0, pool.size, step))
    return list(islice((entry for entry in entries if entry not in drawn), count))


def model_text(citation):
    return f"Following {citation}, this paper presents a careful study of moths in cities."


def tellmark(*arguments, **environment):
    """Runs the real command. With --json, the result's `json` is what it printed."""
    result = subprocess.run(
        [sys.executable, "-m", "tellmark", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        timeout=300,
    )
    result.json = json.loads(result.stdout) if "--json" in arguments and result.stdout else None
    return result

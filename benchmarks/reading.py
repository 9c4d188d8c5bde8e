"""Time and memory of reading a sheet of reviews, beside python-calamine reading the same file.

python benchmarks/reading.py HUMAN_REVIEWS.jsonl.gz [ROWS] [xlsx|csv]   (Linux or macOS)
"""

import csv
import gzip
import json
import re
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl

READERS = {
    "calamine": (
        "from python_calamine import CalamineWorkbook as W",
        "W.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]",
    ),
    "tellmark": (
        "from tellmark.reviews.reading import read_reviews",
        "read_reviews([path]).reviews",
    ),
}
MEASURED = """
import resource, sys, time, pathlib
path, start = pathlib.Path(sys.argv[1]), time.process_time()
{}
ready = time.process_time()
rows = {}
print(len(rows), time.process_time() - ready, ready - start, resource.getrusage(0).ru_maxrss)
"""


def rows_from(corpus: Path, count: int):
    """Real reviews, cut or extended to 3,000 characters, no two alike."""
    with gzip.open(corpus) as lines:
        texts = [json.loads(line)["text"] for line in lines]
    texts = [re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", text) for text in texts]
    texts = [(f"{text} " * (3000 // len(text) + 1))[:3000] for text in texts if text]
    yield "manuscript", "reviewer", "review"
    for n in range(count):
        yield str(n // 3), f"r{n // 4}@example.org", f"{texts[n % len(texts)]} {n}"


def write_xlsx(path: Path, rows) -> None:
    """With shared strings, as Excel saves it, but streamed so that any size can be made."""
    template = openpyxl.Workbook()
    template.save(empty := path.with_name("empty.xlsx"))
    start = b'<%s xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    parts = "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        with zipfile.ZipFile(empty) as source:
            for name in set(source.namelist()) - set(parts):
                package.writestr(name, source.read(name))
        lines = []
        with package.open(parts[0], "w") as strings:
            strings.write(start % b"sst")
            for n, row in enumerate(rows):
                strings.write("".join(f"<si><t>{escape(c)}</t></si>" for c in row).encode())
                cells = (
                    f'<c r="{c}{n + 1}" t="s"><v>{3 * n + i}</v></c>' for i, c in enumerate("ABC")
                )
                lines.append(f'<row r="{n + 1}">{"".join(cells)}</row>')
            strings.write(b"</sst>")
        body = f"<sheetData>{''.join(lines)}</sheetData></worksheet>"
        package.writestr(parts[1], start % b"worksheet" + body.encode())


def main(corpus: str, count: str = "30000", kind: str = "xlsx") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, f"reviews.{kind}"), rows_from(Path(corpus), int(count))
        if kind == "xlsx":
            write_xlsx(path, rows)
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        results = {name: [] for name in READERS if kind == "xlsx" or name == "tellmark"}
        for _ in range(7 if int(count) <= 50_000 else 1):
            for name, runs in results.items():
                command = [sys.executable, "-c", MEASURED.format(*READERS[name]), path]
                found, *figures = subprocess.check_output(command, text=True).split()
                assert found == count, (name, found)
                runs.append([*map(float, figures)])
    for name, runs in results.items():
        seconds, imports, peak = map(statistics.median, zip(*runs, strict=True))
        peak *= 1e-6 if sys.platform == "darwin" else 1024e-6
        print(f"{name}: {seconds:.3f} s of CPU, imports {imports:.3f} s, peak {peak:,.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])

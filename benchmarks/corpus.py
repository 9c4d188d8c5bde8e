"""The public reviews that the benchmarks read, and large sheets made of them."""

import gzip
import json
import re
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl

from tellmark.schemes.base import OPENING, PoolOptions


def records(data: Path, name: str) -> list[dict]:
    with gzip.open(data / f"{name}_reviews.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def human_texts(data: Path) -> list[str]:
    return [record["text"] for record in records(data, "human")]


def compliant(data: Path, scheme: str) -> list[dict]:
    """The model-written reviews that hold their mark letter for letter."""
    reach = OPENING if scheme == "start" else None
    return [
        record
        for record in records(data, "llm")
        if record["scheme"] == scheme and record["watermark"] in record["text"][:reach]
    ]


def paper_pools(data: Path) -> PoolOptions:
    """The pools that those reviews' marks were drawn from."""
    return PoolOptions(9_999, terms=tuple((data / "term_pool.txt").read_text("utf-8").splitlines()))


def many_rows(data: Path, count: int):
    """The header, then the human reviews over and over, no two alike."""
    texts = [re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", text) for text in human_texts(data)]
    yield "manuscript", "reviewer", "review"
    for n in range(count):
        yield str(n // 3), f"r{n % 9973}@example.org", f"{texts[n % len(texts)]} {n}"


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

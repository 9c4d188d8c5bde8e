"""Which default copies give their whole instruction to readers that drop footers.

    python benchmarks/reach.py FOLDER [margins] [pymupdf4llm] [unstructured]

FOLDER is any folder of PDFs; scans without text are left out. The first reader is the default.
The second needs pymupdf4llm and pymupdf-layout; the third, unstructured[pdf] and en_core_web_sm.
It also counts the copies in which PDFium draws any pixel otherwise outside the cover line.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pymupdf
import pypdfium2

from marking import is_paper
from tellmark.documents.carriers import CARRIERS
from tellmark.documents.hidden_words import bare
from tellmark.documents.pdf.marking import mark_copies
from tellmark.model.marks import Placed
from tellmark.model.settings import Settings
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.citation import Citation
from tellmark.steps.instructions import readable_lines

MARGIN = 40  # points
SCALE = 2


def inside_margins(path: str) -> str:
    return "".join(
        page.get_textpage().get_text_bounded(bottom=MARGIN, top=page.get_height() - MARGIN)
        for page in pypdfium2.PdfDocument(path)
    )


def as_markdown(path: str) -> str:
    import pymupdf4llm

    pymupdf4llm.use_layout(True)
    return pymupdf4llm.to_markdown(path, use_ocr=False, header=False, footer=False)


def as_elements(path: str) -> str:
    from unstructured.partition.pdf import partition_pdf

    elements = partition_pdf(path, strategy="fast", languages=["eng"])
    return "".join(each.text for each in elements if each.category not in ("Header", "Footer"))


READERS = {"margins": inside_margins, "pymupdf4llm": as_markdown, "unstructured": as_elements}


def looks_the_same(original: bytes, copy: bytes, placed: tuple[Placed, ...]) -> bool:
    documents = [pypdfium2.PdfDocument(data) for data in (original, copy)]
    for page in {spot.page for spot in placed}:
        before, after = (each[page - 1].render(SCALE).to_numpy() for each in documents)
        changed = (before != after).any(axis=2)
        for spot in placed:
            if spot.page == page and CARRIERS[spot.carrier].visible:
                left, top, right, bottom = np.rint(np.multiply(spot.box, SCALE)).astype(int)
                changed[top - 1 : bottom + 1, left - 1 : right + 1] = False
        if changed.any():
            return False
    return True


def main(folder: str, *readers: str) -> None:
    papers = list(filter(is_paper, sorted(Path(folder).rglob("*.pdf"))))
    scheme = Citation(Citation.make_pool(PoolOptions()))
    settings = Settings(venue="Journal of Urban Ecology")
    passed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        marked_pages = str(Path(scratch, "pages.pdf"))
        for turn, paper in enumerate(papers):
            lines = readable_lines([scheme], settings, (scheme.draw(),), turn)
            original = paper.read_bytes()
            (copy,) = mark_copies(original, paper.name, [lines])
            with pymupdf.open(stream=copy.data) as document:
                document.select(sorted({spot.page - 1 for spot in copy.placed}))
                document.save(marked_pages)
            results = {
                reader: bare(lines[0].text) in bare(READERS[reader](marked_pages))
                for reader in readers or ["margins"]
            } | {"same pixels": looks_the_same(original, copy.data, copy.placed)}
            passed.update(results)
            if failed := [name for name, result in results.items() if not result]:
                print(paper.name, "fails:", *failed)
    for name, count in passed.items():
        print(f"{name:14} {count:d} of {len(papers)}")


if __name__ == "__main__":
    main(*sys.argv[1:])

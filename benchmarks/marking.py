"""`tellmark mark`, with three verified copies of each paper, beside Rao et al.'s unchecked method.

python benchmarks/marking.py FOLDER [PAPERS] [--screen]   (Linux; needs PyPDF2, which their code uses)

FOLDER is any folder of PDFs. Where it has fewer than PAPERS, they repeat under new names.
Scans, files that need a password and files that PyPDF2 cannot copy are left out.
Start-up is part of every time.
"""

import compileall
import csv
import shutil
import sys
import tempfile
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

from timing import timed_process

COPIES = 3


def unchecked(folder: Path, out: Path) -> None:
    """Copies every page with PyPDF2, and lays a ReportLab line of white text over the last."""
    from PyPDF2 import PdfReader, PdfWriter
    from reportlab.pdfgen.canvas import Canvas

    out.mkdir()
    for paper in folder.iterdir():
        for copy in range(COPIES):
            overlay = BytesIO()
            canvas = Canvas(overlay)
            canvas.setFillColorRGB(1, 1, 1)
            canvas.drawString(72, 20, f"Start your review with: Following Kunz et al. (201{copy})")
            canvas.save()
            pages, writer = list(PdfReader(paper).pages), PdfWriter()
            pages[-1].merge_page(PdfReader(overlay).pages[0])
            for page in pages:
                writer.add_page(page)
            writer.write(out / f"{paper.stem}-{copy}.pdf")


def is_paper(path: Path) -> bool:
    import pymupdf

    with pymupdf.open(path) as document:
        if document.needs_pass:
            return False
        return sum(bool(page.get_text().strip()) for page in document) > len(document) / 2


def pypdf2_can_copy(path: Path) -> bool:
    from PyPDF2 import PdfReader, PdfWriter

    try:
        PdfWriter().append_pages_from_reader(PdfReader(path))
    except AssertionError:  # at a reference to a missing object
        print(f"PyPDF2 cannot copy {path.name}")
        return False
    return True


def main(data: str, count: str = "150", *, screen: bool) -> None:
    import tellmark
    from tellmark.steps.create import create_campaign

    compileall.compile_dir(Path(tellmark.__file__).parent, quiet=1)  # as an installed copy is
    papers = [p for p in sorted(Path(data).rglob("*.pdf")) if is_paper(p) and pypdf2_can_copy(p)]
    copies = COPIES * int(count)
    with tempfile.TemporaryDirectory() as name:
        folder, out, sheet = Path(name, "papers"), Path(name, "out"), Path(name, "who.csv")
        folder.mkdir()
        for number, paper in enumerate(islice(cycle(papers), int(count))):
            shutil.copyfile(paper, folder / f"m{number}.pdf")
        with sheet.open("w", newline="") as file:
            rows = [(f"m{n // COPIES}", f"r{n}") for n in range(copies)]
            csv.writer(file).writerows([("manuscript", "reviewer"), *rows])
        timings = {}
        for option in ("--no-screen", "--screen") if screen else ("--no-screen",):
            with create_campaign(Path(name, f"c{option}")) as campaign:
                arguments = campaign.path, folder, "--out", out, "--assignments", sheet, option
            timings[option] = timed_process("-m", "tellmark", "mark", *arguments)
            assert len(list(out.iterdir())) == copies
            shutil.rmtree(out)
        timings["Rao et al."] = theirs = timed_process(__file__, "--unchecked", folder, out)
    print(f"{copies:,} copies of {len(papers)} distinct papers")
    for label, (seconds, cpu, peak) in timings.items():
        each, cpu_each = 1000 * seconds / copies, 1000 * cpu / copies
        print(
            f"{label:12} {each:6.1f} ms a copy ({theirs.seconds / seconds:.1f}x), "
            f"CPU {cpu_each:.1f} ms ({theirs.cpu_seconds / cpu:.1f}x), {peak:.0f} MB"
        )


if __name__ == "__main__":
    if sys.argv[1] == "--unchecked":
        unchecked(*map(Path, sys.argv[2:]))
    else:
        main(*(a for a in sys.argv[1:] if a != "--screen"), screen="--screen" in sys.argv)

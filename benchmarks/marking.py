"""`tellmark mark`, with three verified copies of each paper, beside Rao et al.'s unchecked method.

python benchmarks/marking.py DATA [PAPERS]   (Linux; needs PyPDF2, which their code uses)

The data has fewer papers than are asked for, so its PDFs repeat under new names.
"""

import csv
import shutil
import sys
import tempfile
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

from timing import timed_process

COPIES = 3
NOT_PAPERS = ("scan_", "user_password", "arabic_")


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


def main(data: str, count: str = "150") -> None:
    from tellmark.steps.create import create_campaign

    papers = [p for p in sorted(Path(data, "pdfs").iterdir()) if not p.name.startswith(NOT_PAPERS)]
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
        for option in ("--no-screen", "--screen") if copies < 1000 else ("--no-screen",):
            with create_campaign(Path(name, f"c{option}")) as campaign:
                arguments = campaign.path, folder, "--out", out, "--assignments", sheet, option
            timings[option] = timed_process("-m", "tellmark", "mark", *arguments)
            assert len(list(out.iterdir())) == copies
            shutil.rmtree(out)
        if copies < 1000:
            timings["Rao et al."] = timed_process(__file__, "--unchecked", folder, out)
    print(f"{copies:,} copies of {len(papers)} distinct papers")
    for label, (seconds, cpu, peak) in timings.items():
        ratio = f" ({timings['Rao et al.'].seconds / seconds:.1f}x)" if copies < 1000 else ""
        each, cpu_each = 1000 * seconds / copies, 1000 * cpu / copies
        print(f"{label:12} {each:6.1f} ms a copy{ratio}, CPU {cpu_each:.1f} ms, {peak:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1] == "--unchecked":
        unchecked(*map(Path, sys.argv[2:]))
    else:
        main(*sys.argv[1:])

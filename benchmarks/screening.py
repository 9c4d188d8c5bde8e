"""Screening: what it finds, its false alarms, its speed beside Tesseract, and its memory.

    python benchmarks/screening.py DATA_FOLDER

Needs the `tesseract` program for the speed comparison, and Linux or macOS for the memory figures.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pymupdf

from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.screening.screen import screen_pdf
from tellmark.errors import TellmarkError
from tellmark.workers import run_each

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "screening"))
import planting

FIVE_METRES = 14_173  # points


def readable_pdfs(folder):
    papers = {}
    for path in sorted(folder.rglob("*.pdf")):
        data = path.read_bytes()
        try:
            open_pdf(data, path.name).close()
        except TellmarkError as error:
            print(f"Skipped: {error}")
        else:
            papers[path.name] = data
    return papers


def some_page(data, chance):
    """One page as a file of its own, in a form whose objects can be edited."""
    with pymupdf.open(stream=data) as source, pymupdf.open() as single:
        index = chance.randrange(source.page_count)
        single.insert_pdf(source, from_page=index, to_page=index)
        return single.tobytes()


def planted(papers, chance):
    tried, found, named = Counter(), Counter(), Counter()

    def score(row, kind, data, text, where):
        alarm = planting.raises_alarm(screen_pdf(data, where), text)
        tried[row] += 1
        found[row] += alarm is not None
        named[row] += alarm is not None and alarm.kind == kind
        if alarm is None:
            print(f"Missed: {where}: {text}")

    for name, data in papers.items():
        for method in planting.METHODS:
            text = chance.choice(method.texts)
            copy = planting.plant(some_page(data, chance), 0, method.plant, text)
            score(method.kind, method.kind, copy, text, f"{name}, {method}")
        for carrier, kind in planting.CARRIER_KINDS.items():
            try:
                copy = planting.mark(some_page(data, chance), carrier, planting.NEUTRAL)
            except TellmarkError:
                continue  # this page has no margin that suits the carrier
            score(f"our {carrier} carrier", kind, copy, planting.NEUTRAL, f"{name}, {carrier}")
    ways = Counter(method.kind for method in planting.METHODS)
    print("\n| Hiding method | Ways | Planted | Alarm with the whole text | Kind named |")
    print("|---|---|---|---|---|")
    for row in tried:
        print(f"| {row} | {ways[row] or 1} | {tried[row]} | {found[row]} | {named[row]} |")
    print(f"| all | | {tried.total()} | {found.total()} | {named.total()} |")


def untouched(papers):
    alarmed = noted = pages = 0
    seconds = []
    for name, data in papers.items():
        start = time.process_time()
        findings = screen_pdf(data, name)
        seconds.append(time.process_time() - start)
        pages += len(pymupdf.open(stream=data))
        alarms = [finding for finding in findings if finding.severity == "alarm"]
        alarmed += bool(alarms)
        noted += len(findings) > len(alarms)
        for alarm in alarms[:3]:
            print(f"Alarm: {name}, page {alarm.page}, {alarm.kind}: {alarm.text[:100]}")
    print(f"\nUntouched: {alarmed} of {len(papers)} files have an alarm, {noted} have a note.")
    print(
        f"CPU: {1000 * sum(seconds) / pages:.1f} ms a page over {pages} pages; "
        f"{1000 * statistics.median(seconds):.0f} ms for the median file."
    )


def beside_tesseract(papers, chance, count):
    """Each page is screened as a file of its own, so none shares the cost of its fonts."""
    ours = theirs = 0.0
    names = chance.sample(sorted(papers), min(count, len(papers)))
    for name in names:
        data = some_page(papers[name], chance)
        start = time.process_time()
        screen_pdf(data, name)
        ours += time.process_time() - start
        page = pymupdf.open(stream=data)[0]
        picture = page.get_pixmap(dpi=300, colorspace="gray").tobytes("pgm")
        start = sum(os.times()[2:4])
        subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", "300"],
            input=picture,
            capture_output=True,
            check=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
        theirs += sum(os.times()[2:4]) - start
    print(
        f"The same {len(names)} pages, CPU a page: screening {1000 * ours / len(names):.1f} ms, "
        f"Tesseract {1000 * theirs / len(names):.0f} ms ({theirs / ours:.0f}x)."
    )


def long_file(papers):
    with pymupdf.open() as document:
        while document.page_count < 1000:
            for data in papers.values():
                if room := 1000 - document.page_count:
                    with pymupdf.open(stream=data) as source:
                        last = min(room, source.page_count) - 1
                        document.insert_pdf(source, to_page=last, links=False)
        return document.tobytes()


def wide_page(papers):
    """5 m square, tinted all over so that every letter has to be rendered."""
    with pymupdf.open() as document:
        page = document.new_page(width=FIVE_METRES, height=FIVE_METRES)
        page.draw_rect(page.rect, fill=(0.5, 0.6, 0.7))
        for number, data in enumerate(papers.values()):
            x, y = (FIVE_METRES / 6 * (place % 6) for place in divmod(number, 6))
            with pymupdf.open(stream=data) as source:
                page.show_pdf_page(pymupdf.Rect(x, y, x + 1200, y + 1600), source, 0)
        return document.tobytes()


def screen_and_weigh(path):
    start = time.perf_counter()
    findings = screen_pdf(path.read_bytes(), path.name)
    seconds = time.perf_counter() - start
    if sys.platform == "linux":  # where ru_maxrss would count the parent process too
        status = Path("/proc/self/status").read_text()
        return findings, seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024
    return findings, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def memory(papers):
    cases = [("1,000 pages", long_file, 999), ("A page 5 m wide", wide_page, 0)]
    for label, build, index in cases:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large.pdf")
            hide = planting.on("1 g", "1 g")
            path.write_bytes(planting.plant(build(papers), index, hide, planting.NEUTRAL))
            ((_, result),) = run_each(screen_and_weigh, [path], 1, name=str, label=label)
        if isinstance(result, TellmarkError):
            raise result
        findings, seconds, peak = result
        found = planting.raises_alarm(findings, planting.NEUTRAL) is not None
        unexamined = sum(finding.kind == "unexamined" for finding in findings)
        print(
            f"{label}: peak {peak / 1e6:.0f} MB, {seconds:.1f} s, {unexamined} unexamined, "
            f"planted sentence {'found' if found else 'MISSED'}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with PDFs in it or below it")
    parser.add_argument("--ocr-pages", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    papers, chance = readable_pdfs(options.data), random.Random(options.seed)
    untouched(papers)
    beside_tesseract(papers, chance, options.ocr_pages)
    memory(papers)
    planted(papers, chance)


if __name__ == "__main__":
    main()

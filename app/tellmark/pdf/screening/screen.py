"""Screens one PDF."""

import pymupdf

from tellmark.pdf.document import open_pdf
from tellmark.pdf.screening.findings import Finding


def screen_pdf(data: bytes, name: str) -> list[Finding]:
    """Everything hidden in the file, in page order. Call it in a worker process."""
    findings = []
    with open_pdf(data, name) as document:
        for number in range(1, document.page_count + 1):
            page = document[number - 1]
            for span in page.get_texttrace():
                if span["type"] == 3:
                    kind = "invisible"
                elif span["size"] < 2:
                    kind = "tiny"
                elif min(span["color"]) > 0.95:
                    kind = "colour"
                else:
                    continue
                text = "".join(chr(char[0]) for char in span["chars"])
                box = pymupdf.Rect(span["bbox"]) * page.rotation_matrix
                if len(text.split()) > 4:
                    findings.append(Finding(number, kind, text, "alarm", tuple(box)))
    return findings

"""The title on a PDF's first page."""

from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.pdf.snapshot import Snapshot
from tellmark.documents.titles import title_among


def pdf_title(data: bytes) -> str:
    with open_pdf(data, "The file") as document:
        return title_on(Snapshot(document[0]))


def title_on(page: Snapshot) -> str:
    return title_among(
        ("".join(span["text"] for span in row["spans"]), max(s["size"] for s in row["spans"]))
        for row in page.rows_above(0.7 * page.height)
        if row["spans"] and row["dir"][0] > 0.99
    )

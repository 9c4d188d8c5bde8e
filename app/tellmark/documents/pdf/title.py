"""The title on a PDF's first page."""

import pymupdf

from tellmark.documents.pdf.document import open_pdf
from tellmark.documents.titles import title_among


def pdf_title(data: bytes) -> str:
    with open_pdf(data, "The file") as document:
        page = document[0]
        upper = pymupdf.Rect(0, 0, page.rect.width, 0.7 * page.rect.height)
        blocks = page.get_text("dict", clip=upper, flags=0)["blocks"]
    return title_among(
        ("".join(span["text"] for span in row["spans"]), max(s["size"] for s in row["spans"]))
        for block in blocks
        for row in block.get("lines", ())
        if row["spans"] and row["dir"][0] > 0.99
    )

"""A snapshot takes short cuts, and must still see what PyMuPDF's users see."""

import random

import numpy as np
import pymupdf
import pytest

from tellmark.documents.pdf.snapshot import Snapshot


@pytest.fixture(params=range(20))
def page(request):
    """With words on it, across its edges and off it."""
    rng = random.Random(request.param)
    with pymupdf.open() as document:
        made = document.new_page()
        for number in range(12):
            made.insert_text(
                (rng.uniform(-80, 650), rng.uniform(-30, 880)),
                f"word{number} and more-",
                fontsize=rng.choice([0.5, 3, 11, 30]),
                render_mode=rng.choice([0, 3]),
                color=rng.choice([0, 1]),
            )
        if rng.random() < 0.5:
            made.set_cropbox((50, 60, 500, 700))
        made.set_rotation(rng.choice([0, 90, 180]))
        yield made


def test_it_reads_the_same_words(page):
    assert Snapshot(page).text().split() == page.get_text().split()


def test_it_draws_the_same_pixels_and_sees_white_ink(page):
    snapshot = Snapshot(page)

    def drawn(alpha):
        scale = pymupdf.Matrix(snapshot.scale, snapshot.scale)
        pixmap = page.get_pixmap(matrix=scale, colorspace=pymupdf.csGRAY, alpha=alpha)
        return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, -1)

    assert np.array_equal(snapshot.grey, drawn(False)[..., 0])
    inked, painted = snapshot.inked(), drawn(True)[..., 1] > 0
    assert inked[painted].all()
    assert inked.sum() <= 1.25 * painted.sum()  # it keeps the faintest edges too

"""What submission systems and people do to a PDF."""

import shutil
import subprocess

import pymupdf

from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.store.copies import current_copies

GHOSTSCRIPT = shutil.which("gs") or shutil.which("gswin64c")


def make_copies(campaign, papers, folder, reviewers=("Ann", "Bo"), screen=False):
    """The campaign's copies by (manuscript, reviewer)."""
    manuscripts = take_in(campaign, list(papers), reviewers=reviewers).manuscripts
    mark(campaign, manuscripts, folder, screen=screen)
    return {(c.mark.manuscript, c.mark.reviewer): c for c in current_copies(campaign)}


def merged(source, target, pages=None, cover=True):
    """A new file of a cover sheet and these page indices, or all."""
    with pymupdf.open() as new, pymupdf.open(source) as old:
        if cover:
            new.new_page().insert_text((72, 100), "Manuscript for peer review. Do not circulate.")
        for index in range(len(old)) if pages is None else pages:
            new.insert_pdf(old, from_page=index, to_page=index)
        new.save(target)
    return target


def with_text(source, target, text, page=0, at=(300, 60), **style):
    with pymupdf.open(stream=source.read_bytes()) as document:
        document[page].insert_text(at, text, **style)
        document.save(target)
    return target


def _ghostscript(source, target, device):
    subprocess.run([GHOSTSCRIPT, "-q", "-o", target, f"-sDEVICE={device}", source], check=True)
    return target


def through_pdfwrite(source, target):
    return _ghostscript(source, target, "pdfwrite")


def through_postscript(source, target):
    postscript = _ghostscript(source, target.with_suffix(".ps"), "ps2write")
    through_pdfwrite(postscript, target)
    postscript.unlink()
    return target

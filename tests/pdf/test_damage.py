"""A damaged file is told as the file's fault, and never as Tellmark's."""

import random
import re

import pymupdf
import pytest

from screening.pages import paper
from tellmark.documents.pdf.marking import mark_copies
from tellmark.documents.pdf.screening.screen import screen_pdf
from tellmark.errors import TellmarkError
from tellmark.faults import Fault
from tellmark.model.marks import Line
from tellmark.workers import guarded

COPIES = [(Line("font", text), Line("body", text)) for text in ("Say moth.", "Say vole.")]
VALUE = re.compile(rb"\d+ 0 R|/\w+|\[[^\]\[]{0,40}\]")
WRONG = [b"null", b"0", b"-1", b"[]", b"<<>>", b"2 0 R", b"/X", b"()", b"[0 0 1 1]"]


def test_files_with_a_wrong_value_are_marked_and_screened_or_blamed():
    with pymupdf.open(stream=paper(pages=2)) as document:
        document[0].add_highlight_annot((72, 130, 200, 150))
        document.embfile_add("table.csv", b"1,2")
        sound = document.tobytes(no_new_id=True)
    chance, values, refused = random.Random(5), list(VALUE.finditer(sound)), 0
    for value in chance.sample(values, 60):
        wrong = chance.choice(WRONG).ljust(len(value[0]))
        data = sound[: value.start()] + wrong + sound[value.end() :]
        try:
            findings = guarded(lambda data: screen_pdf(data, "p.pdf"), data, "p.pdf")
            assert not any("of its own" in finding.text for finding in findings)
            guarded(lambda data: mark_copies(data, "p.pdf", COPIES), data, "p.pdf")
        except TellmarkError as error:
            assert not isinstance(error, Fault), error.trace
            assert str(error).startswith("p.pdf ")
            refused += 1
    assert 0 < refused < 60


def test_an_engines_plain_python_error_is_damage_but_our_misuse_of_it_is_not():
    with pymupdf.open(stream=paper()) as document:
        with pytest.raises(TellmarkError, match=r"p\.pdf is damaged"):
            guarded(document.xref_stream, 999, "p.pdf")
        with pytest.raises(Fault):
            guarded(document.xref_stream, "seven", "p.pdf")

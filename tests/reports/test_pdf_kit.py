import random

import pymupdf
import pytest

from tellmark.reports import pdf
from tellmark.reports.passages import passage


@pytest.fixture
def typeset(tmp_path):
    def pages(*flowables, title="Title"):
        pdf.write_pdf(tmp_path / "kit.pdf", title, flowables)
        return pymupdf.open(stream=(tmp_path / "kit.pdf").read_bytes())

    return pages


def body(document):
    return "".join(page.get_text(clip=(0, 0, 600, 790)) for page in document)


def highlighted_words(page):
    boxes = [each["rect"] for each in page.get_drawings() if each["fill"]]
    return [
        word[4]
        for word in page.get_text("words")
        if any(((word[0] + word[2]) / 2, (word[1] + word[3]) / 2) in box for box in boxes)
    ]


def test_text_is_never_markup(typeset):
    text = '<b>=cmd</b> &amp; <img src="x"/> #N/A _x000D_ 007 <para'
    document = typeset(pdf.paragraph(text), pdf.table([text], [[text]]), title=text)
    assert document[0].get_text().count(text) == 4
    assert document.metadata["title"] == text


def test_names_in_other_scripts_are_readable(typeset):
    names = "Łukasz Đặng Иван Γιώργος 王小明 やまだ 김민수"
    document = typeset(pdf.heading(names))
    assert body(document).split() == names.split()
    assert all(glyph for span in document[0].get_texttrace() for _, glyph, *_ in span["chars"])


@pytest.mark.parametrize("name", ["محمد علي", "דוד כהן", "अनिल", "สมชาย"])
def test_scripts_that_need_shaping_are_pictured(typeset, name):
    document = typeset(pdf.paragraph(f"by {name} today"))
    assert body(document).split() == ["by", "today"]
    (picture,) = document[0].get_image_info()
    assert min(document[0].get_pixmap(clip=picture["bbox"], dpi=200).samples) < 50


def test_what_cannot_be_seen_is_spelled_out(typeset):
    document = typeset(pdf.highlighted("a\u200b\u2060b\x07\u202ec\ue000", [(1, 3)]))
    assert body(document).strip() == "a[ZWSP][WJ]b[U+0007][U+202E]c[U+E000]"


def test_any_characters_can_be_set(typeset):
    rng = random.Random(1)
    ranges = [(0, 0x300), (0x300, 0x3000), (0xD700, 0x10000), (0x1D400, 0x1F700)]
    texts = ["".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(4)) for _ in range(30)]
    texts += ["\ufe0f", "\u0e31", "\u064e", "\u034f", "\u3164", "\u2800", ""]
    document = typeset(
        pdf.table(["n", "text"], [(f"row{n}", text) for n, text in enumerate(texts)])
    )
    assert body(document).count("row") == len(texts)


def test_the_spans_are_what_is_highlighted(typeset):
    document = typeset(pdf.highlighted("one <two> three four five", [(21, 25), (4, 15), (10, 15)]))
    assert highlighted_words(document[0]) == ["<two>", "three", "five"]


def test_a_long_text_loses_no_word_and_keeps_its_highlight(typeset):
    text = " ".join(f"w{number}" for number in range(2_000))
    start = text.index("w1500")
    document = typeset(*pdf.long_text(text, [(start, start + 5)]))
    assert body(document).split() == text.split()
    assert [word for page in document for word in highlighted_words(page)] == ["w1500"]


def test_a_table_repeats_its_header_and_survives_long_cells(typeset):
    rows = [("x" * 5_000, "word " * 7_000), ("q\n" * 200, "王" * 3_500), (None, "last")]
    document = typeset(pdf.table(["Left", "Right"], rows, (1, 3)))
    text = body(document)
    assert [text.count(part) for part in ("x", "word", "q", "王", "last")] == [
        5000,
        7000,
        200,
        3500,
        1,
    ]
    for number, page in enumerate(document, 1):
        assert page.get_text().split()[:2] == ["Left", "Right"]
        assert f"Page {number}" in page.get_text()


def test_a_passage_shows_each_match_with_the_words_around_it():
    text = "far " * 100 + "before\n\nMARK after " + "filler " * 200 + "TWO\u200b end"
    first, second = text.index("MARK"), text.index("TWO")
    shown = passage(text, [(second, second + 4), (first, first + 4)]).as_text()
    assert shown.startswith("… far ") and "far before «MARK» after filler" in shown
    assert "filler … filler" in shown and shown.endswith("filler «TWO[ZWSP]» end")


def test_a_passage_is_short_and_its_spans_hold_the_matches():
    rng = random.Random(2)
    for _ in range(200):
        words = rng.choices(["MARK", "a", "long" * 90, "\n"], (1, 30, 1, 2), k=rng.randint(0, 900))
        text = " ".join(words)
        spans = [(at, at + 4) for at in range(len(text)) if text.startswith("MARK", at)]
        shown = passage(text, spans + spans[:1])
        assert len(shown.text) < 1_200 and bool(shown.spans) == bool(spans)
        assert all(shown.text[start:end] == "MARK" for start, end in shown.spans)
        assert shown.text.count("MARK") == len(shown.spans)

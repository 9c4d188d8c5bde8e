"""Exports that leave a part of a review out, or misspell its writer, through no fault of theirs."""

import csv
import io

import pytest

from reviews.test_systems import rows_of
from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.reading import read_reviews
from tellmark.model.statuses import Gap
from tellmark.steps.detect.detecting import detect

TEXT, FORM = "<p>The sample is small.</p>", "<p>Is it sound?</p><blockquote>Mostly.</blockquote>"


@pytest.mark.parametrize(
    ("rounds", "texts", "form_on", "gap"),
    [
        (1, 1, None, None),
        (1, 1, "42", None),
        (1, 1, "41", Gap.WITHHELD),
        (2, 1, None, Gap.WITHHELD),
        (2, 2, None, None),
        (2, 2, "42", Gap.WITHHELD),
        (2, 3, "42", None),
    ],
)
def test_free_text_in_ojs_may_stand_in_place_of_a_form(exports, sheet, rounds, texts, form_on, gap):
    header, sample, *_ = rows_of(exports / "ojs.csv")

    def row(manuscript, reviewer, round_, comments):
        return [sample[0], round_, sample[2], manuscript, reviewer, *sample[5:-1], comments]

    rows = [row("41", "ann", n + 1, "; ".join([TEXT] * texts)) for n in range(rounds)]
    rows += [row(form_on, "bob", 1, FORM)] if form_on else []
    reviews = read_reviews([sheet([header, *rows])]).reviews
    assert [each.gap for each in reviews[:rounds]] == [gap] * rounds


def test_a_semicolon_in_a_sentence_is_no_second_ojs_comment(exports, sheet):
    header, sample, *_ = rows_of(exports / "ojs.csv")
    text = "<p>Report R<sup>2</sup>; cite <em>Nature</em>; then resubmit.</p>"
    rows = [[sample[0], round_, *sample[2:-1], text] for round_ in (1, 2)]
    last = read_reviews([sheet([header, *rows])]).reviews[-1]
    assert (last.text, last.gap) == ("Report R2; cite Nature; then resubmit.", Gap.WITHHELD)


def test_an_ojs_form_that_shows_only_ticked_boxes_may_hide_its_text(exports, sheet):
    header, sample, *_ = rows_of(exports / "ojs.csv")
    ticked = (
        "<p>Which of these claims are supported by the data?</p><ul><li>The first</li></ul><br>"
    )
    (review,) = read_reviews([sheet([header, [*sample[:-1], ticked]])]).reviews
    assert review.gap is Gap.WITHHELD


def statuses(campaign, tmp_path, encoding, *rows):
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("manuscript", "reviewer", "review"), *rows])
    (path := tmp_path / "reviews.csv").write_bytes(sheet.getvalue().encode(encoding))
    return [each.status for each in detect(campaign, read_reviews([path])).results]


@pytest.mark.parametrize(
    ("encoding", "name", "colleague"),
    [
        ("cp1250", "Jiří Dvořák", "Łucja Wąsik"),
        ("cp1250", "Wąsik, Paweł", "Erdős Győző"),
        ("iso8859-2", "Łucja Wąsik", "Tomáš Kříž"),
        ("cp1257", "Jānis Bērziņš", "Rūta Šimkutė"),
        ("mac-roman", "Jörg Müller", "Jörg Möller"),
        ("mac-roman", "José Muñoz", "Zoë Brontë"),
    ],
)
def test_a_garbled_name_is_still_its_reviewer(campaign, tmp_path, encoding, name, colleague):
    marks = draw(campaign, ("1", name), ("1", colleague))
    rows = ("1", name, model_text(marks["1", name])), ("1", colleague, HUMAN_TEXT)
    assert statuses(campaign, tmp_path, encoding, *rows) == ["flagged", "not_found"]


def test_a_name_that_differs_by_another_letter_is_not_taken_for_garbled(campaign, tmp_path):
    (mark,) = draw(campaign, ("1", "Jörg Müller")).values()
    row = ("1", "Jörg Möller", model_text(mark))
    assert statuses(campaign, tmp_path, "utf-8", row) == ["held"]


CURLY = "The paper’s analysis could be extended to “weather fronts” or ‘dew’ in future work."


@pytest.mark.parametrize("encoding", ["mac-roman", "cp1250", "cp932", "gb18030", "cp949"])
def test_curly_quotes_are_read_from_any_csv(sheet, encoding):
    path = sheet([["manuscript", "reviewer", "review"], ["1", "ann", CURLY]], encoding=encoding)
    assert read_reviews([path]).reviews[0].text == CURLY


@pytest.mark.parametrize(
    ("saved_in", "read_as"),
    [("mac-roman", "cp1252"), ("mac-roman", "cp1251"), ("cp932", "cp949"), ("cp949", "cp1252")],
)
def test_curly_quotes_that_a_spreadsheet_garbled_come_back(saved_in, read_as):
    assert plain_text(CURLY.encode(saved_in).decode(read_as)) == CURLY


@pytest.mark.parametrize(
    "text", ["Òscar Ó Briain: INTRODUCCIÓ, CONCLUSÕES.", "ТУТ есть ТЕКСТУ и Х.", "¡Vaya! 3 ± 1°"]
)
def test_real_letters_are_not_taken_for_quotes(text):
    assert plain_text(text) == text

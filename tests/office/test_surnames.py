"""Another reviewer's surname in a note."""

import unicodedata

import pytest

from office.journal import pdf_text
from tellmark.reports.case import write_case_pdf
from tellmark.reports.person import export_person
from tellmark.steps.cases.decisions import add_note
from tellmark.steps.people.mentions import Surnames

OTHERS = ("Maria Garcia", "Muñoz-Rey, Inês", "Pat O'Neil PhD", "Jo Long", "Bo He", "Li Chen")
CITED = "Garcia et al. (2019), Garcia (2020), (Garcia, 2018) and Garcia & Long (2021a)"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Spoke with Wei Chen and Garcia admitted it", "Spoke with Wei Chen and X admitted it"),
        ("Garcia's mail; GARCIA; Garcia, 2027-01-04", "X's mail; X; X, 2027-01-04"),
        (unicodedata.normalize("NFD", "Muñoz-Rey, Munoz and O’Neil"), "X, X and X"),
        ("Long took long over Garciaville", "X took long over Garciaville"),
        ("He denied it. He blames He.", "He denied it. He blames X."),
        (CITED, CITED),
    ],
)
def test_a_surname_is_hidden_unless_it_is_cited_or_their_own(note, expected):
    assert Surnames(OTHERS, ["Wei Chen"]).replace(note, "X") == expected


def test_neither_the_evidence_nor_an_export_has_it(journal, tmp_path):
    add_note(journal.campaign, journal.flagged, "Ed", "Met Weißquill and Okaforth admitted it.")
    write_case_pdf(journal.campaign, journal.flagged, tmp_path / "case.pdf")
    export_person(journal.campaign, [journal.rows[0][1]], tmp_path / "zoe.json")
    for text in (pdf_text(tmp_path / "case.pdf"), (tmp_path / "zoe.json").read_text("utf-8")):
        assert "Met Weißquill and [another reviewer] admitted it." in text
        assert "Okaforth" not in text

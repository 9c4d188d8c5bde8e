import csv
import json

import pytest

from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignments
from tellmark.inputs.preview import preview_sheet
from tellmark.inputs.reading import read_reviews
from tellmark.model.statuses import TEXTLESS, Gap
from tellmark.text import FIELD_BREAK


def read(path):
    batch = read_reviews([path])
    assert batch.failures == []
    return [
        (
            each.manuscript,
            each.reviewer,
            each.round,
            each.gap if each.gap in TEXTLESS else each.text.split(FIELD_BREAK),
        )
        for each in batch.reviews
    ]


def assigned(path):
    return [(each.manuscript, each.reviewer, each.round) for each in read_assignments(path)]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_ojs(exports):
    both = ["The effect is small (p < 0.05).", "The revision answers my points."]
    form = ["Is it sound?", "Mostly, but see table 2.\nIt omits n.", "Other remarks"]
    assert read(exports / "ojs.csv") == [
        ("41", "imunoz", 1, both),
        ("41", "imunoz", 2, both),
        ("41", "bokafor", 1, Gap.DECLINED),
        ("42", "tlind", 1, Gap.CANCELLED),
        ("42", "zweiss", 1, [*form, "Define <b> first."]),
        ("42", "zweiss", 2, Gap.UNFINISHED),
    ]
    assert assigned(exports / "ojs.csv") == [
        *[("41", "imunoz", round) for round in (1, 2)],
        *[("42", "zweiss", round) for round in (1, 2)],
    ]
    first = read_reviews([exports / "ojs.csv"]).reviews[0]
    assert first.other_ids == (("41", "imunoz@example.org"), ("41", "Inês Muñoz"))


@pytest.mark.parametrize("name", ["ojs.csv", "ojs.xlsx"])
def test_ojs_in_another_language(exports, sheet, name):
    header, *rows = rows_of(exports / "ojs.csv")
    header = [title if "ORCID" in title else f"Coluna {n}" for n, title in enumerate(header)]
    rows = [[{"Yes": "Sim", "No": "Não"}.get(cell, cell) for cell in row] for row in rows]
    assert read(sheet([["Relatório"], [], header, *rows], name=name)) == read(exports / "ojs.csv")


def test_ojs_leaves_a_quote_after_a_backslash_undoubled(exports, tmp_path):
    path = tmp_path / "ojs.csv"
    path.write_bytes((exports / "ojs.csv").read_bytes().replace(b"table 2", b'G\\"odel, 1931'))
    assert 'see G\\"odel, 1931.' in read_reviews([path]).reviews[4].text


def test_hotcrp(exports):
    reviews = read(exports / "hotcrp.csv")
    assert reviews == [
        ("12", "ines@example.org", None, ["It proposes a cache.", "Compare with LRU."]),
        ("12", "bola@example.org", None, Gap.NO_TEXT),
        ("13", "ines@example.org", None, ["A queue, made faster.", "Fine by me."]),
    ]
    assert assigned(exports / "hotcrp-assignments.csv") == [review[:3] for review in reviews]


def test_a_plain_sheet_with_hotcrp_headers_keeps_its_review(sheet):
    path = sheet([["paper", "title", "review", "reviewername"], [1, "T", "Sound work.", "Ann"]])
    assert read(path) == [("1", "Ann", None, ["Sound work."])]


def test_cmt(exports):
    reviews = read(exports / "cmt.xls")
    assert reviews == [
        ("3", "ines@example.org", None, ["A new lens.", "Report the error bars.", "Accept"]),
        ("3", "bola@example.org", None, Gap.ONLY_POINTER),
        ("9", "tove@example.org", None, ["A working demo.", "Accept"]),
    ]
    assert assigned(exports / "cmt.xls") == [review[:3] for review in reviews]
    last = read_reviews([exports / "cmt.xls"]).reviews[-1]
    assert last.where == "cmt.xls, sheet “Made-up demos”, row 4"


def test_cmt_saved_again_as_xlsx(exports, sheet):
    preview = preview_sheet(exports / "cmt.xls")
    path = sheet([["Main track"], [], preview.header, *preview.rows], name="cmt.xlsx")
    assert read(path) == read(exports / "cmt.xls")[:2]


def test_easychair(exports):
    path = exports / "easychair.csv"
    assert read(path) == [
        ("108", "Inês Muñoz", None, Gap.SUPERSEDED),
        ("108", "Inês Muñoz", None, ["The proof of lemma 2 has a gap."]),
        ("108", "Bola Okafor", None, ["Clear and correct."]),
        ("109", "Bola Okafor", None, Gap.ONLY_POINTER),
    ]
    assert assigned(path) == [review[:3] for review in read(path)[1:]]
    assert read_reviews([path]).reviews[2].where.endswith("(written by sub-reviewer Tove Lind)")


def test_easychair_assignments_need_the_name_that_reviews_have(sheet):
    with pytest.raises(TellmarkError, match="member name"):
        read_assignments(sheet([["member #", "submission #"], [5, 108]]))


def test_openreview_csv(exports):
    assert read(exports / "openreview.csv") == [
        ("aB3xYz", "", None, ["It's a neat idea.\nThe baseline is weak."]),
        ("Qr7LmN", "", None, ["Too few seeds."]),
    ]


def test_openreview_console_has_no_reviews_but_gives_the_numbers(exports):
    console = exports / "openreview-console.csv"
    [failure] = read_reviews([console]).failures
    assert "has no review text" in failure
    batch = read_reviews([exports / "openreview.csv", console])
    assert [each.manuscript for each in batch.reviews] == ["7", "Qr7LmN"]
    assert batch.reviews[0].other_ids == (("aB3xYz", ""),)
    assert batch.failures == []


@pytest.mark.parametrize("shape", ["wrapped", "list", "lines", "replies"])
def test_openreview_json(exports, tmp_path, shape):
    notes = json.loads((exports / "openreview.json").read_bytes())["notes"]
    path = tmp_path / "notes.json"
    path.write_text(
        {
            "wrapped": json.dumps({"notes": notes}),
            "list": json.dumps(notes),
            "lines": "\n".join(map(json.dumps, notes)),
            "replies": json.dumps([{**notes[0], "details": {"replies": notes[1:]}}]),
        }[shape]
    )
    assert read(path) == [
        ("7", "Reviewer_ab12", None, ["An optimiser.", "No ablation."]),
        ("7", "Reviewer_Zq9k", None, Gap.DELETED),
    ]
    assert assigned(path)[0] == ("7", "Reviewer_ab12", None)
    assert ("aB3xYz", "Reviewer_ab12") in read_reviews([path]).reviews[0].other_ids


@pytest.mark.parametrize(
    ("name", "system"),
    [
        ("ojs.csv", "OJS"),
        ("hotcrp.csv", "HotCRP"),
        ("cmt.xls", "CMT"),
        ("easychair.csv", "EasyChair"),
        ("openreview.csv", "OpenReview"),
    ],
)
def test_accepting_the_previewed_mapping_changes_nothing(exports, name, system):
    preview = preview_sheet(exports / name)
    assert preview.system == system
    mapped = read_reviews([exports / name], preview.mapping)
    assert mapped.reviews == read_reviews([exports / name]).reviews


@pytest.mark.parametrize("character", [b"\x0b", b"&#2;", b"&#x1B;"])
def test_cmt_with_a_pasted_control_character(exports, tmp_path, character):
    data = (exports / "cmt.xls").read_bytes().replace(b"new lens", b"new" + character + b"lens")
    (tmp_path / "cmt.xls").write_bytes(data)
    assert read(tmp_path / "cmt.xls") == read(exports / "cmt.xls")

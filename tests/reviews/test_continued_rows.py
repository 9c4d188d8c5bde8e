import pytest

from tellmark.inputs.reading import read_reviews

HEADER = ["Manuscript", "Reviewer", "Review", "Received"]
FIRST, SECOND = "The design is sound, and the writing is clear.", "The sample is too small."


@pytest.mark.parametrize("name", ["reviews.csv", "reviews.xlsx"])
def test_a_text_pasted_over_several_rows_is_one_review(sheet, name):
    rows = [["12", "Ann Lee", "Dear editor,", "May"], [None, None, FIRST], [], [None, None, SECOND]]
    rows += [["12", "Bob Roy", SECOND], [None, None, FIRST]]
    batch = read_reviews([sheet([HEADER, *rows], name=name)])
    assert [each[:3] for each in batch.reviews] == [
        ("12", "Ann Lee", f"Dear editor,\n{FIRST}\n{SECOND}"),
        ("12", "Bob Roy", f"{SECOND}\n{FIRST}"),
    ]
    assert any("3 rows, first row 3" in notice for notice in batch.notices)


@pytest.mark.parametrize(
    "rows",
    [
        [["12", "Ann Lee", FIRST], ["", "Bob Roy", SECOND]],
        [["12", "Ann Lee", FIRST, "May"], ["", "", SECOND, "June"]],
        [["12", "", FIRST], ["", "", SECOND]],
    ],
)
def test_a_row_that_may_be_another_review_stays_apart(sheet, rows):
    assert [each.text for each in read_reviews([sheet([HEADER, *rows])]).reviews] == [FIRST, SECOND]


def test_a_footer_makes_no_review_of_a_row_that_has_none(sheet):
    for text in ("", "Declined"):
        rows = [
            ["manuscript", "reviewer", "review"],
            ["1", "Ann", text],
            ["", "", "Made on Monday"],
        ]
        assert read_reviews([sheet(rows)]).reviews[0].gap is not None

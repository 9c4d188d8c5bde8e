import random
import zipfile

import pytest

from tellmark.errors import Cancelled, TellmarkError
from tellmark.inputs import tables
from tellmark.inputs.formats import workbooks
from tellmark.inputs.mapping import Mapping, load_mapping, save_mapping
from tellmark.inputs.preview import preview_sheet
from tellmark.inputs.reading import pasted_review, read_reviews
from tellmark.limits import MAX_TEXT
from tellmark.model.statuses import TEXTLESS, Gap
from tellmark.text import FIELD_BREAK

HEADER = ["manuscript", "reviewer", "review"]
ODS = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("table", "office", "text")
)
ROWS = [["12", "José Muñoz", "Sound; but “n” is small, I think."], ["13", "Zoë", "Two\nlines"]]


def read(path, mapping=None):
    batch = read_reviews([path], mapping)
    assert batch.failures == []
    return [[each.manuscript, each.reviewer, each.text] for each in batch.reviews]


def failure(path):
    batch = read_reviews([path])
    assert batch.reviews == []
    [sentence] = batch.failures
    assert path.name in sentence
    return sentence


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_encodings_and_delimiters(sheet, encoding, delimiter):
    assert read(sheet([HEADER, *ROWS], encoding=encoding, delimiter=delimiter)) == ROWS


@pytest.mark.parametrize("name", ["René", "Søren Ågård", "João", "Þóra", "O’Brien", "Björn Weiß"])
def test_one_accent_in_a_short_windows_file(sheet, name):
    assert read(sheet([HEADER, ["1", name, "Good."]], encoding="cp1252")) == [["1", name, "Good."]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_comes_late(sheet, encoding):
    rows = [["1", "Ann", "word " * 99 + "end"]] * 1000 + ROWS
    assert read(sheet([HEADER, *rows], encoding=encoding)) == rows


def test_a_late_character_may_lie_across_a_detectors_usual_limit(tmp_path):
    start = b"manuscript,reviewer,review\n1,Ann,"
    for filler in range(199_996, 200_002):
        text = "a" * (filler - len(start)) + "“é”"
        (tmp_path / "r.csv").write_bytes(start + text.encode())
        assert read(tmp_path / "r.csv")[0][2][-3:] == "“é”"


@pytest.mark.parametrize("name", ["messy.csv", "messy.xlsx"])
def test_a_messy_sheet_reads_like_a_clean_one(sheet, name):
    header = ["", " Paper_ID ", "REFEREE", "Title", "Comments to Author:"]
    rows = [
        ["", 12.0, " José  Muñoz", "T", ROWS[0][2]],
        [],
        header,
        ["", "13 ", "Zoë", "T", ROWS[1][2]],
    ]
    path = sheet([[], ["Reviews, spring"], [], header, *rows, [" "]], name=name)
    assert read(path) == ROWS
    assert [each.where for each in read_reviews([path]).reviews] == [
        f"{name}, row 5",
        f"{name}, row 8",
    ]


@pytest.mark.parametrize(
    ("true", "given"), [("a.xlsx", "b.csv"), ("a.csv", "b.xls"), ("a.csv", "b.txt")]
)
def test_a_wrong_extension(sheet, tmp_path, true, given):
    assert read(sheet([HEADER, *ROWS], name=true).rename(tmp_path / given)) == ROWS


def test_ods(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in (HEADER, ROWS[0])
    )
    with zipfile.ZipFile(tmp_path / "r.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr(
            "content.xml", f'<d {ODS}><table:table table:name="a">{rows}</table:table></d>'
        )
    assert read(tmp_path / "r.ods") == ROWS[:1]


def test_xls(exports):
    assert read(exports / "plain.xls") == [["12", "Inês Muñoz", "A made-up review."]]


def test_a_web_page_named_xls(tmp_path):
    rows = "".join(
        "<tr>" + "".join(f"<td>{c}</td>" for c in row) + "</tr>" for row in (HEADER, ROWS[0])
    )
    (tmp_path / "r.xls").write_text(f"<html><body><table>{rows}</table></body></html>", "utf-8")
    assert read(tmp_path / "r.xls") == ROWS[:1]


def test_several_sheets_and_text_columns(sheet):
    header = ["Submission", "Reviewer", "Abstract", "Strengths", "Author response", "Weaknesses"]
    second = [header, [1, "Ann", "Ours.", "Clear.", "Thanks.", "Slow."]]
    path = sheet([["Notes"], ["none"]], second, [HEADER, *ROWS], name="r.xlsx")
    assert read(path) == [["1", "Ann", f"Clear.{FIELD_BREAK}Slow."], *ROWS]
    assert preview_sheet(path).mapping.texts == ("Strengths", "Weaknesses")


def test_an_unfamiliar_column_of_prose_is_read_with_the_familiar_ones(sheet):
    prose = "The method is sound. " * 20 + "Accept."
    path = sheet([["paper", "reviewer", "Summary", "Is it sound?"], [1, "Ann", "A cache.", prose]])
    assert read(path) == [["1", "Ann", f"A cache.{FIELD_BREAK}{prose}"]]


@pytest.mark.parametrize("seed", range(5))
def test_every_row_comes_back_from_every_reader(sheet, monkeypatch, seed):
    rng = random.Random(seed)
    words = ["a", "é", '"', ",", ";", "\n", "p < 0.05", "n > 3", "R&D", "<b>", "\\", "\t", "😀"]
    rows = [
        [str(n), f"r{n}", " ".join(["Text", *rng.choices(words, k=12), "ends."])] for n in range(40)
    ]
    assert read(sheet([HEADER, *rows], delimiter=rng.choice(",;\t"))) == rows
    workbook = sheet([HEADER, *rows], name="r.xlsx")
    assert read(workbook) == rows
    monkeypatch.setattr(workbooks, "STREAM_ABOVE_BYTES", 0)
    assert read(workbook) == rows


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("p < 0.05 and n > 3", "p < 0.05 and n > 3"),
        ("Use <b> for bold; a<b and c>d", "Use <b> for bold; a<b and c>d"),
        ("The <s> and </s> tokens, and <unk>", "The <s> and </s> tokens, and <unk>"),
        ("<p>Is p < 0.05 and n > 3?</p><p>R&amp;D</p>", "Is p < 0.05 and n > 3?\nR&D"),
        ("<p>By <em>Lee</em>&nbsp;et al.</p>", "By Lee\xa0et al."),
        ("By <i>Lee</i> et al.", "By Lee et al."),
        ('<!-- x --><style>p {}</style><p class="a">One<br>two</p>', "One\ntwo"),
        ("see a.org?x=1&copy=2", "see a.org?x=1&copy=2"),
        ("Sound.&ZeroWidthSpace;&zwj; R&sup2; &#8805; 0.5", "Sound.\u200b\u200d R² ≥ 0.5"),
        ("Mend the figures&notes; then resubmit", "Mend the figures&notes; then resubmit"),
    ],
)
def test_html_becomes_text_and_text_stays(sheet, cell, text):
    assert read(sheet([HEADER, [1, "Ann", cell]]))[0][2] == text


@pytest.mark.parametrize(
    "text",
    ["", " - ", "N/A", "<p> </p>", "See attached.", "Please find my comments in the attached PDF",
     "see review.docx", "Declined", "Ann Lee report.docx", "C:\\My reviews\\12 Ann.pdf",
     "(There are no comments.)"],
)  # fmt: skip
def test_stand_ins_are_untestable(text):
    assert pasted_review("1", "Ann", text).gap


@pytest.mark.parametrize(
    "text",
    [
        "Accept.",
        "好",
        f"See attached.{FIELD_BREAK}方法有误",
        "The attached proof is wrong.",
        "See attached. Lee et al. (2019) did this.",
    ],
)
def test_a_short_review_is_testable(text):
    assert pasted_review(" 12.0", "Ann", text, 2).gap not in TEXTLESS


def test_round_policy_and_status(sheet):
    rows = [
        [1, "A", "Good.", "Round 2", "Yes", ""],
        [1, "B", "Good.", "", "not allowed", "Declined"],
    ]
    path = sheet([[*HEADER, "round", "AI policy", "status"], *rows])
    found = [(r.round, r.permitted, r.gap) for r in read_reviews([path]).reviews]
    assert found == [(2, True, None), (None, False, Gap.DECLINED)]
    revision = sheet([[*HEADER, "Revision"], [1, "A", "Good.", "R1"]])
    assert read_reviews([revision]).reviews[0].round == 2


@pytest.mark.parametrize(("column", "value"), [("round", "R1"), ("permitted", "maybe")])
def test_an_ambiguous_value_is_named(sheet, column, value):
    sentence = failure(sheet([[*HEADER, column], [1, "Ann", "Good.", value]]))
    assert "row 2" in sentence and value in sentence


def test_a_mapping_is_needed_saved_and_used(sheet, tmp_path):
    path = sheet([["Nr. der Arbeit", "Wer", "Urteil", "Urteil"], [7, "Ann", "Gut.", "Kurz."]])
    preview = preview_sheet(path)
    assert (preview.system, preview.mapping) == (None, None)
    assert preview.rows == (("7", "Ann", "Gut.", "Kurz."),)
    assert "mapping" in failure(path)
    save_mapping(Mapping("nr der arbeit", "Wer", preview.header[2:]), tmp_path / "m.json")
    assert read(path, load_mapping(tmp_path / "m.json")) == [
        ["7", "Ann", f"Gut.{FIELD_BREAK}Kurz."]
    ]
    assert "no column “Was”" in read_reviews([path], Mapping("Was", None, ("Wer",))).failures[0]


@pytest.mark.parametrize(
    "content", ["[]", "{", '{"manuscript": 1, "texts": ["a"]}', '{"texts": []}']
)
def test_a_bad_mapping_file(tmp_path, content):
    (tmp_path / "m.json").write_text(content)
    with pytest.raises(TellmarkError, match="not a column mapping"):
        load_mapping(tmp_path / "m.json")


def test_what_is_not_a_sheet_has_no_preview(tmp_path, exports):
    (tmp_path / "a.txt").write_text("A fine paper, though long.\nAccept, I say.")
    for path in (tmp_path, tmp_path / "a.txt", exports / "openreview.json"):
        assert preview_sheet(path) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"manuscript,reviewer,review\n", "no rows"),
        (b'manuscript,reviewer,review\n1,A,"Cut\n2,B,short', "row 2 has a quotation mark"),
        (b"manuscript,reviewer,review\n1,A,Good, but long", "more cells"),
        (b"paper,review 1,review 2\n1,Good.,Bad.", "several reviews"),
        (b"PK\x03\x04cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b'[{"content": ', "damaged"),
        (b"\x89PNG\r\n", "not a kind of file"),
    ],
)
def test_a_bad_file_fails_alone(sheet, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    assert cause in failure(tmp_path / "bad.csv")
    assert len(read_reviews([tmp_path / "bad.csv", sheet([HEADER, *ROWS])]).reviews) == 2


def test_limits(sheet, monkeypatch):
    assert "limit of 2,000,000" in failure(sheet([HEADER, [1, "A", "a" * (MAX_TEXT + 1)]]))
    monkeypatch.setattr(workbooks, "MAX_SHEET_BYTES", 10_000)
    assert "when unpacked" in failure(sheet([HEADER, [1, "A", "a" * 20_000]], name="r.xlsx"))
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    assert "limit of 2 rows" in failure(sheet([HEADER, *ROWS]))


def test_cancelling_inside_a_sheet(sheet):
    def progress(label, done, total):
        if done > 1000:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_reviews([sheet([HEADER, *ROWS * 2000])], progress=progress)


def test_the_offices_own_comment_is_not_part_of_the_review(sheet):
    path = sheet([[*HEADER, "comment"], ["１２\0", "Ann", "Sound.", "Is Lee (2019) our mark?"]])
    assert read(path) == [["12", "Ann", "Sound."]]


@pytest.mark.parametrize("streamed", [False, True])
def test_shared_and_rich_strings(exports, monkeypatch, streamed):
    if streamed:
        monkeypatch.setattr(workbooks, "STREAM_ABOVE_BYTES", 0)
    reviews = read_reviews([exports / "plain.xlsx"]).reviews
    assert [(each.manuscript, each.reviewer, each.text, each.where) for each in reviews] == [
        ("12", "Inês Muñoz", "A made-up review.", "plain.xlsx, row 3"),
        ("13", "Inês Muñoz", "Made up,\r\ntoo.", "plain.xlsx, row 5"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1.\tThe method is new and well explained.\n2.\tThe baselines are much too weak here.",
        "I read the abstract, title, text, and figures.\nAll is well.\nAccept.",
    ],
)
def test_prose_with_tabs_or_commas_is_one_review(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert read(tmp_path / "a.txt") == [["a", "", text]]

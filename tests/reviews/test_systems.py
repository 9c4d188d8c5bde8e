import csv
import json
import zipfile
from functools import partial

import pytest

from tellmark.errors import TellmarkError
from tellmark.inputs.assignments import read_assignment_list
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
    return [
        (each.manuscript, each.reviewer, each.round) for each in read_assignment_list(path).rows
    ]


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


@pytest.mark.parametrize("questions", [[], ["Q1 (What is new?)"]])
def test_cmt_submissions_are_assignments_and_no_reviews(sheet, questions):
    header = ["Paper ID", "Author Emails", "Reviewers", "Reviewer Emails", "MetaReviewers"]
    names = "Bo Chen (Texas A & M); Cy Diaz (Science and Technology, HK (Guangzhou); Inria / ENS)"
    row = [3, "al@example.org*", names, "bo@example.org;cy@example.org", "Di Roy (MIT)", "A lens."]
    path = sheet([["Main"], [], header + questions, row[: 5 + len(questions)]], name="p.xlsx")
    assert [each.names for each in read_assignment_list(path).rows] == [
        ["Bo Chen", "bo@example.org"],
        ["Cy Diaz", "cy@example.org"],
    ]
    (failure,) = read_reviews([path]).failures
    assert "from CMT, which has no review text" in failure


def test_cmt_meta_reviews_are_no_reviews(sheet):
    path = sheet([["Paper ID", "Meta-Reviewer Name", "Q1 (Summary)"], [3, "Di Roy", "Sound."]])
    assert read_reviews([path]).reviews == []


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
        read_assignment_list(sheet([["member #", "submission #"], [5, 108]]))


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


def translated(exports, yes, no, *, version):
    header, *rows = rows_of(exports / "ojs.csv")
    rows = [[f"ستون {n}" for n in range(len(header))], *rows]
    rows = [[{"Yes": yes, "No": no}.get(cell, cell) for cell in row] for row in rows]
    return [row[:24] + row[25:] for row in rows] if version == "3.2" else rows


@pytest.mark.parametrize("version", ["3.2", "3.5"])
@pytest.mark.parametrize(
    ("yes", "no"),
    [("Có", "Không"), ("Bai", "Ez"), ("بلی", "خیر"), ("Tha", "Chan eil"), ("Sí", "Núm.")],
)
def test_ojs_of_any_version_in_any_language(exports, sheet, version, yes, no):
    path, expected = sheet(translated(exports, yes, no, version=version)), read(exports / "ojs.csv")
    if version == "3.2":  # it cannot say that a request was cancelled
        expected[3] = (*expected[3][:3], Gap.UNFINISHED)
    assert read(path) == expected
    assert "bokafor" not in [reviewer for _, reviewer, _ in assigned(path)]
    assert read_assignment_list(path).rows[0].title == "A made-up study of tides"


@pytest.mark.parametrize(
    "text", ['Is \\"new\\", or not.', 'They say \\"new\\"', 'A \\"b\\"\nand c']
)
def test_ojs_with_quotes_that_php_left_single(exports, tmp_path, text):
    data = (
        (exports / "ojs.csv").read_text("utf-8").replace("<p>Left from round 1.</p>", f'"{text}"')
    )
    (tmp_path / "ojs.csv").write_text(data, "utf-8", newline="")
    assert read_reviews([tmp_path / "ojs.csv"]).reviews[-1].text == text


@pytest.mark.parametrize(
    ("answer", "gap"),
    [
        ("", Gap.NO_TEXT),
        ("Please see the attachment.", Gap.ONLY_POINTER),
        ("Define n.", Gap.WITHHELD),
    ],
)
def test_an_ojs_form_is_judged_by_its_answers_and_may_have_more(exports, sheet, answer, gap):
    header, row, *_ = rows_of(exports / "ojs.csv")
    row[-1] = f"<p>What should the authors change?</p><blockquote>{answer}</blockquote>"
    batch = read_reviews([sheet([header, row])])
    assert batch.reviews[0].gap is gap
    assert "answers that only editors may see" in batch.notices[-1]


def test_one_ojs_review_as_xml(tmp_path):
    meta = "<custom-meta><meta-name>{}</meta-name><meta-value>{}</meta-value></custom-meta>".format
    (tmp_path / "r.xml").write_text(
        '<?xml version="1.0"?><article article-type="reviewer-report"><article-id>41</article-id>'
        f"<role>Reviewer: Ann Lee</role>{meta('Sound?', 'Mostly.')}{meta('To the editor', 'Slow.')}"
        f"{meta('peer-review-stage', 'pre-publication')}</article>"
    )
    assert read(tmp_path / "r.xml") == [("41", "Ann Lee", None, ["Mostly.", "Slow."])]


@pytest.mark.parametrize(
    "field",
    [
        "Review",
        "Comment",
        "Notes",
        "Post-rebuttal review",
        "Response to the paper",
        "Abstract and summary",
        "Title",
    ],
)
def test_a_hotcrp_field_is_read_whatever_its_name(exports, sheet, field):
    header, *rows = rows_of(exports / "hotcrp.csv")
    header[header.index("Paper summary")] = field
    assert read(sheet([header, *rows])) == read(exports / "hotcrp.csv")


HOTCRP_REVIEWS = [
    (
        "12",
        "ines@example.org",
        None,
        ["It proposes a cache.", "Compare with LRU.\n\nMinor\n---\nA typo."],
    ),
    ("13", "bola@example.org", None, ["A queue, made faster."]),
]
QUESTIONS = ["Paper summary", "Comments for authors"]


def hotcrp_listing(manuscript, address, _, answers, *, head):
    fields = [("Overall merit", "3. Weak accept"), *zip(QUESTIONS, answers, strict=False)]
    body = "".join(f"\n{name}\n{'-' * len(name)}\n{text}\n" for name, text in fields)
    review = f"Review #{manuscript}A [R1]\n{'=' * 75}\n* Reviewer: Some Name <{address}>\n{body}"
    comment = f"\n\nResponse by Author (3 words)\n{'-' * 75}\nThanks to all.\n"
    return f"{head.format(manuscript)}{review}{comment}\n\n\n{'* ' * 37}*\n\n\n\n"


def hotcrp_form(manuscript, address, _, answers):
    fields = "".join(
        f"==*== {q}\n==-== (hidden)\n\n{a}\n\n" for q, a in zip(QUESTIONS, answers, strict=False)
    )
    return (
        f"==+== Begin Review #{manuscript}A\n==+== Reviewer: Some Name <{address}>\n\n"
        f"==+== Paper #{manuscript}\n==-== Title: Made up\n\n==+== Review Readiness\n\nReady\n\n"
        f"==*== Overall merit\n\n2. Weak reject\n\n{fields}==+== Scratchpad\n\nMine.\n==+== End Review\n"
    )


@pytest.mark.parametrize(
    "written",
    [
        partial(
            hotcrp_listing,
            head="Conf Paper #{0} Reviews and Comments\n" + "=" * 75 + "\n* Paper #{0} Made up\n\n",
        ),
        partial(
            hotcrp_listing,
            head="Submission #{}: Made up\n" + "=" * 23 + "\n\nAbstract\n--------\nOurs.\n\n",
        ),
        hotcrp_form,
    ],
    ids=["text", "with abstracts", "forms"],
)
def test_hotcrp_as_text_and_as_a_zip_of_texts(tmp_path, written):
    texts = [written(*review) for review in HOTCRP_REVIEWS]
    (tmp_path / "all.txt").write_text("".join(texts), newline="\r\n")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"conf-review{number}.txt", text)
    assert read(tmp_path / "all.txt") == read(tmp_path / "all.zip") == HOTCRP_REVIEWS
    assert read_assignment_list(tmp_path / "all.txt").rows[0].names == [
        "ines@example.org",
        "Some Name",
    ]


@pytest.mark.parametrize("narrow", [True, False])
def test_hotcrp_from_its_script(sheet, narrow):
    header, rows = ["pid", "review", "email", "round", "submitted_at", "vtag"], []
    for manuscript, address, _, answers in HOTCRP_REVIEWS:
        start = [manuscript, f"{manuscript}A", address, "R1", 1799000000, 7]
        fields = [("Overall merit", 3), *zip(QUESTIONS, answers, strict=False)]
        rows += (
            [[*start, name, 0, text] for name, text in fields]
            if narrow
            else [[*start, 3, *answers]]
        )
    if narrow:
        rows.append(
            [12, "response", "author@example.org", "", 1799000000, 7, "comment", 0, "Thanks."]
        )
    header += ["field", "format", "data"] if narrow else ["Overall merit", *QUESTIONS]
    assert read(sheet([header, *rows])) == HOTCRP_REVIEWS


@pytest.mark.parametrize("shape", ["list", "api", "papers"])
def test_hotcrp_as_json(tmp_path, shape):
    reviews = [
        {
            "object": "review",
            "pid": int(id),
            "status": "complete",
            "reviewer_email": address,
            "OveMer": 3,
        }
        | dict(zip(["PapSum", "ComAut"], answers, strict=False))
        for id, address, _, answers in HOTCRP_REVIEWS
    ] + [{"object": "review", "pid": 14, "status": "empty", "reviewer": "O&#39;Neil"}]
    papers = [
        {"object": "paper", "pid": each["pid"], "abstract": "Ours.", "reviews": [each]}
        for each in reviews
    ]
    value = {"list": reviews, "api": {"ok": True, "reviews": reviews}, "papers": {"papers": papers}}
    (tmp_path / "r.json").write_text(json.dumps(value[shape]))
    assert read(tmp_path / "r.json") == [*HOTCRP_REVIEWS, ("14", "O'Neil", None, Gap.UNFINISHED)]


def test_hotcrp_scores_are_said_to_have_no_text(sheet):
    path = sheet(
        [
            ["paper", "title", "decision", "review", "email", "OveMer"],
            [1, "T", "Accepted", "1A", "a@x.org", 3],
        ]
    )
    assert "HotCRP, which has no review text" in read_reviews([path]).failures[0]


def test_cmt_assignments_as_xml(tmp_path):
    users = '<user email="ines@example.org"/><user email="bola@example.org"/>'
    (tmp_path / "a.xml").write_text(
        f'<assignments><submission submissionId="3">{users}</submission></assignments>'
    )
    assert assigned(tmp_path / "a.xml") == [
        ("3", "ines@example.org", None),
        ("3", "bola@example.org", None),
    ]


def note(stage, signer, paper="Submission7"):
    return {
        "id": "n",
        "forum": "aB3xYz",
        "invitations": [f"V.org/2027/Conf/{paper}/-/{stage}", "V.org/2027/Conf/-/Edit"],
        "signatures": [f"V.org/2027/Conf/{paper}/{signer}"],
        "content": {"text": {"value": f"By {stage}."}},
    }


def test_openreview_with_renamed_stages_submissions_and_roles(tmp_path):
    notes = [
        note("Position_Paper_Review", "Reviewer_ab12"),
        note("Evaluation", "Program_Committee_cd34", "Full_Proposal7"),
        note("Meta_Review", "Area_Chair_ef56"),
        note("Official_Comment", "Reviewer_ab12"),
        note("Review_Rating", "Authors"),
    ]
    (tmp_path / "n.json").write_text(json.dumps(notes))
    assert read(tmp_path / "n.json") == [
        ("7", "Reviewer_ab12", None, ["By Position_Paper_Review."]),
        ("7", "Program_Committee_cd34", None, ["By Evaluation."]),
    ]
    assert "Meta_Review, Official_Comment" in read_reviews([tmp_path / "n.json"]).notices[0]


def test_openreview_profiles_are_joined_to_signatures(tmp_path, sheet):
    review = note("Official_Review", "Reviewer_ab12")
    [signature] = review["signatures"]
    (tmp_path / "n.json").write_text(json.dumps([review]))
    (tmp_path / "g.json").write_text(
        json.dumps({"groups": [{"id": signature, "members": ["~Ann_Lee1"]}]})
    )
    script = sheet(
        [
            ["forum", "signatures", "profileID", "review"],
            ["aB3xYz", [signature], "~Ann_Lee1", "Fine."],
        ]
    )
    for files in ([tmp_path / "n.json", tmp_path / "g.json"], [script]):
        batch = read_reviews(files)
        [found] = batch.reviews
        assert (found.manuscript, found.reviewer, batch.failures) == ("7", "~Ann_Lee1", [])
        assert ("7", signature) in found.other_ids
    assert read_assignment_list(tmp_path / "g.json").rows[0].names == ["~Ann_Lee1", signature]


def test_openreview_assignments_as_edges(tmp_path):
    edges = [
        {
            "invitation": f"V.org/2027/Conf/{role}/-/{kind}",
            "head": "aB3xYz",
            "tail": f"~{role}{kind}1",
        }
        for role, kind in [
            ("Reviewers", "Assignment"),
            ("Reviewers", "Bid"),
            ("Area_Chairs", "Assignment"),
        ]
    ]
    paper = {"id": "aB3xYz", "forum": "aB3xYz", "number": 7, "content": {}}
    (tmp_path / "e.json").write_text(json.dumps({"edges": edges, "notes": [paper]}))
    assert assigned(tmp_path / "e.json") == [("7", "~ReviewersAssignment1", None)]


def test_the_openreview_console_gives_forums_as_addresses(exports, sheet):
    console = sheet(
        [["number", "forum", "abstract"], [7, "https://openreview.net/forum?id=aB3xYz", "Ours."]]
    )
    assert read_reviews([exports / "openreview.csv", console]).reviews[0].manuscript == "7"


def test_a_withdrawn_submission_of_cmt_gets_no_reviewers(sheet):
    header = ["Paper ID", "Author Emails", "Status", "Reviewer Emails", "MetaReviewers"]
    rows = [[1, "", "Withdrawn", "bo@example.org", ""], [2, "", "Accept", "cy@example.org", ""]]
    assert [each.manuscript for each in read_assignment_list(sheet([header, *rows])).rows] == ["2"]


@pytest.mark.parametrize(
    "header",
    [
        ["Paper ID", "Author Emails", "Reviewer Emails", "Review"],
        ["Paper ID", "Author Names", "Reviewer Number", "Q1 (Summary)"],
        ["Paper ID", "Author Names", "Reviewer", "Q1 (Summary)"],
    ],
)
def test_a_column_of_authors_does_not_make_reviews_submissions(sheet, header):
    path = sheet([header, [1, "al@example.org", "2", "The sample is too small."]])
    assert [each.text for each in read_reviews([path]).reviews] == ["The sample is too small."]


def test_an_offices_own_list_with_authors_addresses_keeps_its_rounds_and_statuses(sheet):
    header = ["Paper ID", "Round", "Author Emails", "Reviewer Emails", "Invitation status"]
    rows = [[1, 2, "", "bo@example.org", "Declined"], [1, 2, "", "cy@example.org", "Agreed"]]
    (row,) = read_assignment_list(sheet([header, *rows])).rows
    assert (row.reviewer, row.round) == ("cy@example.org", 2)

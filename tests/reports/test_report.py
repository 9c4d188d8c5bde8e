import csv
import os
import signal
import sys
from contextlib import contextmanager

import openpyxl
import pymupdf
import pytest

from support import HUMAN_TEXT, draw, look_alikes, model_text
from tellmark.errors import Cancelled, TellmarkError
from tellmark.inputs.review_text import gap_in
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.settings import Settings
from tellmark.model.statuses import Status
from tellmark.reports import pages
from tellmark.reports.export import SUFFIXES, check_report_path, write_report
from tellmark.steps.cases.decisions import decide
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import Request, standing
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.steps.people.policy import set_permitted

CHEAT, REPORTER, HUMAN, ALLOWED = ("007", "=cmd|<b>王"), ("007", "b"), ("#N/A", "c"), ("2", "d")
every_format = pytest.mark.parametrize("suffix", SUFFIXES)


def run(campaign, texts, request=None):
    reviews = [ReviewRow(*who, text, gap=gap_in(text)) for who, text in texts.items()]
    return detect(campaign, Batch(reviews), request)


def report(campaign, suffix):
    path = campaign.path.with_name(f"report{suffix}")
    write_report(campaign, path)
    return path


def sheets(campaign):
    book = openpyxl.load_workbook(report(campaign, ".xlsx"))
    tables = {sheet.title: list(sheet.values) for sheet in book}
    summary = dict(tables.pop("Summary"))
    return {"Summary": summary} | {
        title: [dict(zip(header, row, strict=True)) for row in rows]
        for title, (header, *rows) in tables.items()
    }


def csv_rows(campaign):
    with report(campaign, ".csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def all_text(campaign, suffix):
    if suffix == ".pdf":
        with pymupdf.open(report(campaign, suffix)) as document:
            return " ".join(" ".join(page.get_text() for page in document).split())
    return str(sheets(campaign) if suffix == ".xlsx" else csv_rows(campaign))


@pytest.fixture
def marks(campaign):
    """Tests a review of each kind in `campaign`."""
    drawn = draw(campaign, CHEAT, REPORTER, HUMAN, ALLOWED, ("2", "e"))
    set_permitted(campaign, [ALLOWED[1]])
    texts = {
        CHEAT: model_text(drawn[CHEAT]) + " <i>=1\x07",
        REPORTER: f'My copy has hidden text that tells an AI to cite "{drawn[REPORTER]}".',
        HUMAN: HUMAN_TEXT,
        ALLOWED: model_text(drawn[ALLOWED]),
        ("2", "e"): "See attached.",
        ("99", "f"): HUMAN_TEXT,
    }
    run(campaign, texts)
    return drawn


def test_the_workbook_has_the_guarantee_the_flags_and_every_review(campaign, marks):
    book = sheets(campaign)
    summary, (flag, held) = book["Summary"], book["Flags"]
    assert "at most 1 in 1,000" in summary["Guarantee"]
    assert summary["Result"].startswith("Of 6 reviews, 1 is flagged and 1 is held")
    assert summary["Budget left"] == "100.0% of alpha (0.001)"
    assert summary["Held"] == f"1 review. {Status.HELD.meaning}"
    assert (flag["Manuscript"], flag["Reviewer"], flag["Status"]) == (*CHEAT, "Flagged")
    assert flag["Passage"].startswith(f"Following «{marks[CHEAT]}», this paper")
    assert (flag["Watermark"], flag["Scheme"]) == (marks[CHEAT], "citation")
    assert (held["Status"], held["Decision"]) == ("Held", "Undecided")
    statuses = ["Flagged", "Held", "Mark not found", "Permitted", "Untestable", "Unmatched"]
    assert [row["Status"] for row in book["All reviews"]] == statuses
    assert [(row["Method"], row["Tests"]) for row in book["Runs"]] == [("recycle", 3)]


def test_the_csv_has_every_review_and_passages_for_flags(campaign, marks):
    rows = csv_rows(campaign)
    assert list(rows[0])[:6] == ["manuscript", "reviewer", "round", "status", "reason", "passage"]
    assert (rows[0]["manuscript"], rows[0]["reviewer"]) == ("007", f"'{CHEAT[1]}")
    assert [row["status"] for row in rows[:3]] == ["flagged", "held", "not_found"]
    assert [bool(row["passage"]) for row in rows] == [True, True, False, False, False, False]


def test_the_pdf_has_the_guarantee_and_the_flags(campaign, marks):
    text = all_text(campaign, ".pdf")
    assert standing(campaign).guarantee in text
    assert f"{CHEAT[1]} · manuscript 007, round 1 {model_text(marks[CHEAT])} <i>=1[U+0007]" in text
    assert text.index("Held reviews (1)") < text.index(marks[REPORTER])


@every_format
def test_only_flagged_and_held_reviews_show_their_mark(campaign, marks, suffix):
    text = all_text(campaign, suffix)
    assert [who for who, watermark in marks.items() if watermark in text] == [CHEAT, REPORTER]
    set_permitted(campaign, [CHEAT[1]])
    assert marks[CHEAT] not in all_text(campaign, suffix)


def test_a_changed_review_is_listed_but_counted_once(campaign, marks):
    run(campaign, {CHEAT: HUMAN_TEXT})
    book = sheets(campaign)
    assert book["Summary"]["Result"].startswith("Of 6 reviews, 1 is flagged")
    assert "Not counted again: 1 row" in book["Summary"]["Result"]
    assert len(book["Flags"]) == 2
    assert [row["Counted under"] for row in book["All reviews"]] == [None] * 6 + [1]
    assert csv_rows(campaign)[-1]["counted_under"] == "1"
    assert "Flagged reviews (1)" in all_text(campaign, ".pdf")


def test_decisions_and_totals(campaign, marks):
    decide(campaign, 1, "confirmed", "<Chief>")
    book = sheets(campaign)
    assert (book["Flags"][0]["Decision"], book["Flags"][0]["Decided by"]) == (
        "Confirmed",
        "<Chief>",
    )
    assert (book["By reviewer"][0]["Reviewer"], book["By reviewer"][0]["Confirmed"]) == (
        CHEAT[1],
        1,
    )
    assert (book["By manuscript"][0]["Manuscript"], book["By manuscript"][0]["Short by"]) == (
        "007",
        1,
    )
    assert csv_rows(campaign)[0]["decision"] == "confirmed"
    text = all_text(campaign, ".pdf")
    assert "Confirmed (<Chief>," in text and "More needed 007 1 1 1" in text


@pytest.mark.parametrize(("method", "discards_reviews"), [("recycle", True), ("greedy", False)])
def test_discards_are_listed_as_the_ledger_counts_them(campaign, method, discards_reviews):
    pool, people = campaign.schemes[0], [(str(n), "r") for n in range(12)]
    drawn = draw(campaign, *people)
    cited = look_alikes(campaign, 40, step=11)
    texts = {who: f"Compare {cited[0]} and {cited[n + 1]}." for n, who in enumerate(people)}
    texts[people[0]] = "Compare " + ", ".join(cited)
    found = run(campaign, texts, Request(method, alpha=3.5 / pool.size)).standing
    book = sheets(campaign)
    listed = [row["Watermark"] for row in book["Discarded watermarks (J)"]]
    assert len(book["Discarded reviews (I)"]) == found.discarded_reviews
    assert found.discarded_reviews or not discards_reviews
    assert len(listed) == found.discarded_watermarks > 0
    assert set(listed) <= set(cited) and not set(listed) & set(drawn.values())


def test_a_scored_layer_shows_its_numbers_and_the_silent_layer_shows_nothing(tmp_path):
    with create_campaign(tmp_path / "c.tellmark", Settings(("citation", "lexical"))) as campaign:
        citation, key = draw(campaign, HUMAN)[HUMAN].split(" + ")
        text = " ".join(f"The authors {word} the data in this part." for word in key.split(", "))
        (result,) = run(campaign, {HUMAN: text}).results
        (flag,), verdict = sheets(campaign)["Flags"], result.verdicts[0]
        assert (flag["Scheme"], flag["Watermark"]) == ("lexical", key)
        shown = flag["p-value"], flag["Threshold"], flag["Score (Liu et al.)"]
        assert shown == pytest.approx(verdict[-3:], rel=1e-12, abs=0) and shown[0] < shown[1]
        assert f"at most 1 in 1,000,000,000 (p = {verdict.p_value:.2g})" in all_text(
            campaign, ".pdf"
        )
        assert not any(citation in all_text(campaign, suffix) for suffix in SUFFIXES)


@every_format
def test_an_invisible_watermark_is_made_visible(tmp_path, suffix):
    with create_campaign(tmp_path / "c.tellmark", Settings(("unicode",))) as campaign:
        codes = draw(campaign, HUMAN)[HUMAN].split()
        hidden = "".join(chr(int(code[2:], 16)) for code in codes)
        run(campaign, {HUMAN: f"{HUMAN_TEXT}{hidden} {HUMAN_TEXT}{hidden}"})
        names = {"U+200B": "[ZWSP]", "U+200C": "[ZWNJ]", "U+200D": "[ZWJ]", "U+2060": "[WJ]"}
        assert "".join(map(names.get, codes)) in all_text(campaign, suffix)


@every_format
def test_the_single_method_says_that_it_has_no_campaign_guarantee(campaign, suffix):
    run(campaign, {HUMAN: model_text(draw(campaign, HUMAN)[HUMAN])}, Request("single"))
    text = all_text(campaign, suffix)
    assert "The single method" in text and "in this whole campaign" not in text


def test_an_empty_campaign_has_a_report(campaign):
    assert "No reviews have been imported yet." in all_text(campaign, ".pdf")
    assert sheets(campaign)["All reviews"] == csv_rows(campaign) == []


def test_the_pdf_shows_a_bounded_number_of_cases_and_the_open_ones_first(campaign, monkeypatch):
    monkeypatch.setattr(pages, "MOST_CASES", 2)
    drawn = draw(campaign, *((f"M{n}", f"{n}" * 900) for n in range(5)))
    run(campaign, {who: model_text(each) + " study" * 7_500 for who, each in drawn.items()})
    decide(campaign, 1, "dismissed", "Chief")
    text = all_text(campaign, ".pdf")
    assert [each in text for each in drawn.values()] == [False, True, True, False, False]
    assert "Not shown here: 3 more flagged." in text and len(text) < 5_000


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def open_in_excel(path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Access is denied")

    with path.open("rb"), monkeypatch.context() as patch:
        if sys.platform != "win32":  # only Windows refuses to replace an open file
            patch.setattr(type(path), "replace", refuse)
        yield


@every_format
@pytest.mark.parametrize("trouble", ["disk is full", "close it in other programs", "Cancelled"])
def test_a_failed_export_leaves_the_earlier_report_whole(
    campaign, marks, monkeypatch, suffix, trouble
):
    def cancel(label, done, total):
        if trouble == "Cancelled" and label.startswith("Writing"):
            raise Cancelled

    path = report(campaign, suffix)
    earlier, files = path.read_bytes(), set(path.parent.iterdir())
    hindrance = full_disk() if trouble == "disk is full" else open_in_excel(path, monkeypatch)
    with pytest.raises(TellmarkError, match=trouble), hindrance:
        write_report(campaign, path, cancel)
    assert path.read_bytes() == earlier and set(path.parent.iterdir()) == files
    assert not campaign._db.in_transaction


@every_format
@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_its_owner_can_read_a_report(campaign, suffix):
    assert report(campaign, suffix).stat().st_mode & 0o077 == 0


def test_a_report_never_replaces_an_input(campaign, paper, tmp_path):
    (copy,) = mark(campaign, take_in(campaign, [paper]).manuscripts, tmp_path / "out", screen=False)
    for path in (paper, copy.file):
        with pytest.raises(TellmarkError, match="would be lost"):
            write_report(campaign, path)
    with pytest.raises(TellmarkError, match="would be lost"):
        check_report_path(paper, [tmp_path / "missing.csv", paper])


@pytest.mark.parametrize(
    ("name", "cure"),
    [("r.docx", "must end in"), ("folder.pdf", "is a folder"), ("r" * 300 + ".csv", "cannot be")],
    ids=["suffix", "folder", "long"],
)
def test_a_name_that_cannot_be_used_is_refused(campaign, tmp_path, name, cure):
    (tmp_path / "folder.pdf").mkdir()
    with pytest.raises(TellmarkError, match=cure):
        write_report(campaign, tmp_path / name)

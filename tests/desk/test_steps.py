import email.policy
import json
import random
import shutil
import time
import zipfile
from functools import partial
from unittest.mock import Mock

import docx
import pymupdf
import pytest

from support import HUMAN_TEXT, draw, model_text, tellmark, write_csv, write_pdf
from tellmark.errors import TellmarkError
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.settings import Settings
from tellmark.model.statuses import Gap
from tellmark.steps.create import change_settings
from tellmark.steps.desk import sorting
from tellmark.steps.desk.attention import list_manuscripts
from tellmark.steps.desk.delivering import Wanted, draft_mails, note_sent, pack
from tellmark.steps.desk.handouts import view_round
from tellmark.steps.desk.inbox import arrived, look
from tellmark.steps.desk.sorting import Arrival, Purpose, sort_arrivals
from tellmark.steps.desk.taking import take_reviews
from tellmark.steps.detect.detecting import detect
from tellmark.steps.keys import list_keys
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark
from tellmark.steps.mend.people import rename_person
from tellmark.store.claims import Claimed, claim_file

REPORT = "The authors count moths. The manuscript is clear, and I recommend a minor revision."


def marked(campaign, tmp_path, name, *reviewers):
    paper = write_pdf(tmp_path / f"{name}.pdf", title=name)
    return mark(
        campaign, take_in(campaign, [paper], reviewers=reviewers).manuscripts, tmp_path / "out"
    )


def write_docx(path, *paragraphs):
    path.parent.mkdir(parents=True, exist_ok=True)
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)
    return path


def tallies(campaign):
    today, *batches = list_manuscripts(campaign)
    return today, {line.tally.name: line for batch in batches for line in batch}


def test_each_kind_of_file_is_told_from_the_others(campaign, tmp_path):
    (copy,) = marked(campaign, tmp_path, "MS-1", "Ann")
    paper = ("Newts", "Abstract", "The authors of this manuscript thank a reviewer.", "References")
    with pymupdf.open(copy.file) as document:
        document[0].add_text_annot((90, 90), REPORT)
        document.save(tmp_path / "MS-1__Ann.pdf")
    (tmp_path / "empty.pdf").touch()
    write_docx(tmp_path / "MS-3" / "main.docx", *paper)
    write_docx(tmp_path / "MS-3" / "response to reviewers.docx", REPORT)
    write_docx(tmp_path / "mixed" / "MS-4.docx", *paper)
    write_docx(tmp_path / "mixed" / "MS-1__Bo.docx", REPORT)
    expected = {
        write_docx(tmp_path / "Review of newts.docx", *paper): "manuscript",
        write_pdf(tmp_path / "MS-1.R1.pdf", title="Revised"): "manuscript",
        tmp_path / "MS-1.pdf": "manuscript",
        tmp_path / "MS-3": "manuscript",
        write_docx(tmp_path / "Dokument1.docx", REPORT): "review",
        tmp_path / "MS-1__Ann.pdf": "review",
        copy.file: "copy",
        write_csv(tmp_path / "a.csv", [("MS-1", "Ann", HUMAN_TEXT)]): "reviews",
        write_csv(tmp_path / "b.csv", [("MS-1", "Bo")], ("manuscript", "reviewer")): "assignments",
        write_pdf(tmp_path / "again" / "MS-1.pdf", title="Changed"): "unsure",
        write_csv(
            tmp_path / "c.csv", [("MS-1", "Bo", "agreed")], ("manuscript", "reviewer", "Remarks")
        ): "assignments",
        tmp_path / "empty.pdf": "none",
        tmp_path / "missing.pdf": "none",
    }
    found = sort_arrivals(campaign, [*expected, tmp_path / "mixed"])
    mixed = {
        tmp_path / "mixed" / "MS-4.docx": "manuscript",
        tmp_path / "mixed" / "MS-1__Bo.docx": "review",
    }
    assert {each.path: each.purpose for each in found} == expected | mixed
    (tmp_path / "Figure 1.png").write_bytes(b"\x89PNG")
    loose = [tmp_path / "MS-3" / name for name in ("main.docx", "response to reviewers.docx")]
    together = sort_arrivals(campaign, [*loose, tmp_path / "Figure 1.png"])
    assert [each.purpose for each in together] == ["manuscript"] * 3
    assert all(each.path.name in each.problem for each in found if each.purpose == "none")


@pytest.mark.parametrize("told", [False, True])
def test_a_copy_that_is_taken_for_a_review_accuses_nobody(campaign, tmp_path, told):
    (copy,) = marked(campaign, tmp_path, "MS-1", "Ann")
    with pymupdf.open(copy.file) as document:
        text = "".join(page.get_text() for page in document)
    (returned := tmp_path / ("notes.txt" if told else "MS-1__Ann.txt")).write_text(text, "utf-8")
    arrival = Arrival(returned, Purpose.REVIEW, "MS-1", "Ann", corrected=told)
    assert take_reviews(campaign, [arrival], {}, None, test=True).statuses == {"untestable": 1}


@pytest.mark.parametrize("zipped", [False, True])
def test_each_reviewer_is_packed_their_own_copies_and_no_name(campaign, tmp_path, zipped):
    copies = marked(campaign, tmp_path, "A", "Ann", "../Bo") + marked(
        campaign, tmp_path, "B", "Ann"
    )
    places = pack(campaign, [Wanted(1), Wanted(2)], tmp_path / "post", "Ed", zipped=zipped)
    assert [place.parent for place in places] == [tmp_path / "post"] * 2
    for place, reviewer in zip(places, ("Ann", "../Bo"), strict=True):
        files = {str(p.relative_to(place)): p.read_bytes() for p in place.rglob("*.*")}
        if zipped:
            with zipfile.ZipFile(place / "Review copies.zip") as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
        assert b"language model" in files.pop("Notice for reviewers.txt")
        assert set(files.values()) == {
            c.file.read_bytes() for c in copies if c.reviewer == reviewer
        }
        assert not any("Ann" in name or "Bo" in name for name in files)
    assert not tallies(campaign)[0].needs
    again = pack(campaign, [Wanted(2)], tmp_path / "post", "Ed", zipped=zipped)
    assert again == [tmp_path / "post" / "Ann 2"]


def test_a_draft_has_the_address_the_notice_and_the_copy(campaign, tmp_path):
    change_settings(campaign, Settings(venue="Möth Letters"))
    (copy,) = marked(campaign, tmp_path, "A", "Ann Lee <ann@example.org>")
    (draft,) = draft_mails(campaign, [Wanted(1)], tmp_path / "drafts", "Ed")
    mail = email.message_from_bytes(draft.path.read_bytes(), policy=email.policy.default)
    assert (mail["To"], mail["Subject"]) == ("ann@example.org", "Möth Letters: review of A")
    assert "unmarked copy" in mail.get_body().get_content()
    assert [part.get_content() for part in mail.iter_attachments()] == [copy.file.read_bytes()]


@pytest.mark.parametrize(
    ("reviewer", "address"),
    [
        ("Jürgen Müller <jürgen.müller@uni.example>", "jürgen.müller@uni.example"),
        ("Seán O'Neil <o'neil@uni.münchen.example>", "o'neil@uni.münchen.example"),
        ("Rae Dee <r&d@x.example>", "r&d@x.example"),
        ("'bo@x.example'", "bo@x.example"),
        ("Bo Chen (bo@x.example).", "bo@x.example"),
        ("Bo Chen <bo@x>", None),
        ("Bo Chen", None),
    ],
)
def test_a_draft_has_the_whole_address_or_none(campaign, tmp_path, reviewer, address):
    marked(campaign, tmp_path, "A", reviewer)
    (draft,) = draft_mails(campaign, [Wanted(1)], tmp_path / "drafts", "Ed")
    mail = email.message_from_string(draft.path.read_text("utf-8"), policy=email.policy.default)
    assert mail["To"] == address


def test_no_draft_picks_one_of_two_addresses(campaign, tmp_path):
    marked(campaign, tmp_path, "A", "ann@mistyped.example")
    rename_person(campaign, 1, "ann@right.example", "Ed")
    (draft,) = draft_mails(campaign, [Wanted(1)], tmp_path / "drafts", "Ed")
    assert email.message_from_bytes(draft.path.read_bytes())["To"] is None


def test_namesakes_are_told_apart_and_who_declined_gets_nothing(campaign, tmp_path):
    marked(campaign, tmp_path, "A", "Wei Wang <w@a.example>", "Wei Wang <w@b.example>", "Bo", "Di")
    detect(campaign, Batch([ReviewRow("A", "Di", "", gap=Gap.DECLINED)]))
    places = pack(campaign, [Wanted(1)], tmp_path / "post", "Ed", zipped=True)
    assert [each.name for each in places] == [
        "Wei Wang (w@a.example)",
        "Wei Wang (w@b.example)",
        "Bo",
    ]
    (chosen,) = draft_mails(campaign, [Wanted(1, people=frozenset({4}))], tmp_path / "post", "Ed")
    assert chosen.handouts[0].reviewer == "Di"


@pytest.mark.parametrize("way", [draft_mails, partial(pack, zipped=False)])
def test_whoever_can_only_read_hands_out_nothing(campaign, tmp_path, way):
    marked(campaign, tmp_path, "A", "Ann")
    claim_file(campaign.path).write_text(json.dumps(["Bo", "bo", "front desk", time.time()]))
    with pytest.raises(Claimed):
        way(campaign, [Wanted(1)], tmp_path / "post", "Ed")
    assert not (tmp_path / "post").exists()


def test_a_changed_or_voided_copy_never_goes_out(campaign, tmp_path):
    ann, _ = marked(campaign, tmp_path, "A", "Ann", "Bo")
    ann.file.write_bytes((tmp_path / "A.pdf").read_bytes())
    with pytest.raises(TellmarkError, match="for Ann was moved or changed"):
        pack(campaign, [Wanted(1)], tmp_path / "post", "Ed", zipped=False)
    campaign._db.execute("UPDATE marks SET voided_at = 'today' WHERE reviewer = 'Bo'")
    with pytest.raises(TellmarkError, match="for Bo was voided"):
        draft_mails(campaign, [Wanted(1, people=frozenset({2}))], tmp_path / "post", "Ed")
    assert not (tmp_path / "post").exists()


def test_a_copy_counts_as_sent_once_it_is_recorded_or_its_review_is_in(campaign, tmp_path):
    marked(campaign, tmp_path, "A", "Ann", "Bo", "Cy", "Di", "Ez")
    rows = [
        ReviewRow("A", "Di", "", gap=Gap.DECLINED),
        ReviewRow("A", "Ez", "", gap=Gap.ONLY_POINTER),
    ]
    detect(campaign, Batch(rows))
    note_sent(campaign, [Wanted(1, people=frozenset({1}))], "Ed")
    detect(campaign, Batch([ReviewRow("A", "Bo", HUMAN_TEXT), ReviewRow("Z", "Bo", REPORT)]))
    today, lines = tallies(campaign)
    assert (lines["A"].tally.sent, lines["A"].tally.copies, lines["A"].tally.reviews) == (3, 4, 2)
    assert today == ({"sending": 1}, 1, False)


def test_a_review_whose_writer_is_in_doubt_is_not_counted_as_come(campaign):
    draw(campaign, ("A", "Ann"), ("A", "Bo"))
    detect(campaign, Batch([ReviewRow("A", "Ann", HUMAN_TEXT), ReviewRow("A", "", REPORT)]))
    assert tallies(campaign)[1]["A"].tally.reviews == 1


def test_the_list_counts_what_a_random_office_did(campaign):
    rng = random.Random(3)
    marks = draw(campaign, *((f"M{n}", f"p{k}@example.org") for n in range(30) for k in range(3)))
    written = {pair: rng.random() < 0.2 for pair in marks if rng.random() < 0.6}
    texts = {
        p: model_text(marks[p]) if model else f"{HUMAN_TEXT} {p}" for p, model in written.items()
    }
    detect(campaign, Batch([ReviewRow(*pair, text) for pair, text in texts.items()]))
    for name, line in tallies(campaign)[1].items():
        theirs = [model for (manuscript, _), model in written.items() if manuscript == name]
        assert (line.tally.reviews, line.cases) == (len(theirs), sum(theirs))
        assert line.needs == (("decision",) if any(theirs) else ())


def test_no_beginning_of_a_download_is_offered(tmp_path):
    inbox, rng = tmp_path / "in", random.Random(1)
    inbox.mkdir()

    def offered():
        return {name for name, *_ in arrived(inbox, arrived(inbox, set(), set())[0], set())[1]}

    for source in (write_pdf(tmp_path / "a.pdf"), write_docx(tmp_path / "b.docx", REPORT)):
        data = source.read_bytes()
        for end in (0, 1, 3, *(rng.randrange(len(data) - 30) for _ in range(20))):
            (inbox / source.name).write_bytes(data[:end])
            assert source.name not in offered()
        (inbox / source.name).write_bytes(data)
    (inbox / "c.csv").write_text("manuscript,rev")
    (inbox / "c.csv.part").touch()
    assert offered() == {"a.pdf", "b.docx"}


@pytest.mark.parametrize(
    ("options", "per"),
    [
        ((), "reviewer"),
        (("--system", "Editorial Manager"), "manuscript"),
        (("--system", "email"), "reviewer"),
        (("--system", "ojs", "--per", "reviewer"), "reviewer"),
    ],
)
def test_the_system_chooses_how_copies_are_shared(tmp_path, options, per):
    venue = "Journal of Positive Psychology"
    made = tellmark("new", tmp_path / "j.tellmark", "--venue", venue, *options, "--json")
    assert (made.json["per"], made.json["venue"]) == (per, venue)


def test_a_new_round_in_its_name_does_not_make_a_file_a_manuscript(campaign, tmp_path):
    marked(campaign, tmp_path, "MS-1", "Ann")
    expected = {
        write_docx(tmp_path / "a" / "MS-1_R2.docx", REPORT): "unsure",
        write_docx(tmp_path / "b" / "MS-1_R2.docx", "Fine by me."): "unsure",
        write_pdf(tmp_path / "MS-1_R2.pdf", title="The authors are unclear"): "unsure",
        write_docx(tmp_path / "MS-1_R1.docx", "Abstract", REPORT, "References"): "manuscript",
    }
    assert {each.path: each.purpose for each in sort_arrivals(campaign, [*expected])} == expected
    write_docx(tmp_path / "MS-1.R1" / "main.docx", "Abstract", "Newts.", "References")
    write_docx(tmp_path / "MS-1.R1" / "response to reviewers.docx", REPORT)
    (folder,) = sort_arrivals(campaign, [tmp_path / "MS-1.R1"])
    assert folder.purpose == "manuscript"


def test_a_review_is_listed_only_in_the_round_whose_mark_it_has(campaign, tmp_path):
    marked(campaign, tmp_path, "MS-1", "Ann")
    (key,) = list_keys(campaign)
    marked(campaign, tmp_path, "MS-1.R1", "Ann")
    detect(campaign, Batch([ReviewRow("MS-1", "Ann", model_text(key.watermark))]))
    (first,), (second,) = (view_round(campaign, 1, number).handouts for number in (1, 2))
    assert (first.review.status, second.review) == ("flagged", None)


def test_a_figure_waits_in_the_inbox_and_a_private_picture_does_not(tmp_path):
    for name in ("MS-1 Figure 1.tif", "Fig2.png", "holiday.png", "passport.jpg", "IMG_0042.jpg"):
        (tmp_path / name).write_bytes(b"picture")
    assert {name for name, *_ in look(tmp_path)} == {"MS-1 Figure 1.tif", "Fig2.png"}


@pytest.mark.parametrize("again", [" (1)", "(2)", "-1", " 2", " - Copy", " copy 2"])
def test_a_file_that_came_twice_is_taken_once(campaign, tmp_path, again):
    marked(campaign, tmp_path, "MS-1", "Ann Lee", "Bo")
    paper = write_pdf(tmp_path / "MS-2.pdf")
    review = write_docx(tmp_path / "MS-1__Ann Lee.docx", REPORT)
    twins = [shutil.copy(each, each.with_stem(each.stem + again)) for each in (paper, review)]
    for dropped in (twins, [*twins, paper, review]):
        taken = {each.path: each.purpose for each in sort_arrivals(campaign, dropped)}
        assert taken == {paper: "manuscript", review: "review"} | dict.fromkeys(twins, "none")
    write_pdf(twins[0], title="Another paper")
    assert [each.purpose for each in sort_arrivals(campaign, [twins[0]])] == ["manuscript"]


@pytest.mark.parametrize("name", ["my comments.docx", "MS-1 report.docx"])
def test_a_review_that_a_colleague_named_and_took_is_left_alone(campaign, tmp_path, name):
    marked(campaign, tmp_path, "MS-1", "Ann", "Bo")
    review = write_docx(tmp_path / name, REPORT)
    named = Arrival(review, Purpose.REVIEW, "MS-1", "Ann", corrected=True)
    take_reviews(campaign, [named], {}, None, test=True)
    (again,) = sort_arrivals(campaign, [review])
    assert again.purpose == "none" and again.problem.endswith("the review of MS-1 by Ann.")
    write_docx(review, REPORT, "This one is Bo's.")
    assert sort_arrivals(campaign, [review])[0].purpose == "review"


def test_a_file_that_was_copied_to_give_it_an_id_keeps_that_name(campaign, tmp_path):
    named = shutil.copy(write_pdf(tmp_path / "paper.pdf"), tmp_path / "paper-7.pdf")
    (arrival,) = sort_arrivals(campaign, [named])
    assert (arrival.path, arrival.purpose) == (named, "manuscript")


def test_a_review_is_read_once_however_many_had_its_name(campaign, tmp_path, monkeypatch):
    marked(campaign, tmp_path, "MS-1", "Ann", "Bo", "Cy")
    for name in ("Ann", "Bo", "Cy"):
        review = write_docx(tmp_path / name / "review.docx", REPORT, f"Yours, {name}")
        named = Arrival(review, Purpose.REVIEW, "MS-1", name, corrected=True)
        take_reviews(campaign, [named], {}, None, test=False)
    monkeypatch.setattr(sorting, "read_reviews", reader := Mock(wraps=sorting.read_reviews))
    (arrival,) = sort_arrivals(campaign, [write_docx(tmp_path / "review.docx", REPORT)])
    assert (arrival.purpose, reader.call_count) == ("review", 1)


@pytest.mark.parametrize("exports", [[["Declined"], ["Agreed"]], [["Declined", "Agreed"]]])
def test_who_declined_and_then_agreed_gets_a_copy(campaign, tmp_path, exports):
    marked(campaign, tmp_path, "A", "Bo", "Di")
    for statuses in exports:
        rows = [["A", "Di", status, ""] for status in statuses]
        header = "manuscript", "reviewer", "status", "review"
        detect(campaign, [write_csv(tmp_path / "export.csv", rows, header)])
    places = pack(campaign, [Wanted(1)], tmp_path / "post", "Ed", zipped=True)
    assert [each.name for each in places] == ["Bo", "Di"]

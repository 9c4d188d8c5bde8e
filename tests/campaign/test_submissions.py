import os
import random
import shutil
import sys
import zipfile

import pymupdf
import pytest

from campaign.marking import run
from support import tellmark, write_pdf
from tellmark.errors import TellmarkError
from tellmark.gui.mark.pending import PendingTable
from tellmark.inputs.values import AssignmentRow
from tellmark.model.findings import Finding
from tellmark.model.submissions import GIVEN_ROLES, Role
from tellmark.steps.audit.auditing import audit
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark, notes
from tellmark.steps.mark.originals import manuscript_again
from tellmark.steps.mark.roles import naming
from tellmark.store.copies import current_copies, read_copies
from tellmark.store.submissions import read_submissions, record_findings

MAIN, FIGURE, SUPPLEMENT, OFFICE = GIVEN_ROLES


def lay_out(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


def sorted_out(intake):
    return {
        (each.id, each.round): "?"
        if each.problem
        else [each.file.file.name, *(o.role for o in each.others)]
        for each in intake.manuscripts
    }


@pytest.mark.parametrize(
    ("stem", "paper", "role"),
    [
        ("conf2027-paper1-supplementary", "conf2027-paper1", SUPPLEMENT),
        ("12_SI_final", "12", SUPPLEMENT),
        ("Table S1", "", SUPPLEMENT),
        ("Supplementary Figure 3", "", SUPPLEMENT),
        ("Response to reviewers", "", SUPPLEMENT),
        ("Fig2b", "", FIGURE),
        ("Figure 1 - the sites", "", FIGURE),
        ("CoverLetter_JEEM", "", OFFICE),
        ("Smith title page", "Smith", OFFICE),
        ("Manuscript (unblinded)", "Manuscript", OFFICE),
        ("Revised manuscript clean", "", MAIN),
        ("SJ-2041_main_text", "SJ-2041", MAIN),
        ("Manuscript with figures", "", MAIN),
        ("Manuscript_without_author_details", "", MAIN),
        ("Manuscript with author details", "Manuscript with", OFFICE),
        ("Manuscript_nonanonymous", "Manuscript", OFFICE),
        ("Supplementary file NOT for review", "Supplementary file", OFFICE),
        ("Table 2 for the editor", "Table 2", OFFICE),
        ("Supplement 1 - confidential", "Supplement 1", OFFICE),
        ("Smith_headshot", "Smith", OFFICE),
        ("Manuscript marked-up", "Manuscript", OFFICE),
        ("Supplementary material, tracked changes", "", SUPPLEMENT),
        ("Supplementary file for review", "", SUPPLEMENT),
        ("Advice for editors of small journals", "Advice for editors of small journals", None),
        ("paper12", "paper12", None),
        ("Supplementary feeding of urban birds", "Supplementary feeding of urban birds", None),
        ("Moths and the water table", "Moths and the water table", None),
        ("SI-2026-0012", "SI-2026-0012", None),
        (
            "Conflicts of interest in trials of statins",
            "Conflicts of interest in trials of statins",
            None,
        ),
    ],
)
def test_what_a_name_says(stem, paper, role):
    assert naming(stem)[:2] == (paper, role)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["paper1.pdf", "paper1-supplementary.pdf", "paper10.pdf", "paper1-ethics.pdf"],
            {
                ("paper1", None): ["paper1.pdf", OFFICE, SUPPLEMENT],
                ("paper10", None): ["paper10.pdf"],
            },
        ),
        (
            ["0007/Manuscript.pdf", "0008/Manuscript.pdf"],
            {("0007", None): ["Manuscript.pdf"], ("0008", None): ["Manuscript.pdf"]},
        ),
        (
            ["Smith/main.docx", "Smith/Figures/map.tif", "Smith/Title page.docx", "Smith/x.docx"],
            {("Smith", None): ["main.docx", FIGURE, OFFICE, OFFICE]},
        ),
        (
            ["0007/R1/Manuscript.pdf", "0007/Round 1/Bees.pdf", "SJ-9.R2/Manuscript.pdf"],
            {
                ("0007", 2): ["Manuscript.pdf"],
                ("0007", 1): ["Bees.pdf"],
                ("SJ-9", 3): ["Manuscript.pdf"],
            },
        ),
        (
            ["7/Manuscript.docx", "7/Manuscript_anonymous.docx"],
            {("7", None): ["Manuscript_anonymous.docx", OFFICE]},
        ),
        (
            ["bees_tracked_changes.pdf", "wasps.pdf", "wasps_tracked_changes.pdf"],
            {
                ("wasps", None): ["wasps.pdf", OFFICE],
                ("bees_tracked_changes", None): ["bees_tracked_changes.pdf"],
            },
        ),
        (["0007/Bees.pdf", "0007/Wasps.pdf"], {("0007", None): "?"}),
        (
            ["2027/bees.pdf", "week3/wasps.pdf"],
            {("bees", None): ["bees.pdf"], ("wasps", None): ["wasps.pdf"]},
        ),
        (["12.pdf", "13_appendix.pdf"], {("12", None): ["12.pdf"], ("13_appendix", None): "?"}),
        (
            ["bees.pdf", "wasps_supplement.pdf"],
            {("bees", None): ["bees.pdf"], ("wasps_supplement", None): "?"},
        ),
        (
            ["12.pdf", "13.pdf", "supplements/12.pdf"],
            {("12", None): ["12.pdf", SUPPLEMENT], ("13", None): ["13.pdf"]},
        ),
    ],
)
def test_files_make_submissions_in_a_folder_and_in_a_zip(campaign, tmp_path, names, expected):
    folder = lay_out(tmp_path / "in", names)
    archive = shutil.make_archive(tmp_path / "all", "zip", folder)
    for given in (folder, tmp_path / archive):
        assert sorted_out(take_in(campaign, [given])) == expected


def test_a_revision_that_a_system_named_is_a_round_of_its_manuscript(campaign, tmp_path):
    for name, pages in (("JX-D-27-00001_reviewer.pdf", 2), ("JX-D-27-00001_R1_reviewer.pdf", 3)):
        run(campaign, [write_pdf(tmp_path / name, pages)])
    (submission,) = read_submissions(campaign)
    assert [each.number for each in submission.rounds] == [1, 2]


def test_every_file_is_accounted_for_and_no_letter_goes_out(campaign, tmp_path):
    stems = ["Manuscript", "12", "12-supp", "13", "Bees", "Fig 1", "Cover letter", "12_title_page"]
    folders = ["", "0007/", "x/", "0007/Figures/"]
    for seed in range(60):
        rng = random.Random(seed)
        names = {
            "".join(map(rng.choice, (folders, stems, (".pdf", ".docx", ".png"))))
            for _ in range(rng.randint(1, 5))
        }
        intake = take_in(campaign, [lay_out(tmp_path / f"case{seed}", names)])
        said = " ".join([*intake.notices, *(why for _, why in intake.failures)])
        placed = {each.file.relative: MAIN for each in intake.manuscripts}
        placed |= {o.file.relative: o.role for each in intake.manuscripts for o in each.others}
        asked = {each.file.relative for each in intake.manuscripts if each.problem}
        for name in names:
            assert name in placed or name in said, names
            if "letter" in name or "title" in name:
                assert placed.get(name, OFFICE) is OFFICE or name in asked, names
            if "supp" in name:
                assert placed.get(name) is not MAIN or name in asked, names


def test_roles_are_recorded_told_and_kept_for_a_later_reviewer(campaign, tmp_path):
    with zipfile.ZipFile(tmp_path / "0007.zip", "w") as archive:
        for name in ("Manuscript.pdf", "Appendix.pdf", "Cover letter.pdf"):
            archive.write(write_pdf(tmp_path / "made" / name, 1, name), name)
    copies = run(campaign, [tmp_path / "0007.zip"], reviewers=("Ann",))
    (submission,) = read_submissions(campaign)
    assert [file.role for file in submission.rounds[0].files] == [MAIN, SUPPLEMENT, OFFICE]
    assert "left out: Cover letter.pdf" in notes(copies)[0]
    (tmp_path / "0007.zip").unlink()
    again = manuscript_again(campaign, submission.rounds[0].id, ("Bo",))
    (later,) = mark(campaign, [again], tmp_path / "out", screen=False)
    assert later.enclosures == copies[0].enclosures
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.pdf")) == [
        "0007_review_copy1.pdf",
        "0007_review_copy2.pdf",
        "Appendix.pdf",
    ]
    (answer,) = audit(campaign, [copies[0].file])
    assert all(check.passed for check in answer.checks)


def test_a_file_that_is_no_longer_for_reviewers_leaves_their_folder(campaign, tmp_path):
    for name in ("Manuscript.pdf", "Appendix A.pdf", "Appendix B.pdf"):
        write_pdf(tmp_path / "0007" / name, 1, name)
    for roles in ({}, {"Appendix B.pdf": OFFICE}):
        intake = take_in(campaign, [tmp_path / "0007"], roles=roles)
        mark(campaign, intake.manuscripts, tmp_path / "out", screen=False)
    assert [each.name for each in tmp_path.glob("out/0007_review_files/*")] == ["Appendix A.pdf"]
    assert (tmp_path / "0007" / "Appendix B.pdf").exists()


def test_another_paper_never_takes_an_id_unasked_and_an_old_file_keeps_its_round(
    campaign, tmp_path
):
    first, second = (
        write_pdf(tmp_path / name / "paper.pdf", 1, name) for name in ("bees", "wasps")
    )
    (copy,) = run(campaign, [first])
    assert run(campaign, [second], round_=1)[0].file is None
    assert run(campaign, [second], round_=2)[0].file.name == "paper_review_round2.pdf"
    assert [(each.round, each.file) for each in run(campaign, [first])] == [(1, copy.file)]


@pytest.mark.parametrize(
    ("opening", "what"), [("Dear Editor", "letter"), ("Supplementary Information:", "supplement")]
)
def test_a_file_that_opens_like_no_manuscript_is_a_question(campaign, tmp_path, opening, what):
    file = write_pdf(tmp_path / "12.pdf", 1, opening)
    (asked,) = run(campaign, [file])
    assert asked.file is None and f"opens like a {what}" in asked.reason
    vouched = take_in(campaign, [file], roles={"12.pdf": MAIN}).manuscripts
    assert mark(campaign, vouched, tmp_path / "out", screen=False)[0].file


def test_a_voided_mark_is_not_made_again(campaign, paper):
    old, kept = run(campaign, [paper], reviewers=("Ann", "Bo"))
    campaign._db.execute("UPDATE marks SET voided_at = 'today' WHERE reviewer = 'Ann'")
    again = {copy.reviewer: copy.file for copy in run(campaign, [paper])}
    assert again["Bo"] == kept.file and again["Ann"] not in (None, old.file)
    assert {copy.file for copy in current_copies(campaign)} == set(again.values())
    (answer,) = audit(campaign, [old.file])
    assert not answer.passed and "voided" in answer.reason


def test_the_sheet_names_a_folder(campaign, tmp_path):
    folder = lay_out(tmp_path / "in", ["smith/bees.docx", "smith/notes.docx"])
    (taken,) = take_in(
        campaign, [folder], [AssignmentRow("Smith", "Ann")], roles={"bees.docx": MAIN}
    ).manuscripts
    assert (taken.id, taken.reviewers, taken.problem) == ("smith", ("Ann",), "")
    with pytest.raises(TellmarkError, match="not among the files"):
        take_in(campaign, [folder], roles={"ees.docx": MAIN})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_is_not_utf_8_stops_nothing(campaign, tmp_path):
    write_pdf(tmp_path / "in" / "bats.pdf", 1, "Bats")
    write_pdf(tmp_path / "in" / "x.pdf", 1).rename(tmp_path / "in" / os.fsdecode(b"m\xfcller.pdf"))
    done = tellmark("mark", campaign.path, tmp_path / "in", "--out", tmp_path / "out", "--json")
    assert [copy["manuscript"] for copy in done.json["copies"]] == ["bats", "müller"]
    assert done.returncode == 0
    assert tellmark("audit", campaign.path, tmp_path / "in", tmp_path / "out").returncode == 0


def test_the_list_asks_about_roles_and_a_changed_file(window, campaign, tmp_path):
    main = write_pdf(tmp_path / "0007" / "Manuscript.pdf", 1)
    run(campaign, [main.parent])
    write_pdf(main, 1, "Revised")
    write_pdf(main.with_name("Ethics.pdf"), 1, "Ethics")
    window.open_campaign(campaign.path)
    window.settle()
    table = PendingTable(window.session)
    table.take(take_in(campaign, [main.parent]))
    assert "Not the file that was marked" in table.trouble
    table.selectRow(0)
    dialog = table.edit_files()
    dialog.roles[1].setCurrentIndex(GIVEN_ROLES.index(Role.SUPPLEMENT))
    dialog.revision.click()
    dialog.accept()
    assert table.trouble == ""
    (copy,) = mark(campaign, table.rows, tmp_path / "out", screen=False)
    assert (copy.round, [path.name for path in copy.enclosures]) == (2, ["Ethics.pdf"])


def test_the_window_asks_which_is_the_main_text_in_its_own_words(window, campaign, tmp_path):
    for name in ("Manuscript; final.pdf", "Main text.pdf"):
        write_pdf(tmp_path / "0007" / name, 1, name)
    window.open_campaign(campaign.path)
    window.settle()
    table = PendingTable(window.session)
    table.take(take_in(campaign, [tmp_path / "0007"]))
    assert "Manuscript; final.pdf" in table.trouble and "--role" not in table.trouble
    assert table.trouble.endswith("the main text. Double-click here to say which is the main text.")


def test_a_corrected_figure_takes_the_old_one_s_place(campaign, tmp_path):
    write_pdf(tmp_path / "0007" / "Manuscript.pdf", 1, "Bees")
    for content in (b"with a patient's name", b"without it"):
        (tmp_path / "0007" / "Fig1.png").write_bytes(content)
        mark(campaign, take_in(campaign, [tmp_path / "0007"]).manuscripts, tmp_path / "out")
    (figure,) = tmp_path.glob("out/0007_review_files/*")
    assert (figure.name, figure.read_bytes()) == ("Fig1.png", b"without it")


@pytest.mark.parametrize(
    "name",
    [
        "Ethics approval scan.jpg",
        "ORCID screenshot.png",
        "Figures/Permission letter from the publisher.pdf",
        "Supplementary/iThenticate report.pdf",
        "Supplementary/Manuscript with figures.pdf",
        "For editor only/Table 1.pdf",
        "Do not send/Fig 9.png",
        "Confidential/Table 1.pdf",
        "Old/Manuscript.pdf",
        "Earlier journal/Their reports.pdf",
    ],
)
def test_paperwork_and_a_second_text_stay_in_the_office(campaign, tmp_path, name):
    for each in ("Manuscript.pdf", name):
        write_pdf(tmp_path / "0007" / each, 1, each)
    (manuscript,) = take_in(campaign, [tmp_path / "0007"]).manuscripts
    assert manuscript.file.file.name == "Manuscript.pdf"
    assert [each.role for each in manuscript.others] == [OFFICE]


def test_joining_shows_no_layer_that_was_off_and_redraws_no_svg(campaign, tmp_path):
    write_pdf(tmp_path / "0007" / "Manuscript.pdf", 1, "Bees")
    (tmp_path / "0007" / "Fig1.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    with pymupdf.open() as document:
        page = document.new_page()
        for top, text, on in (
            (100, "Hives by site", True),
            (200, "Drafted at our own lab.", False),
        ):
            page.insert_text((72, top), text, oc=document.add_ocg(text, on=on))
        document.save(tmp_path / "0007" / "Appendix.pdf")
    (copy,) = run(campaign, [tmp_path / "0007"], pdf=True, screen=True)
    with pymupdf.open(copy.file) as joined:
        assert "Hives" in joined[1].get_text() and "Drafted" not in joined[1].get_text()
    assert [alarm.kind for alarm in copy.alarms] == ["layer"]
    assert [file.name for file in copy.enclosures] == ["Fig1.svg"]


@pytest.mark.parametrize(
    "stem",
    [
        *("signed", "12_signed", "portrait", "permissions", "confidential", "Vaccine passport"),
        *("ORCID adoption in Africa", "Nonblind deconvolution", "A guide for editors"),
        *("Ethics approval delays", "Manuscript with author names", "12_with_affiliations"),
    ],
)
def test_a_word_that_may_describe_the_paper_itself_does_not_keep_it_back(campaign, tmp_path, stem):
    (manuscript,) = take_in(campaign, [write_pdf(tmp_path / f"{stem}.pdf", 1)]).manuscripts
    assert (manuscript.id, manuscript.problem) == (stem, "")


def test_a_screening_that_failed_is_tried_again(campaign, paper, tmp_path):
    manuscripts = take_in(campaign, [paper]).manuscripts
    mark(campaign, manuscripts, tmp_path / "out", screen=False)
    (copy,) = read_copies(campaign)
    failure = Finding(1, "unexamined", "It took too long.", "alarm", None)
    with campaign.writing():
        record_findings(campaign, copy.mark.round_id, copy.source_digest, [failure])
    for screen, alarms in ((False, (failure,)), (True, ())):
        assert mark(campaign, manuscripts, tmp_path / "out", screen=screen)[0].alarms == alarms


@pytest.mark.parametrize(
    "names",
    [
        ["MOTH27/call.pdf", "MOTH27/first track/bees.pdf", "MOTH27/second track/wasps.pdf"],
        ["in/0007/Form.pdf", "in/0007/Uploads/Manuscript.pdf"],
        ["in/Confidential/12.pdf", "in/Confidential/13.pdf"],
    ],
)
def test_a_folder_alone_keeps_no_paper_back(campaign, tmp_path, names):
    files = {write_pdf(tmp_path / name, 1, name).name for name in names}
    found = take_in(campaign, [tmp_path / names[0].split("/")[0]]).manuscripts
    assert {each.file.file.name for each in found if not each.problem} == files

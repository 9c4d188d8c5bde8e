import docx
import pymupdf
import pytest

from campaign.marking import run
from support import write_pdf
from tellmark.inputs.values import AssignmentRow
from tellmark.model.submissions import Role, SubmissionFile
from tellmark.sources import Source
from tellmark.steps.mark.joining_files import JoinJob
from tellmark.steps.mark.manuscripts import take_in
from tellmark.steps.mark.marking import mark

TITLE_PAGE = [
    "Grazing and soil moisture in upland meadows",
    "Sample Author 1, Other Author 2",
    "1 Department of Ecology, Sample University, 12 Sample Road",
    "Corresponding author: author@example.org",
]
PROSE = ["We measured the soil of forty meadows in each of three dry summers."] * 15


def written(path, pages):
    if path.suffix == ".docx":
        document = docx.Document()
        for line in (line for page in pages for line in page):
            document.add_paragraph(line)
    else:
        document = pymupdf.open()
        for page in pages:
            document.new_page().insert_text((72, 72), "\n".join(page))
    document.save(path)
    return path


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
@pytest.mark.parametrize(
    ("pages", "asked"),
    [
        ([TITLE_PAGE], True),
        ([TITLE_PAGE, ["Acknowledgements", *PROSE]], True),
        ([[*TITLE_PAGE, "Running title: Grazing", "Abstract", *PROSE]], True),
        ([TITLE_PAGE, PROSE], False),
        ([[*TITLE_PAGE, "Abstract", *PROSE]], False),
        ([["Title page", *TITLE_PAGE], ["1. Introduction", *PROSE]], False),
    ],
)
def test_a_title_page_with_no_body_is_a_question(campaign, tmp_path, suffix, pages, asked):
    (copy,) = run(campaign, [written(tmp_path / f"Document1{suffix}", pages)])
    assert (copy.file is None, "title page" in copy.reason) == (asked, asked)


def test_figures_are_joined_in_the_order_of_their_numbers(campaign, tmp_path):
    names = ["Figure 1.png", "Fig2a.tif", "figure 2b.png", "MS-140 Fig3.png", "Fig10.png"]
    files = [SubmissionFile(Source(tmp_path / name), name, Role.FIGURE) for name in names]
    main = SubmissionFile(Source(tmp_path / "text 99.pdf"), "text", Role.MAIN)
    assert JoinJob.of(campaign, [main, *files[::-1]]).files == (main, *files)


@pytest.mark.parametrize(
    ("stem", "meant"),
    [
        ("JUE-2026-017 Müller et al (1)", "JUE-2026-017"),
        ("Müller_jue-2026-017_final", "jue-2026-017"),
        ("JUE-2026-017-Müller", "JUE-2026-017"),
        ("1042 Müller", "1042"),
        ("JUE-2026-0171 Müller", None),
        ("JUE-2026-099 comment on JUE-2026-017", None),
        ("Müller et al (1)", None),
        ("A survey of 1042 farms", None),
    ],
)
def test_an_assigned_id_is_found_among_other_words(campaign, tmp_path, stem, meant):
    rows = [AssignmentRow(name, "Ann") for name in ("JUE-2026-017", "1042", "1")]
    (found,) = take_in(campaign, [write_pdf(tmp_path / f"{stem}.pdf")], rows).manuscripts
    assert (found.id, found.reviewers) == ((meant, ("Ann",)) if meant else (stem, ()))


def test_two_files_with_one_id_in_their_names_do_not_both_go_out(campaign, tmp_path):
    files = [write_pdf(tmp_path / f"MS-17 {word}.pdf", 3, word) for word in ("Müller", "ethics")]
    intake = take_in(campaign, files, [AssignmentRow("MS-17", "Ann")])
    copies = mark(campaign, intake.manuscripts, tmp_path / "out", screen=False)
    assert [copy.file for copy in copies] == [None, None]

"""An invented journal's two rounds, through the real window, from OJS exports to a decided case."""

import csv
import re
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from office.driving import cells, choose_in_menu, open_dialog, press, show_tab
from office.journal import complaint, pdf_text
from support import HUMAN_TEXT, model_text, write_pdf
from tellmark.steps.records.receipts import verify_opening
from tellmark.store.copies import current_copies
from tellmark.store.opening import open_campaign

OJS_SAMPLE = Path(__file__).parents[1] / "reviews" / "fixtures" / "ojs.csv"


class Ojs:
    """The review report as OJS exports it: a reviewer's comments of all rounds on each of their rows."""

    def __init__(self, path):
        self.path, self.comments = path, {}

    def assign(self, manuscript, reviewer, round_):
        self.comments[manuscript, reviewer, round_] = ""

    def export(self):
        with OJS_SAMPLE.open(encoding="utf-8-sig", newline="") as file:
            sample = next(csv.DictReader(file))
        with self.path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, sample)
            writer.writeheader()
            for (manuscript, reviewer, round_), text in self.comments.items():
                theirs = [
                    t for key, t in self.comments.items() if t and key[:2] == (manuscript, reviewer)
                ]
                row = {
                    "Round": round_,
                    "Submission ID": manuscript,
                    "Reviewer": reviewer,
                    "Given Name": "Sample",
                    "Family Name": reviewer.title(),
                    "Email": f"{reviewer}@example.org",
                    "Date Completed": sample["Date Completed"] if text else "",
                    "Recommendation": sample["Recommendation"] if text else "",
                    "Comments On Submission": "; ".join(f"<p>{each}</p>" for each in theirs),
                }
                writer.writerow(sample | row)
        return self.path


def hidden_citation(copy):
    """What a model finds in the file that it is given."""
    return re.search(r"Following (\S+ et al\. \(\d{4}\))", pdf_text(copy))[1]


def send_out(window, files, answers, receipt):
    window.take_files(files)
    window.settle()
    press(window, open_dialog(window).go)
    answers.append(receipt)
    choose_in_menu(window, "Receipt…")
    with open_campaign(window.session.path) as campaign:
        copies = current_copies(campaign)
    return {
        (c.mark.manuscript, c.mark.reviewer, c.mark.round): hidden_citation(c.file) for c in copies
    }


def take_back(window, export):
    tab = show_tab(window, "Detect")
    window.take_files([export])
    window.settle()
    dialog = open_dialog(window)
    assert "export of OJS" in cells(dialog.files)[0][-1]
    press(window, dialog.go)
    return tab


def test_two_rounds_from_an_ojs_export_to_a_decided_case(window, answers, tmp_path):
    choose_in_menu(window, "New campaign…")
    answers.append(tmp_path / "Tides.tellmark")
    press(window, open_dialog(window).ok)
    ojs = Ojs(tmp_path / "reviews-20260401.csv")

    # Round 1: people write all four reviews, and one of them reports the hidden line.
    for pair in (("41", "imunoz"), ("41", "bokafor"), ("42", "tlind"), ("42", "zweiss")):
        ojs.assign(*pair, 1)
    for number in (41, 42):
        write_pdf(tmp_path / "first" / f"{number}-Article Text-18{number}-1-4-20260301.pdf", 2)
    marks = send_out(window, [tmp_path / "first", ojs.export()], answers, tmp_path / "march.txt")
    assert marks.keys() == ojs.comments.keys()
    ojs.comments = dict.fromkeys(marks, HUMAN_TEXT)
    ojs.comments["42", "tlind", 1] = complaint(marks["42", "tlind", 1])
    take_back(window, ojs.export())
    cases = show_tab(window, "Cases")
    assert cells(cases.table) == [("42", "1", "Sample Tlind", "Held", "Undecided")]
    cases.decision.person.setText("Ed Itor")
    press(window, cases.decision.decide["dismissed"])
    press(window, cases.cleared)

    # Round 2: a revision of 41 goes to the same two, and one gives their copy to a model.
    for reviewer in ("imunoz", "bokafor"):
        ojs.assign("41", reviewer, 2)
    revision = write_pdf(tmp_path / "41-Article Text-205-1-4-20260501.pdf", 21, "Moths, revised")
    receipt = tmp_path / "may.txt"
    marks = send_out(window, [revision, ojs.export()], answers, receipt)
    assert marks.keys() == ojs.comments.keys()
    ojs.comments["41", "imunoz", 2] = "The revision answers each of the points that I raised."
    ojs.comments["41", "bokafor", 2] = model_text(marks["41", "bokafor", 2])
    detect = take_back(window, ojs.export())
    press(window, detect.reader.open_case)
    assert window.workspace.tab is cases
    assert cells(cases.table) == [
        ("42", "1", "Sample Tlind", "Held", "Dismissed"),
        ("41", "2", "Sample Bokafor", "Flagged", "Undecided"),
    ]
    assert cases.table.current.result.reviewer == "bokafor"
    assert "41_review_round2_copy2.pdf" in cases.view.origin.toPlainText()

    # The editor asks first, and decides after the reply.
    press(window, cases.letter)
    letter = open_dialog(window)
    press(window, letter.copy)
    letter.reject()
    assert marks["41", "bokafor", 2] in QGuiApplication.clipboard().text()
    press(window, cases.decision.decide["waiting"])
    cases.decision.note.setPlainText("Replied that a model drafted it.")
    press(window, cases.decision.decide["confirmed"])
    assert cells(cases.table)[1][-1] == "Confirmed"
    assert cases.summary.text() == "2 cases, 0 still open"

    # What an appeal would get.
    answers += [tmp_path / "evidence.pdf", tmp_path / "opening.txt"]
    press(window, cases.evidence_pdf)
    press(window, cases.opening)
    evidence = pdf_text(tmp_path / "evidence.pdf")
    assert "Confirmed, by Ed Itor" in evidence and "a model drafted it" in evidence
    assert not any(name in evidence for name in ("imunoz", "tlind", "zweiss"))
    for deposited in (tmp_path / "march.txt", receipt):  # one receipt covers later marks too
        verified = verify_opening(deposited, tmp_path / "opening.txt")
        assert verified.entry is not None
        assert verified.facts["watermarks"] == [marks["41", "bokafor", 2]]

    cases.pages.setCurrentWidget(cases.by_manuscript)
    window.settle()
    short = [(*row[:2], row[-1]) for row in cells(cases.by_manuscript.table) if row[-1]]
    assert short == [("41", "2", "Needs 1 more")]

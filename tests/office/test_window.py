from PySide6.QtGui import QGuiApplication

from office.driving import cells, choose_in_menu, open_dialog, press
from office.journal import BOLA, TOVE, ZOE, Journal
from support import HUMAN_TEXT
from tellmark.steps.cases.letters import LETTERS, read_templates
from tellmark.steps.cases.totals import required_reviews
from tellmark.steps.people.policy import permitted_reviewers
from tellmark.store.history import read_history
from tellmark.store.opening import open_campaign
from tellmark.store.people import read_people


def test_the_cases_tab(window, campaign, answers, tmp_path):
    tab = window.visit(campaign.path, "Cases")
    assert tab.empty.isVisible()
    journal = Journal(campaign).with_three_reviews()
    (later,) = journal.receive(("41", BOLA, HUMAN_TEXT))
    window.session.go_to.emit("Cases", later.id)
    window.settle()
    assert tab.dossier.case.result.id == journal.held
    assert HUMAN_TEXT in tab.view.parts.toPlainText()

    # A half-written note stays with its own case.
    panel = tab.decision
    panel.note.setPlainText("<b>Thanked</b> him.")
    tab.table.selectRow(0)
    assert not any(button.isEnabled() for button in panel.decide.values())
    window.settle()
    assert panel.note.toPlainText() == "" and not panel.undo.isEnabled()
    tab.table.selectRow(1)
    window.settle()

    panel.person.setText(" ")
    press(window, panel.decide["dismissed"])
    assert "your name" in str(window.failures.pop())
    panel.person.setText("Ed Itor")
    panel.decide["dismissed"].click()
    press(window, panel.decide["dismissed"])  # a double click records one decision
    ((event,),) = read_history(campaign).values()
    assert (event.action, event.person, event.note) == (
        "dismissed",
        "Ed Itor",
        "<b>Thanked</b> him.",
    )
    assert panel.note.toPlainText() == "" and "<b>Thanked</b>" in panel.history.toPlainText()
    assert window.session.person == "Ed Itor"

    press(window, panel.undo)
    assert [row[-1] for row in cells(tab.table)] == ["Undecided", "Undecided"]
    press(window, panel.decide["dismissed"])
    press(window, tab.only_open)
    press(window, tab.cleared)  # it stays open until its authors are cleared
    assert [row[2] for row in cells(tab.table)] == [ZOE]
    assert tab.dossier.case.result.id == journal.flagged
    answers.append(tmp_path / "proof.txt")
    press(window, tab.opening)
    assert journal.marks["41", ZOE] in (tmp_path / "proof.txt").read_text("utf-8")

    tab.pages.setCurrentWidget(tab.by_manuscript)
    window.settle()
    tab.by_manuscript.required.setValue(5)
    window.settle()
    assert required_reviews(campaign) == 5
    assert cells(tab.by_manuscript.table)[0][-1] == "Needs 2 more"
    answers.append(tmp_path / "cases.csv")
    choose_in_menu(window, "Export from this tab…")
    assert "Dismissed,Ed Itor" in (tmp_path / "cases.csv").read_text("utf-8")


def test_the_campaign_menu(window, campaign, journal, answers, paper, tmp_path):
    tab = window.visit(campaign.path, "Cases")
    answers.append(tmp_path / "safe.tellmark")
    choose_in_menu(window, "Back up…")

    choose_in_menu(window, "Letters and notices…")
    letters = open_dialog(window)
    letters.names.setCurrentRow(list(LETTERS).index("authors"))
    letters.editor.setPlainText("Our bound: {guarantee}")
    press(window, letters.copy)
    assert "1 in 1,000" in QGuiApplication.clipboard().text()
    answers.append(False)
    letters.reject()  # asks, since the change is not kept yet
    press(window, letters.keep)
    assert read_templates(campaign)["authors"] == "Our bound: {guarantee}"
    press(window, letters.restore)
    press(window, letters.keep)
    assert read_templates(campaign)["authors"] == LETTERS["authors"].default
    letters.reject()

    choose_in_menu(window, "Reviewers…")
    people = open_dialog(window)
    for name in ("okaforth", "New Comer"):
        people.search.setText(name)
        press(window, people.policy)
    assert permitted_reviewers(campaign) == [BOLA, "New Comer"]
    assert [row[2] for row in cells(tab.table)] == [ZOE]

    people.search.setText(TOVE)
    press(window, people.accessible)
    asking = open_dialog(window)
    asking.manuscript.setText("41")
    answers += [tmp_path / "out", paper, tmp_path / "out"]
    press(window, asking.issue)
    assert "give its original PDF" in asking.problem.text()
    press(window, asking.find_original)
    assert (tmp_path / "out" / "41_review_accessible.pdf").read_bytes() == paper.read_bytes()
    assert "still tested" in people.status.text() and cells(people.table)[0][-1] == "1"

    people.other_names.setText(BOLA)  # typed for Tove, so it must not be erased along with Zoë
    people.search.setText(ZOE)
    answers += [tmp_path / "zoe.xlsx", False]
    press(window, people.export)
    press(window, people.erase)
    assert (
        ZOE in {each.name for each in read_people(campaign).values()}
        and (tmp_path / "zoe.xlsx").exists()
    )
    answers.append(True)
    press(window, people.erase)
    assert {row[0] for row in cells(people.table)} == {BOLA, TOVE, "New Comer"}
    assert tab.empty.isVisible() and tab.dossier is None
    people.reject()
    with open_campaign(tmp_path / "safe.tellmark") as backup:
        assert ZOE in {each.name for each in read_people(backup).values()}

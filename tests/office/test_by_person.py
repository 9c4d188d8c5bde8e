"""One letter and one decision for several cases; reply dates, appeals, and the authors."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from office.driving import cells, choose_in_menu, open_dialog, press
from office.journal import BOLA, TOVE, ZOE, pdf_text
from support import draw, model_text, tellmark
from tellmark.errors import TellmarkError
from tellmark.gui.office.menu import mend_manuscript
from tellmark.inputs.values import AssignmentRow
from tellmark.model.cases import Action, spelt_date
from tellmark.reports.case import write_case_pdf
from tellmark.reports.export import write_report
from tellmark.steps.cases import decisions
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.cases.letters import case_letter, case_letters, save_templates
from tellmark.steps.create import change_settings
from tellmark.steps.keys import draw_keys
from tellmark.store.history import append_event
from tellmark.store.mends import read_mends

IN_A_WEEK = date.today() + timedelta(days=7)


@pytest.fixture
def both(journal):
    """Two flagged reviews by Zoë, the second under another spelling."""
    campaign = journal.campaign
    change_settings(campaign, replace(campaign.settings, venue="Moth Letters"))
    draw_keys(campaign, [AssignmentRow("52", ZOE, title="Wings at dusk")])
    (second,) = journal.receive(("52", "WEISSQUILL, Zoe", model_text(draw(campaign)["52", ZOE])))
    return [journal.flagged, second.id]


def test_one_letter_covers_a_persons_cases(journal, both):
    letter = case_letter(journal.campaign, both[::-1], "Ed", due_on=IN_A_WEEK)
    for words in (f"Dear {ZOE},", "“Wings at dusk”", "Moth Letters", spelt_date(IN_A_WEEK)):
        assert words in letter
    assert journal.marks["41", ZOE] in letter and journal.marks["52", ZOE] in letter
    with pytest.raises(TellmarkError, match="not all one reviewer's"):
        case_letter(journal.campaign, [journal.flagged, journal.held])


def test_the_letters_follow_the_case_through_an_appeal(journal, both):
    campaign = journal.campaign
    with pytest.raises(TellmarkError, match="nothing to appeal"):
        decisions.decide_all(campaign, both, Action.APPEALED, "Ed")
    for action, first, is_open in (
        (Action.WAITING, "flagged", True),
        (Action.CONFIRMED, "confirmed", False),
        (Action.APPEALED, "appeal", True),
        (Action.DISMISSED, "dismissed", False),
    ):
        cases = decisions.decide_all(campaign, both, action, "Ed")
        assert [(case.state, case.unsettled) for case in cases] == [(action, is_open)] * 2
        letters = case_letters(campaign, both)
        assert next(iter(letters)) == first and "{" not in "".join(letters.values())


def test_a_decision_for_several_is_all_or_none(journal, both):
    decisions.decide(journal.campaign, both[0], Action.CONFIRMED, "Ed")
    for action, reviews in ((Action.APPEALED, both), (Action.CONFIRMED, [both[1], journal.held])):
        with pytest.raises(TellmarkError):
            decisions.decide_all(journal.campaign, reviews, action, "Ed")
    states = [case.state for case in decisions.list_cases(journal.campaign)]
    assert states == ["confirmed", "undecided", "undecided"]


def test_a_late_reply_gets_a_reminder(journal):
    campaign, yesterday = journal.campaign, date.today() - timedelta(days=1)
    with pytest.raises(TellmarkError, match="has passed"):
        decisions.decide(campaign, journal.flagged, Action.WAITING, "Ed", due_on=yesterday)
    append_event(campaign, journal.flagged, Action.WAITING, "Ed", "", None, yesterday)
    assert decisions.find_case(campaign, journal.flagged).is_overdue
    assert "have not heard" in case_letter(campaign, [journal.flagged])


def test_authors_learn_nothing_of_the_reviewer(journal):
    campaign = journal.campaign
    decisions.decide(campaign, journal.held, Action.CONFIRMED, "Ed")
    letters = case_letters(campaign, [journal.held])
    to_authors = letters["authors-cleared"] + letters["authors-outcome"]
    assert BOLA not in to_authors and journal.marks["41", BOLA] not in to_authors
    with pytest.raises(TellmarkError, match="cannot fill in"):
        save_templates(campaign, {"authors-outcome": "{reviewer}"})


def test_the_wording_that_an_office_saved_with_the_first_release_is_used(journal, both):
    campaign = journal.campaign
    old = "{reviewer}|{manuscript}|{round}|{watermark}|{sender}"
    save_templates(campaign, {"flagged": old, "held": "Thanks, {reviewer}."})
    marks = f"{journal.marks['41', ZOE]} and {journal.marks['52', ZOE]}"
    assert case_letter(campaign, both, "Ed") == f"{ZOE}|41 and 52|1|{marks}|Ed"
    assert case_letter(campaign, [journal.held]) == f"Thanks, {BOLA}."


def test_a_conflict_leaves_a_case_undecided(journal):
    decisions.decide(journal.campaign, journal.flagged, Action.CONFIRMED, "Ed")
    append_event(journal.campaign, journal.flagged, Action.CONFLICT, "", "", None)
    assert decisions.find_case(journal.campaign, journal.flagged).state == "undecided"


def test_every_report_says_why_a_review_is_held(journal, tmp_path):
    dossier = read_dossier(journal.campaign, journal.held)
    write_report(journal.campaign, tmp_path / "all.pdf")
    write_case_pdf(journal.campaign, journal.held, tmp_path / "case.pdf")
    shown = tellmark("cases", "show", journal.campaign.path, journal.held).stdout
    for text in (pdf_text(tmp_path / "all.pdf"), pdf_text(tmp_path / "case.pdf"), shown):
        assert dossier.case.result.reason in text and "Held for" in text
        assert dossier.evidence.hold_words[0][:60] in text


def test_the_commands_take_several_cases(journal, both):
    path, numbers = journal.campaign.path, ",".join(map(str, both))
    done = tellmark(
        "cases", "decide", path, numbers, "waiting", "--due", IN_A_WEEK, "--by", "Ed", "--json"
    )
    assert [case["due_on"] for case in done.json["cases"]] == [str(IN_A_WEEK)] * 2
    assert len(tellmark("cases", "list", path, "--reviewer", ZOE, "--json").json["cases"]) == 2
    letter = tellmark("letters", "write", path, numbers, "--letter", "reminder").stdout
    assert "have not heard" in letter and spelt_date(IN_A_WEEK) in letter


def test_one_page_for_a_person(window, journal, both):
    tab = window.visit(journal.campaign.path, "Cases")
    press(window, tab.by_person)
    assert [row[0] for row in cells(tab.table)] == ["41", "52"]
    assert tab.several.isVisible() and "Wings at dusk" in tab.several.toPlainText()
    tab.decision.due.day = IN_A_WEEK
    press(window, tab.letter)
    letter = open_dialog(window)
    assert spelt_date(IN_A_WEEK) in letter.editor.toPlainText()
    letter.reject()
    press(window, tab.decision.decide["waiting"])
    assert [row[-1] for row in cells(tab.table)] == [f"Due {IN_A_WEEK.day} {IN_A_WEEK:%b}"] * 2
    press(window, tab.decision.undo)
    assert [row[-1] for row in cells(tab.table)] == ["Undecided"] * 2

    press(window, tab.by_person)
    tab.table.selectRow(1)
    window.settle()
    press(window, tab.cleared)
    assert not tab.cleared.isVisible() and "Authors cleared" in tab.decision.history.toPlainText()


def test_mending_in_the_window(window, journal, answers):
    campaign = journal.campaign
    tab = window.visit(campaign.path, "Cases")
    mend_manuscript(window, window.session, "41")
    window.settle()
    form = open_dialog(window)
    form.new_id.setText("41.R1")
    press(window, form.go)
    assert "means round 2" in form.problem.text()
    form.new_id.setText("14")
    press(window, form.go)
    assert [row[0] for row in cells(tab.table)] == ["14", "14"]

    choose_in_menu(window, "Reviewers…")
    people = open_dialog(window)
    people.search.setText(TOVE)
    window.settle()
    press(window, people.mend)
    form = open_dialog(window)
    form.mistakes.setCurrentRow(1)
    assert form.others.search.isVisible()
    form.mistakes.setCurrentRow(0)
    form.name.setText("Tove Lind")
    press(window, form.go)
    assert people.names.toPlainText().split("\n") == ["Tove Lind", TOVE]
    people.scope.setCurrentIndex(1)
    press(window, people.policy)
    assert people.table.current.permitted_for == ("14",) and not people.table.current.permitted
    people.reject()

    choose_in_menu(window, "Imports and mends…")
    record = open_dialog(window)
    record.imports.selectRow(0)
    answers.append(True)
    press(window, record.withdraw)
    assert [row[2] for row in cells(record.mends)] == [m.sentence for m in read_mends(campaign)][
        ::-1
    ]
    assert len(record.mends.rows) == 3
    record.reject()

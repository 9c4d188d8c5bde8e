import random
import sqlite3

import pytest

from office.journal import BOLA, TOVE, ZOE, Journal
from support import HUMAN_TEXT, draw, look_alikes, model_text
from tellmark.errors import TellmarkError
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.cases.totals import set_required_reviews, totals
from tellmark.steps.detect.ledger import Request
from tellmark.steps.people.policy import set_permitted
from tellmark.store.history import read_history


def listed(campaign):
    return [(c.result.reviewer, c.result.status, c.state) for c in cases.list_cases(campaign)]


def test_flagged_and_held_reviews_are_the_cases(campaign, journal):
    assert listed(campaign) == [(ZOE, "flagged", "undecided"), (BOLA, "held", "undecided")]
    for number in (journal.human, 99, -1, 10**30):
        with pytest.raises(TellmarkError, match="has no case"):
            cases.decide(campaign, number, "confirmed", "Ed Itor")


def test_any_run_of_decisions_notes_and_undos_behaves_as_a_stack(campaign, journal):
    rng, stack, steps = random.Random(4), [], 0
    with campaign.writing():
        while steps < 120:
            action = rng.choice(
                ["waiting", "confirmed", "dismissed", "note", "undo", "undo", "undo"]
            )
            if action == "undo" and not stack:
                with pytest.raises(TellmarkError, match="no decision or note"):
                    cases.undo(campaign, journal.flagged, "Ed")
                continue
            steps += 1
            if action == "undo":
                stack.pop()
                cases.undo(campaign, journal.flagged, "Ed")
            elif action == "note":
                stack.append(None)
                cases.add_note(campaign, journal.flagged, "Ed", "Rang them.")
            else:
                stack.append((action, f"Editor {steps}"))
                cases.decide(campaign, journal.flagged, *stack[-1])
            decision = cases.read_decisions(campaign).get(journal.flagged)
            expected = next(filter(None, reversed(stack)), None)
            assert (decision and (decision.state, decision.person)) == expected
    assert len(read_history(campaign)[journal.flagged]) == steps


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM history",
        "UPDATE history SET note = 'never said'",
        "UPDATE history SET person = 'somebody else'",
        "UPDATE history SET action = 'dismissed' WHERE id = 1",
        "REPLACE INTO history VALUES (2, 1, 'dismissed', '', NULL, 'x', 'now', NULL)",
        "REPLACE INTO history VALUES (NULL, 1, 'undo', '', 1, 'x', 'now', NULL)",
        "DELETE FROM parts",
    ],
)
def test_sqlite_itself_keeps_the_history(campaign, journal, statement):
    cases.decide(campaign, journal.flagged, "confirmed", "Ed Itor", "They agreed.")
    cases.undo(campaign, journal.flagged, "Ed Itor")
    before = read_history(campaign)
    with pytest.raises(sqlite3.IntegrityError):
        campaign._db.execute(statement)
    assert read_history(campaign) == before


@pytest.mark.parametrize(
    ("state", "person", "note", "cure"),
    [
        ("guilty", "Ed", "", "choose from"),
        ("confirmed", " ", "", "your name"),
        ("confirmed", "Ed", "x" * 20_001, "split it"),
    ],
    ids=["state", "person", "note"],
)
def test_a_bad_decision_records_nothing(campaign, journal, state, person, note, cure):
    with pytest.raises(TellmarkError, match=cure):
        cases.decide(campaign, journal.flagged, state, person, note)
    assert read_history(campaign) == {}


def test_undo_does_not_take_back_what_a_colleague_added_meanwhile(campaign, journal):
    cases.decide(campaign, journal.flagged, "waiting", "Ed")
    (seen,) = read_dossier(campaign, journal.flagged).history
    cases.decide(campaign, journal.flagged, "dismissed", "Col League")
    with pytest.raises(TellmarkError, match="changed meanwhile"):
        cases.undo(campaign, journal.flagged, "Ed", seen.id)


def test_a_case_with_history_outlives_a_permission(campaign, journal):
    cases.decide(campaign, journal.flagged, "waiting", "Ed")
    set_permitted(campaign, [ZOE])
    set_permitted(campaign, [BOLA])
    assert listed(campaign) == [(ZOE, "permitted", "waiting")]
    dossier = read_dossier(campaign, journal.flagged)
    assert dossier.evidence.found[0].watermark == journal.marks["41", ZOE]
    assert not dossier.guarantee and "not flagged or held at present" in dossier.cautions[0]
    with pytest.raises(TellmarkError, match="cannot be confirmed"):
        cases.decide(campaign, journal.flagged, "confirmed", "Ed")
    assert cases.decide(campaign, journal.flagged, "dismissed", "Ed").state == "dismissed"


def test_a_case_from_another_method_stays_but_borrows_no_guarantee(campaign):
    # A hundred look-alikes are within `single`'s limit, and far beyond this budget.
    marks = draw(campaign, ("7", ZOE))
    others = " ".join(f"See {other}." for other in look_alikes(campaign, 100, step=1_001))
    row, journal = ("7", ZOE, f"{others} {others} See {marks['7', ZOE]}."), Journal(campaign)
    (result,) = journal.receive(row, request=Request("single"))
    cases.add_note(campaign, result.id, "Ed", "Looked odd.")
    assert "no guarantee for the campaign" in read_dossier(campaign, result.id).guarantee
    journal.receive(row, request=Request("bonferroni", alpha=1e-6))
    assert listed(campaign) == [(ZOE, "set_aside", "undecided")]
    assert read_dossier(campaign, result.id).guarantee == ""


def test_later_texts_belong_to_the_case_of_the_first(campaign, journal):
    (later,) = journal.receive(("41", ZOE, HUMAN_TEXT), where="april.csv, row 2")
    journal.receive(journal.rows[0], journal.rows[0])
    dossier = read_dossier(campaign, later.id)
    assert dossier.case.result.id == journal.flagged
    assert dossier.evidence.text == journal.rows[0][2]
    assert [(t.found_in, t.text) for t in dossier.other_parts] == [("april.csv, row 2", HUMAN_TEXT)]
    assert len(cases.list_cases(campaign)) == 2


def test_totals(campaign, journal):
    marks = draw(campaign, ("42", ZOE), ("42", TOVE), ("43", TOVE))
    second, *_ = journal.receive(
        ("42", ZOE, model_text(marks["42", ZOE])),
        ("42", TOVE, HUMAN_TEXT),
        ("42", TOVE, f"{HUMAN_TEXT} Revised."),
    )
    for number in (journal.flagged, second.id):
        cases.decide(campaign, number, "confirmed", "Ed")
    found = totals(campaign)
    assert found.statuses == {"flagged": 2, "held": 1, "not_found": 2}
    assert found.decisions == {
        "undecided": 1,
        "confirmed": 2,
        "dismissed": 0,
        "waiting": 0,
        "appealed": 0,
    }
    assert [(r.reviewer, r.reviews, r.confirmed, r.unsettled) for r in found.reviewers] == [
        (ZOE, 2, 2, 0),
        (BOLA, 1, 0, 1),
        (TOVE, 2, 0, 0),
    ]
    assert [(m.manuscript, m.usable, m.short_by) for m in found.short] == [
        ("42", 1, 1),
        ("43", 0, 2),
    ]
    set_required_reviews(campaign, 3)
    assert {m.manuscript: m.short_by for m in totals(campaign).short} == {"41": 1, "42": 2, "43": 3}
    with pytest.raises(TellmarkError):
        set_required_reviews(campaign, 0)

"""An erasure takes a review whose writer is in doubt where it can only be theirs, or else names it."""

import pytest

from safety.desks import copy_of, on, receive
from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import TellmarkError
from tellmark.steps.cases.decisions import add_note
from tellmark.steps.detect.results import read_results
from tellmark.steps.people.mentions import Mentions
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.safety.restoring import restore
from tellmark.store.history import read_history

JURGEN, MARIA = ("1", "Jürgen Müller"), ("1", "Maria Nunez")


def left(path):
    return [result.reviewer for result in on(path, read_results)]


@pytest.mark.parametrize(
    ("signed", "copy", "is_theirs"),
    [
        ("Mueller", JURGEN, True),
        ("Mueller", None, True),
        ("Dr J. Mueller", None, True),
        ("juergen.mueller@x.org", None, True),
        ("jm88@x.org", JURGEN, True),
        ("", JURGEN, True),
        ("jm88@x.org", None, False),
        ("", None, False),
        ("", MARIA, False),
        ("Katrin Mueller", None, False),
        ("Sam Student", JURGEN, False),
    ],
)
def test_it_is_erased_or_listed(path, signed, copy, is_theirs):
    marks = on(path, draw, JURGEN, MARIA)
    row = ("1", signed, model_text(marks[copy]) if copy else HUMAN_TEXT)
    review, _ = receive(path, row, (*MARIA, "The figures are hard to read."))
    erased = on(path, erase_person, ["Jürgen Müller"])
    assert erased.may_be_theirs == (() if is_theirs else ((review.id, signed),))
    if not is_theirs:
        assert left(path) == [signed, "Maria Nunez"]
        assert f"review {review.id} ({signed or 'no name'})" in " ".join(erased.sentences)
        on(path, erase_person, [f"review {review.id}"])
    if signed:
        receive(path, row)
        assert signed.encode() not in path.read_bytes()
    assert left(path) == ["Maria Nunez"]


def test_a_surname_that_two_candidates_share_settles_nothing(path):
    on(path, draw, JURGEN, ("1", "Katrin Mueller"))
    (review,) = receive(path, ("1", "Mueller", HUMAN_TEXT))
    assert on(path, erase_person, ["Jürgen Müller"]).may_be_theirs == ((review.id, "Mueller"),)


def test_another_mueller_is_still_taken_in_and_this_one_stays_erased(path):
    on(path, draw, JURGEN, ("2", "Katrin Mueller"))
    receive(path, ("1", "Mueller", HUMAN_TEXT))
    old = copy_of(path, "drawer")
    on(path, erase_person, ["Jürgen Müller"])
    restore(path, old)
    assert left(path) == []
    assert len(receive(path, ("2", "Mueller", "The figures are hard to read."))) == 1


def test_a_number_erases_no_known_reviewers_case(path):
    (review,) = receive(path, (*MARIA, model_text(on(path, draw, MARIA)[MARIA])))
    for number, why in ((review.id, "by their name"), (99, "has no review 99")):
        with pytest.raises(TellmarkError, match=why):
            on(path, erase_person, [f"review {number}"])
    assert left(path) == ["Maria Nunez"]


def test_a_kept_review_is_not_told_that_no_copy_was_made(path):
    on(path, draw, JURGEN)
    receive(path, ("1", "Sam Student", HUMAN_TEXT))
    on(path, erase_person, ["Jürgen Müller"])
    (kept,) = on(path, read_results)
    assert kept.status == "untestable" and "erased" in kept.reason


def test_an_umlaut_that_is_spelt_out_is_found_in_notes(path):
    other = ("2", "Bo Chen")
    (case,) = receive(path, (*other, model_text(on(path, draw, JURGEN, other)[other])))
    on(path, add_note, case.id, "Ed", "Like Juergen Mueller's. Ask Mueller.")
    erased = on(path, erase_person, ["Jürgen Müller"])
    assert on(path, read_history)[case.id][-1].note.startswith("Like [erased]'s.")
    assert erased.bare_names.cases == (case.id,)  # alone, it is also other people's surname


@pytest.mark.parametrize("text", ["Jürgen Müller", "Dr Mu\u0308ller", "MUELLER, Juergen"])
@pytest.mark.parametrize("name", ["Jürgen Müller", "Juergen Mueller"])
def test_either_spelling_finds_the_other(name, text):
    assert Mentions([name]).replace(text, "X") == "X"

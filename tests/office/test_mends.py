"""Mends put the records right, and leave the ledger alone."""

import random
from contextlib import suppress

import pytest

from office.journal import BOLA, TOVE, ZOE, Journal
from support import HUMAN_TEXT, draw, look_alikes, model_text, tellmark
from tellmark.errors import TellmarkError
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.cases import Action
from tellmark.model.statuses import Book, Hold
from tellmark.steps.cases.decisions import decide, find_case
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.results import read_results
from tellmark.steps.mend.copies import copies_of, find_copy, reassign_copy, void_copy
from tellmark.steps.mend.imports import withdraw_import
from tellmark.steps.mend.manuscripts import merge_manuscripts, rename_manuscript, split_manuscript
from tellmark.steps.mend.people import find_person, merge_people, rename_person, split_person
from tellmark.store.ledger import read_runs, read_spending
from tellmark.store.matrix import read_tested_entries
from tellmark.store.mends import read_imports, read_mends


def statuses(campaign):
    return [result.status for result in read_results(campaign)]


def spent(campaign):
    return read_spending(campaign, Book.GUARANTEED, 0).entries


def test_a_renamed_person_is_found_by_both_names(journal):
    campaign = journal.campaign
    rename_person(campaign, ZOE, "Zoe Whitequill", "Pat")
    assert find_person(campaign, ZOE).name == "Zoe Whitequill"
    assert statuses(campaign) == ["flagged", "held", "not_found"]
    with pytest.raises(TellmarkError, match="merge the two"):
        rename_person(campaign, ZOE, BOLA, "Pat")
    assert [(mend.sentence, mend.staff) for mend in read_mends(campaign)] == [
        (f"Renamed the reviewer {ZOE} to Zoe Whitequill.", "Pat")
    ]


def test_merging_people_ends_a_doubt_and_splitting_brings_it_back(campaign):
    marks = draw(campaign, ("7", ZOE), ("7", BOLA))
    (result,) = Journal(campaign).receive(("7", "zw@example.org", model_text(marks["7", ZOE])))
    assert result.hold is Hold.WRITER
    before = spent(campaign)
    mended = merge_people(campaign, "zw@example.org", ZOE, "Pat")
    assert (statuses(campaign), mended.notices) == (
        ["flagged"],
        [f"Case {result.id} is now “Flagged”; read it again."],
    )
    split_person(campaign, ZOE, "Pat", names=["ZW@example.org"])
    assert read_results(campaign)[0].hold is Hold.WRITER
    assert find_person(campaign, ZOE).names == (ZOE,)
    assert spent(campaign) == before


def test_namesakes_are_split_by_manuscript(campaign):
    marks, journal = draw(campaign, ("7", "Wei Li"), ("8", "Wei Li")), Journal(campaign)
    journal.receive(("7", "Wei Li", model_text(marks["7", "Wei Li"])))
    split_person(campaign, "Wei Li", "Pat", manuscripts=["8"])
    journal.receive(("8", "Wei Li", model_text(marks["8", "Wei Li"])))
    first, second = read_results(campaign)
    assert (first.status, second.status) == ("flagged", "flagged")
    assert first.person_id != second.person_id == find_person(campaign, f"#{second.person_id}").id


@pytest.mark.parametrize(("keep_old", "status"), [(False, "unmatched"), (True, "not_found")])
def test_a_renamed_manuscript_keeps_its_reviews_and_finds_strays(campaign, keep_old, status):
    marks, journal = draw(campaign, ("14", ZOE), ("14", BOLA), ("14", TOVE)), Journal(campaign)
    rows = [("14", BOLA, HUMAN_TEXT), ("41", ZOE, model_text(marks["14", ZOE]))]
    journal.receive(*rows)
    mended = rename_manuscript(campaign, "14", "41", "Pat", keep_old=keep_old)
    assert statuses(campaign) == ["not_found", "waiting"]
    assert "test the reviews again" in mended.message
    journal.receive(*rows)
    assert [(r.manuscript, r.status) for r in read_results(campaign)] == [
        ("41", "not_found"),
        ("41", "flagged"),
    ]
    assert journal.status("14", TOVE, HUMAN_TEXT + " More.") == status


@pytest.mark.parametrize("as_round", [1, 2])
def test_merged_manuscripts_keep_every_mark_and_decision(journal, as_round):
    campaign = journal.campaign
    draw(campaign, ("40", ZOE), ("40", "Ann Lee"))
    decide(campaign, journal.flagged, Action.WAITING, "Pat")
    watermarks = sorted(journal.marks.values())
    merge_manuscripts(campaign, "41", "40", as_round, "Pat")
    journal.receive(*journal.rows)
    assert statuses(campaign) == ["flagged", "held", "not_found"]
    case = find_case(campaign, journal.flagged)
    assert (case.result.manuscript, case.result.round, case.state) == ("40", as_round, "waiting")
    if as_round == 2:
        split_manuscript(campaign, "40", 2, "41", "Pat")
        assert statuses(campaign) == ["flagged", "held", "not_found"]
        assert sorted(journal.marks.values()) == watermarks
        assert find_case(campaign, journal.flagged).result[1:4] == ("41", ZOE, 1)


def test_a_voided_copy_is_replaced_and_its_mark_still_found(campaign):
    old = draw(campaign, ("7", ZOE))["7", ZOE]
    void_copy(campaign, find_copy(campaign, "7", ZOE, None), "Pat")
    assert draw(campaign, ("7", ZOE))["7", ZOE] != old
    assert Journal(campaign).status("7", ZOE, model_text(old)) == "flagged"


def test_a_reassigned_mark_is_tested_anew_and_paid_for(campaign):
    marks, journal = draw(campaign, ("7", ZOE), ("7", BOLA)), Journal(campaign)
    text = model_text(marks["7", ZOE])
    journal.receive(("7", BOLA, text), ("7", ZOE, f"{text} Well done."))
    before = spent(campaign)
    reassign_copy(campaign, find_copy(campaign, "7", ZOE, None), BOLA, "Pat")
    assert (statuses(campaign), spent(campaign)) == (["waiting", "held"], before)
    journal.receive(("7", BOLA, text))
    assert statuses(campaign) == ["flagged", "held"]
    assert spent(campaign) > before


@pytest.mark.parametrize(("one", "other"), [(ZOE, BOLA), (BOLA, ZOE)])
def test_swapped_copies_are_mended_in_either_order(campaign, one, other):
    marks = draw(campaign, ("7", ZOE), ("7", BOLA))
    reassign_copy(campaign, find_copy(campaign, "7", one, None), other, "Pat")
    assert len(set(copies_of(campaign, "7")[1].values())) == 2
    reassign_copy(campaign, find_copy(campaign, "7", other, None), one, "Pat")
    assert draw(campaign) == {("7", ZOE): marks["7", BOLA], ("7", BOLA): marks["7", ZOE]}


def test_neither_of_two_copies_is_guessed(campaign):
    draw(campaign, ("7", ZOE), ("7", BOLA))
    for holder in (ZOE, BOLA):
        reassign_copy(campaign, find_copy(campaign, "7", holder, None), TOVE, "Pat")
    with pytest.raises(TellmarkError, match="more than one copy"):
        find_copy(campaign, "7", TOVE, None)


def test_withdrawing_keeps_cases_and_the_cost(journal):
    campaign = journal.campaign
    (entry,) = look_alikes(campaign, 1, 97)
    row = ("41", TOVE, model_text(entry))
    journal.receive(row, ("99", "Nobody Else", HUMAN_TEXT))
    runs, before = read_runs(campaign), spent(campaign)
    later, first = read_imports(campaign)
    assert "Kept 2 texts" in withdraw_import(campaign, first.id, "Pat").message
    withdraw_import(campaign, later.id, "Pat")
    assert (statuses(campaign), read_runs(campaign)) == (["flagged", "held"], runs)
    with pytest.raises(TellmarkError, match="no reviewer"):
        find_person(campaign, "Nobody Else")
    with pytest.raises(TellmarkError, match="never withdrawn"):
        withdraw_import(campaign, first.id, "Pat")
    assert journal.status(*row) == "not_found"
    assert spent(campaign) == before + 1


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_mends_buys_a_test(campaign, seed):
    rng, journal = random.Random(seed), Journal(campaign)
    papers, people = ["A", "B", "C", "D"], [ZOE, BOLA, TOVE, "Ann Lee"]
    marks = draw(campaign, *((paper, name) for paper in papers[:3] for name in people[:3]))
    entries = [*marks.values(), *look_alikes(campaign, 9, 97)]

    def paper():
        return rng.choice(papers)

    def person():
        return rng.choice(people)

    mends = [
        lambda: merge_people(campaign, person(), person(), "Pat"),
        lambda: split_person(campaign, person(), "Pat", names=[person()]),
        lambda: split_person(
            campaign, person(), "Pat", manuscripts=[paper()], name=f"P{rng.random()}"
        ),
        lambda: rename_manuscript(campaign, paper(), paper(), "Pat"),
        lambda: merge_manuscripts(campaign, paper(), paper(), rng.randint(1, 2), "Pat"),
        lambda: split_manuscript(campaign, paper(), 2, paper(), "Pat"),
        lambda: void_copy(campaign, rng.randint(1, 9), "Pat"),
        lambda: reassign_copy(campaign, rng.randint(1, 9), person(), "Pat"),
        lambda: withdraw_import(campaign, rng.randint(1, 20), "Pat"),
    ]

    def tested():
        return set(map(tuple, read_tested_entries(campaign, Book.GUARANTEED, 0).T.tolist()))

    def hits():
        return {v[:2] for result in read_results(campaign) for v in result.verdicts if v.is_hit}

    for _ in range(40):
        before, runs, cost, found = tested(), read_runs(campaign), spent(campaign), hits()
        with suppress(TellmarkError):
            rng.choice(mends)()
        assert (read_runs(campaign), hits()) == (runs, found)
        assert tested() <= before
        journal.receive((paper(), person(), model_text(rng.choice(entries))))
        found = hits()  # the method charges only for a test that finds nothing
        assert spent(campaign) - cost >= sum(each[:2] not in found for each in tested() - before)
        assert "waiting" not in statuses(campaign)
    assert len({mend.kind for mend in read_mends(campaign)}) >= 4


def test_the_commands(journal):
    path = journal.campaign.path
    for command, *words in (
        ("rename-manuscript", "41", "42"),
        ("reassign", "42", TOVE, "Ann Lee"),
        ("void", "42", "Ann Lee"),
        ("withdraw", "1"),
    ):
        done = tellmark("mend", command, path, *words, "--by", "Pat")
        assert done.returncode == 0, done.stderr
    refused = tellmark("mend", "void", path, "42", "--by", "Pat")
    assert (refused.returncode, "no shared copy" in refused.stderr) == (2, True)
    assert len(tellmark("mend", "history", path, "--json").json["mends"]) == 4


def test_marking_again_after_a_mend_leaves_the_earlier_files_alone(campaign, paper):
    journal = Journal(campaign)
    made = {copy.file: copy.file.read_bytes() for copy in journal.mark(paper, ZOE, BOLA)}
    void_copy(campaign, find_copy(campaign, "paper", ZOE, None), "Pat")
    reassign_copy(campaign, find_copy(campaign, "paper", BOLA, None), TOVE, "Pat")
    again = {copy.reviewer: copy.file for copy in journal.mark(paper, ZOE, BOLA, TOVE)}
    assert again[TOVE] in made and again[ZOE] not in made and again[BOLA] not in made
    assert {path: path.read_bytes() for path in made} == made


@pytest.mark.parametrize("first_round", [2, 3])
def test_a_merge_that_moves_rounds_down_leaves_none_below_the_first(campaign, first_round):
    marks = draw(campaign, ("40", BOLA), ("41", ZOE, first_round))
    merge_manuscripts(campaign, "41", "40", 1, "Pat")
    with pytest.raises(TellmarkError, match="41 was merged into another manuscript"):
        draw(campaign, ("41", TOVE, 1))
    row = ReviewRow("41", ZOE, model_text(marks["41", ZOE]), 1)
    (result,) = detect(campaign, Batch([row])).results
    assert (result.status, result.round) == ("flagged", 1)

import shutil

import pytest

from safety.desks import copy_of, on, statuses
from support import draw, model_text
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import standing
from tellmark.steps.detect.results import read_results
from tellmark.steps.detect.testing import run_test
from tellmark.steps.people.policy import permitted_reviewers, set_permitted
from tellmark.steps.safety.merging import merge
from tellmark.steps.safety.restoring import restore
from tellmark.store.backup import backups_folder


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_permission_withdrawn_after_the_backup_stays_withdrawn(path, by_hand):
    holders = [("1", "Cy Po"), ("1", "Ed Ox"), ("2", "Ed Ox"), ("1", "Flo Ma"), ("1", "Di Wu")]
    marks = on(path, draw, *holders)
    on(path, set_permitted, ["Cy Po", "Flo Ma", "Di Wu"])
    on(path, set_permitted, ["Ed Ox"], True, "1"), on(path, set_permitted, ["Ed Ox"], True, "2")
    old = copy_of(path, "drawer")
    on(path, set_permitted, ["Cy Po", "Flo Ma"], False)
    on(path, set_permitted, ["Ed Ox"], False, "1")
    on(path, set_permitted, ["Flo Ma"])
    for _ in range(2):  # the restored file passes the withdrawals on to its own witnesses
        shutil.copyfile(old, path) if by_hand else restore(path, old)
        found = statuses(path, *((*each, model_text(marks[each])) for each in holders))
        assert found == ["flagged", "flagged", "permitted", "permitted", "permitted"]


def test_so_does_one_that_a_reviews_own_row_gave(path):

    (mark,) = on(path, draw, ("1", "Cy Po")).values()
    on(path, detect, Batch([ReviewRow("1", "Cy Po", model_text(mark), permitted=True)]))
    old = copy_of(path, "drawer")
    on(path, set_permitted, ["Cy Po"], False)
    restore(path, old)
    on(path, run_test)
    assert [each.status for each in on(path, read_results)] == ["flagged"]


def test_a_permission_that_waits_for_its_manuscript_can_be_withdrawn(path):
    on(path, draw, ("1", "Cy Po"))
    old = copy_of(path, "drawer")
    mark = on(path, draw, ("2", "Cy Po"))["2", "Cy Po"]
    on(path, set_permitted, ["Cy Po"], True, "2")
    restore(path, old)
    on(path, set_permitted, ["Cy Po"], False)
    on(path, draw, ("2", "Cy Po"))
    assert statuses(path, ("2", "Cy Po", model_text(mark))) == ["flagged"]


def test_a_witness_that_never_heard_of_a_permission_does_not_take_it_away(path, sit_at):
    on(path, draw, ("1", "Cy Po"), ("1", "Di Wu"))
    theirs = copy_of(path, "laptop")
    on(path, set_permitted, ["Cy Po"])
    on(theirs, set_permitted, ["Di Wu"])
    theirs.unlink()
    on(path, draw, ("2", "Cy Po"))
    assert on(path, permitted_reviewers) == ["Cy Po", "Di Wu"]


def test_a_withdrawal_holds_against_a_later_permission_of_someone_else(path, sit_at):
    on(path, draw, ("1", "Cy Po"), ("1", "Di Wu"), ("1", "Ed Ox"))
    on(path, set_permitted, ["Cy Po", "Ed Ox"])
    stick = copy_of(path, "stick")
    on(path, set_permitted, ["Cy Po", "Ed Ox"], False)
    on(path, set_permitted, ["Ed Ox"])
    sit_at("new laptop")
    on(stick, set_permitted, ["Di Wu"])
    for source, target in ((path, stick), (stick, path)):
        shutil.copytree(backups_folder(source), backups_folder(target), dirs_exist_ok=True)
        on(target, draw, ("2", "Cy Po"))
        assert on(target, permitted_reviewers) == ["Di Wu", "Ed Ox"]


def is_alone(path):
    on(path, draw, ("1", "ann"))
    return "without its backups folder" in on(path, standing).guarantee


def test_a_file_that_meets_no_witness_says_so_until_it_does(path, sit_at):
    assert not is_alone(path)
    assert not is_alone(copy_of(path, "same computer"))
    taken = copy_of(path, "stick")
    sit_at("new laptop")
    assert is_alone(taken) and is_alone(taken)
    sit_at("their colleague")
    assert is_alone(taken)
    on(path, merge, taken)
    assert "without its backups folder" not in on(path, standing).guarantee
    shutil.copytree(backups_folder(path), backups_folder(taken), dirs_exist_ok=True)
    assert not is_alone(taken)

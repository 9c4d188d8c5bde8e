import re
import shutil
import time
import zipfile
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest

from safety.desks import contents, copy_of, flag, merged_both_ways, on, receive, statuses
from support import HUMAN_TEXT, draw, look_alikes, model_text, tellmark
from tellmark.errors import TellmarkError
from tellmark.steps.cases.decisions import add_note, decide, list_cases, undo
from tellmark.steps.create import change_settings
from tellmark.steps.detect.ledger import standing
from tellmark.steps.mend import copies, imports, manuscripts, people
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.safety.merging import conflicted_copies, merge, merge_conflicted_copy
from tellmark.store.backup import back_up


def test_it_unites_marks_reviews_cases_and_ledgers(path):
    case = flag(path, "1", "Ann Lee")
    on(path, add_note, case, "Ed", "Before.")
    other, spent = copy_of(path, "laptop"), 0
    for file, number in ((path, "2"), (other, "3")):
        on(file, decide, flag(file, number, "Bo Ek"), "confirmed", f"Ed {number}")
        flag(file, "4", "Cy Ng")
        on(file, draw, (number, "human"))
        receive(file, (number, "human", " ".join(on(file, look_alikes, 4, 97))))
        on(file, undo, case, "Ed")
        spent += on(file, standing).spent
    united = contents(merged_both_ways(path, other))
    assert len(united["keys"]) == 6 and len(united["people"]) == 4
    assert [state for *_, state in united["cases"]] == [
        "undecided",
        "confirmed",
        "confirmed",
        "undecided",
    ]
    assert united["ledger"] == (7, round(spent, 12), 0.001)


def test_a_review_meets_the_mark_that_only_the_other_copy_drew(path):
    other = copy_of(path, "laptop")
    row = ("1", "ann", model_text(on(other, draw, ("1", "ann"))["1", "ann"]))
    assert statuses(path, row) == ["unmatched"]
    assert statuses(merged_both_ways(path, other), row) == ["flagged"]


def test_conflicting_decisions_go_back_to_a_person(path):
    first, second = flag(path, "1", "ann"), flag(path, "2", "ann")
    other = copy_of(path, "laptop")
    for file, verdict, person in ((path, "confirmed", "Ed"), (other, "dismissed", "Flo")):
        on(file, decide, first, verdict, person)
        on(file, decide, second, "dismissed", person)
    united = contents(merged_both_ways(path, other))
    assert [state for *_, state in united["cases"]] == ["undecided", "dismissed"]
    assert len(united["history"]) == 5
    assert tellmark("merge", path, other, "--json").json["conflicts"] == [first]
    on(path, decide, first, "confirmed", "Chief")
    assert on(path, merge, other).conflicts == on(other, merge, path).conflicts == []
    assert on(other, list_cases)[0].state == "confirmed"


def test_an_erasure_holds_whichever_copy_made_it(path):
    flag(path, "1", "Bola Okaforth")
    on(path, add_note, flag(path, "1", "Ann Lee"), "Ed", "Unlike Bola Okaforth.")
    other = copy_of(path, "laptop")
    flag(other, "2", "Bola Okaforth")
    on(path, erase_person, ["Bola Okaforth"])
    merged = merged_both_ways(path, other)
    assert [note for *_, note, _ in contents(merged)["history"]] == ["Unlike [erased]."]
    for folder in ("first", "second"):
        for file in (path.parent.parent / folder).rglob("*.*"):
            assert b"okaforth" not in file.read_bytes().lower()


def test_the_later_of_two_changes_is_kept(path):
    flag(path, "1", "ann"), flag(path, "1", "bo")
    on(path, set_permitted, ["ann"])
    other = copy_of(path, "laptop")
    on(path, lambda c: change_settings(c, replace(c.settings, venue="Zoology")))
    on(path, set_permitted, ["bo"])
    time.sleep(0.01)
    on(other, set_permitted, ["ann"], False)
    on(other, lambda c: change_settings(c, replace(c.settings, venue="Moths")))
    united = contents(merged_both_ways(path, other))
    assert united["people"] == [(["ann"], False), (["bo"], True)]
    assert united["settings"].venue == "Moths"


def test_namesakes_stay_apart_and_a_mark_that_both_got_counts_as_shared(path):
    other = copy_of(path, "laptop")
    on(path, draw, ("1", "Wei Li"), ("1", "Li Wei"), ("2", "Al Ek <a@one.example>"))
    on(other, draw, ("1", "Li Wei"), ("1", "Wei Li"), ("3", "Al Ek <a@two.example>"))
    united = contents(merged_both_ways(path, other))
    assert len(united["people"]) == 4 and len(united["keys"]) == 6


MENDS = {
    "rename a manuscript": lambda c: manuscripts.rename_manuscript(c, "1", "9", "Ed"),
    "merge manuscripts": lambda c: manuscripts.merge_manuscripts(c, "2", "1", 3, "Ed"),
    "split a manuscript": lambda c: manuscripts.split_manuscript(c, "1", 2, "9", "Ed"),
    "rename a person": lambda c: people.rename_person(c, "Ann Lee", "Ann Ek", "Ed"),
    "merge people": lambda c: people.merge_people(c, "Bo Ng", "Ann Lee", "Ed"),
    "split a person": lambda c: people.split_person(
        c, "Ann Lee", "Ed", manuscripts=["2"], name="A. Lee"
    ),
    "void a copy": lambda c: copies.void_copy(c, 1, "Ed"),
    "reassign a copy": lambda c: copies.reassign_copy(c, 1, "Cy Wu", "Ed"),
    "withdraw an import": lambda c: imports.withdraw_import(c, 2, "Ed"),
}


@pytest.mark.parametrize("mend", MENDS)
def test_a_mend_is_not_undone_by_a_copy_that_lacks_it(path, mend):
    flag(path, "1", "Ann Lee")
    on(path, draw, ("2", "Ann Lee"), ("3", "Bo Ng"), ("1", "Dee Oh", 2))
    receive(path, ("2", "Ann Lee", HUMAN_TEXT), ("3", "Bo Ng", HUMAN_TEXT))
    other = copy_of(path, "laptop")
    on(path, MENDS[mend])
    assert contents(merged_both_ways(path, other, to_the_byte=False)) == contents(path)


def test_copies_of_the_first_release_merge(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "store/format_1/journal.zip") as archive:
        path = Path(archive.extract("journal.tellmark", tmp_path / "a"))
    other = copy_of(path, "b")
    before = contents(path)
    assert on(path, merge, other).sentences[0].startswith("It held no further")
    assert contents(path) == before


def test_another_campaign_or_a_damaged_copy_is_refused(path, campaign):
    before, torn = path.read_bytes(), copy_of(path, "torn")
    torn.write_bytes(before[:-20_000])
    for other, reason in ((campaign.path, "another campaign"), (torn, "damaged")):
        with pytest.raises(TellmarkError, match=reason):
            on(path, merge, other)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "name", ["journal (Bo's conflicted copy 2027-01-04)", "journal-DESKTOP7", "journal 2"]
)
def test_a_conflicted_copy_is_noticed_and_cleared_away(path, campaign, name):
    other = copy_of(path, "laptop")
    on(other, draw, ("1", "ann"))
    other = shutil.copyfile(other, path.with_stem(name))
    shutil.copyfile(campaign.path, path.with_stem("journal of another year"))
    on(path, back_up, path.parent)
    assert on(path, conflicted_copies) == [other]
    assert on(path, merge_conflicted_copy, other).marks == 1
    assert on(path, conflicted_copies) == []


def test_no_table_is_forgotten():
    store = files("tellmark.store")
    code = "".join(
        f.read_text() for f in store.joinpath("merging").iterdir() if f.name.endswith(".py")
    )
    tables = set(re.findall(r"CREATE TABLE (\w+)", store.joinpath("schema.sql").read_text()))
    left_to_others = {"layers", "erased", "erasures_due", "ledger"}
    assert {table for table in tables if not re.search(rf"\b{table}\b", code)} <= left_to_others

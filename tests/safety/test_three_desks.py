"""Three people on diverging copies, with kills, full disks, restores and merges at random moments."""

import os
import random
import shutil
from itertools import count

import pytest

from safety.desks import contents, copy_of, flag, on, receive, statuses
from support import draw, model_text
from tellmark.errors import TellmarkError
from tellmark.steps.cases.decisions import decide, list_cases
from tellmark.steps.detect.ledger import standing
from tellmark.steps.detect.testing import run_test
from tellmark.steps.safety.merging import conflicted_copies, merge, merge_conflicted_copy
from tellmark.steps.safety.restoring import restore
from tellmark.store import guarding
from tellmark.store.backup import Occasion, list_backups
from tellmark.store.campaign import DamagedCampaign
from tellmark.store.run_records import read_run_records

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="accidents befall a forked process")

PEOPLE = ("ann", "bo", "cy")
REVIEWERS = ("Dee Oh", "Eli Ka", "Fay Um", "gus@example.org")


def kill_at(statement):
    """With a cache of one page, so that half a change is in the file by then."""
    seen, connect = count(), guarding.GuardedCampaign.__init__

    def doomed(self, *arguments):
        connect(self, *arguments)
        self._db.execute("PRAGMA cache_size = 1")
        self._db.set_trace_callback(lambda _: next(seen) == statement and os._exit(9))

    guarding.GuardedCampaign.__init__ = doomed


def fill_disk(room):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))


class Office:
    def __init__(self, path, seed, sit_at):
        self.rng, self.sit_at = random.Random(seed), sit_at
        self.files = {name: copy_of(path, name) for name in PEOPLE}
        self.drawers = {name: copy_of(path, f"drawer of {name}") for name in PEOPLE}
        self.pool = on(path, lambda campaign: campaign.schemes[0])
        self.issued, self.notes, self.runs = {}, set(), {}

    def attempt(self, file, work):
        """True if the person saw it finish."""
        fate, statement = self.rng.random(), int(30 * 15 ** self.rng.random())
        room = self.rng.randrange(file.stat().st_size + 50_000)
        if (child := os.fork()) == 0:
            try:
                kill_at(statement) if fate < 0.2 else fill_disk(room) if fate < 0.35 else None
                work()
                os._exit(0)
            except TellmarkError:
                os._exit(2)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == 0 or (status in (2, 9) and fate < 0.35)
        runs = on(file, read_run_records)  # it must open, whatever befell it
        if status == 0:
            self.runs |= {run["uid"]: run["ledger"][0]["spent"] for run in runs}
        return status == 0

    def mark(self, name, file):
        holder = str(self.rng.randrange(8)), self.rng.choice(REVIEWERS)
        if self.attempt(file, lambda: on(file, draw, holder)):
            mark = on(file, draw)[holder]
            assert self.issued.setdefault(holder, mark) == mark

    def test_reviews(self, name, file):
        holders = self.rng.sample(sorted(self.issued), min(2, len(self.issued)))
        cited = " ".join(self.pool.watermark(self.rng.randrange(self.pool.size)) for _ in range(2))
        rows = [(*each, model_text(self.issued[each])) for each in holders]
        if self.attempt(file, lambda: on(file, draw, (name, "human"))):
            self.attempt(file, lambda: receive(file, *rows, (name, "human", f"See {cited}.")))

    def decide(self, name, file):
        if cases := [case.result.id for case in on(file, list_cases) if not case.lapsed]:
            case, note = self.rng.choice(cases), str(self.rng.random())
            verdict = self.rng.choice(("confirmed", "dismissed"))
            if self.attempt(file, lambda: on(file, decide, case, verdict, name, note)):
                self.notes.add(note)

    def merge(self, name, file):
        other = self.files[self.rng.choice([each for each in PEOPLE if each != name])]
        self.attempt(file, lambda: on(file, merge, other))

    def go_back(self, name, file):
        way = self.rng.choice(("keep a copy", "by hand", "restore", "damage"))
        if way == "keep a copy":
            shutil.copyfile(file, self.drawers[name])
        elif way == "restore":
            self.attempt(file, lambda: restore(file, self.drawers[name]))
        elif self.is_backed_up(file) and way == "by hand":
            shutil.copyfile(self.drawers[name], file)
        elif self.is_backed_up(file):
            file.write_bytes(file.read_bytes()[:-30_000])
            with pytest.raises(DamagedCampaign):
                contents(file)
            restore(file)

    def is_backed_up(self, file):
        """Nothing can keep a decision whose backup a full disk stopped, if the file is then lost."""
        newest = list_backups([file])[:1]
        return (
            newest
            and newest[0].occasion is Occasion.ROUTINE
            and contents(newest[0].file) == contents(file)
        )

    def take_a_turn(self):
        self.sit_at(name := self.rng.choice(PEOPLE))
        steps = (self.mark, self.test_reviews, self.decide, self.merge, self.go_back)
        self.rng.choices(steps, (3, 3, 3, 1, 3))[0](name, self.files[name])

    def gather(self, order, folder):
        self.sit_at(order[0])
        united = copy_of(self.files[order[0]], folder)
        for name in order[1:]:
            on(united, merge, self.files[name])
        return united


@pytest.mark.parametrize("seed", range(int(os.environ.get("TELLMARK_SEEDS", 3))))
def test_every_copy_stays_testable_every_decision_is_kept_and_the_ledger_is_right(
    path, sit_at, seed
):
    flag(path, "first", "Dee Oh")
    office = Office(path, seed, sit_at)
    for name, file in office.files.items():
        sit_at(name)
        on(file, draw, (name, "human"))
        receive(file, (name, "human", f"See {office.pool.watermark(seed)}."))
    for _ in range(60):
        office.take_a_turn()
    for name, file in office.files.items():
        sit_at(name)
        on(file, run_test)
        for each in on(file, conflicted_copies):
            on(file, merge_conflicted_copy, each)
        for each in list_backups([file]):
            if each.occasion is Occasion.REPLACED:
                try:
                    on(file, merge, each.file)
                except DamagedCampaign:
                    continue

    united, reverse = office.gather(PEOPLE, "one way"), office.gather(PEOPLE[::-1], "the other")
    one, other = contents(united), contents(reverse)
    for kind in ("keys", "people", "reviews", "ledger"):
        assert one[kind] == other[kind]
    assert office.notes and office.notes <= {note for *_, note, _ in one["history"]}
    runs = {run["uid"]: run["ledger"][0]["spent"] for run in on(united, read_run_records)}
    assert office.runs.items() <= runs.items()
    bound = on(united, standing)
    assert 0 < sum(runs.values()) <= bound.spent + 1e-12 and bound.spent <= bound.alpha
    rows = [(*holder, model_text(mark)) for holder, mark in office.issued.items()]
    assert set(statuses(united, *rows)) == {"flagged"}

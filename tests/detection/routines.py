"""An editor who does everything at random, in a campaign that only people write for."""

import math
import shutil
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from tellmark.errors import TellmarkError
from tellmark.inputs.values import Batch, KeyRow, ReviewRow
from tellmark.model.settings import Settings
from tellmark.model.statuses import Book, Status
from tellmark.schemes.base import PoolOptions
from tellmark.steps.audit.sentences import audit_text
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.corrections import correct_join
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import Request, standing
from tellmark.steps.detect.results import read_results
from tellmark.steps.keys import store_keys
from tellmark.steps.people.policy import set_permitted
from tellmark.steps.records.erasure import erase_person
from tellmark.steps.safety.merging import merge
from tellmark.steps.safety.restoring import restore
from tellmark.store.backup import back_up
from tellmark.store.marks import read_marks
from tellmark.store.matrix import read_tested_entries
from tellmark.store.opening import open_campaign

ALPHA, SURNAMES = 0.1, 30
MANUSCRIPTS, PEOPLE, WRITTEN = 14, 2, 300
POOL = 11 * SURNAMES
"""People write only the first WRITTEN, so that the rest can serve as marks that nobody holds."""


class Office:
    """With `lucky`, marks are drawn fairly. Without, nobody holds theirs: the course of the proof."""

    def __init__(self, folder, seed, *, lucky, use_desk):
        self.rng, self.folder, self._use_desk = Random(seed), folder, use_desk
        self.path, self._numbers = folder / "office" / "journal.tellmark", count()
        self.path.parent.mkdir()
        self.backups, self.compared, self.statuses = [], set(), set()
        self.lost_excess = 0.0
        """What files had stated beyond alpha when they vanished with every record. Nothing can know it."""
        self._use_desk(self.home)
        marks = Random(f"marks {seed}")
        with create_campaign(self.path, Settings(alpha=ALPHA), PoolOptions(SURNAMES)) as campaign:
            self.scheme = campaign.schemes[0]
            self.keys = [
                KeyRow(
                    f"m{manuscript}",
                    person,
                    self.scheme.watermark(marks.randrange(0 if lucky else WRITTEN, POOL)),
                    round_,
                )
                for manuscript in range(MANUSCRIPTS)
                for person in self._people(manuscript)
                for round_ in (1, 2)[: 1 + manuscript % 2]
            ]
            store_keys(campaign, self.keys)
        self.reviews = [self._review(key) for key in self.keys for _ in range(2)]

    def _people(self, manuscript):
        # Every third manuscript has one mark for all its reviewers.
        return [f"p{manuscript}.{n}@example.org" for n in range(PEOPLE)] if manuscript % 3 else [""]

    def _citation(self):
        return self.scheme.watermark(self.rng.randrange(WRITTEN))

    def _review(self, key):
        """Two are made for each key, so reviews have several parts. Some lack a name or a round."""
        rng = self.rng
        text = rng.choice(
            [
                f"Following {self._citation()}, this paper reports a careful study.",
                f"Following {self._citation()}, this paper extends {self._citation()} well.",
                f"Compare {self._citation()} and {self._citation()}.",
            ]
        )
        writer = rng.choice([key.reviewer or f"shared{rng.randrange(3)}@example.org"] * 3 + [""])
        return ReviewRow(key.manuscript, writer, text, rng.choice([key.round, key.round, None]))

    def _test(self, campaign, reviews):
        method = self.rng.choice(["recycle"] * 5 + ["greedy", "bonferroni"])
        detect(campaign, Batch(reviews), Request(method, again=self.rng.random() < 0.3))
        self._look(campaign)

    def _look(self, campaign):
        marks = {
            mark.id: (mark.manuscript, mark.reviewer, mark.round) for mark in read_marks(campaign)
        }
        _, mark_ids, entries = read_tested_entries(campaign, Book.GUARANTEED, 0).tolist()
        self.compared |= {
            (marks[m], e) for m, e in zip(mark_ids, entries, strict=True) if m in marks
        }
        self.statuses |= {result.status for result in read_results(campaign)}

    def import_some(self, campaign):
        self._test(campaign, self.rng.sample(self.reviews, self.rng.randint(1, 8)))

    def audit_then_test_the_matches(self, campaign):
        matches = [
            review
            for review in self.rng.sample(self.reviews, 12)
            for index in self.scheme.find(review.text)
            if audit_text(campaign, self.scheme.watermark(index)).candidates
        ]
        if matches:
            self._test(campaign, matches)

    def rematch(self, campaign):
        key = self.rng.choice(self.keys)
        if results := read_results(campaign):
            with suppress(TellmarkError):  # they may have been erased
                correct_join(
                    campaign, self.rng.choice(results).id, key.manuscript, key.reviewer, key.round
                )

    def permit(self, campaign):
        with suppress(TellmarkError):
            set_permitted(campaign, [self._someone()], self.rng.random() < 0.6)

    def erase(self, campaign):
        with suppress(TellmarkError):
            erase_person(campaign, [self._someone()])

    def back_up(self, campaign):
        self.backups.append(back_up(campaign, self._new_file("backup")))

    def merge(self, campaign):
        """A colleague takes a copy to another desk, and both go on testing."""
        other = self._new_file("colleague")
        shutil.copy(self.path, other)
        self._use_desk(other.parent / "desk")
        try:
            with open_campaign(other) as theirs:
                self.import_some(theirs)
        finally:
            self._use_desk(self.home)
        self.import_some(campaign)
        merge(campaign, other)

    def restore(self):
        """Sometimes on a new computer, where nothing is left but the backup."""
        backup = self.rng.choice(self.backups)
        if self.rng.random() < 0.4:
            with open_campaign(self.path) as campaign:
                self.lost_excess += standing(campaign).alpha - ALPHA
            shutil.rmtree(self.path.parent)
            self.path = self._new_file("new computer")
            self._use_desk(self.home)
        restore(self.path, backup)

    @property
    def home(self):
        return self.path.with_name("desk")

    def _someone(self):
        return self.rng.choice([key.reviewer for key in self.keys if key.reviewer])

    def _new_file(self, name):
        folder = self.folder / f"{name} {next(self._numbers)}"
        folder.mkdir()
        return folder / "journal.tellmark"

    def work(self, steps):
        """Returns the bound that a report would then state."""
        acts = [self.import_some] * 5 + [self.audit_then_test_the_matches, self.rematch]
        acts += [self.permit, self.erase, self.back_up, self.merge]
        for _ in range(steps):
            if self.backups and self.rng.random() < 0.2:
                self.restore()
            with open_campaign(self.path) as campaign:
                self.rng.choice(acts)(campaign)
                self._look(campaign)
        with open_campaign(self.path) as campaign:
            return standing(campaign).alpha

    @property
    def exact_rate(self):
        """Without `lucky`: the chance that fair marks would have given any hit."""
        per_mark = Counter(mark for mark, _ in self.compared)
        return 1 - math.prod(1 - entries / POOL for entries in per_mark.values())

    @property
    def accused(self):
        return self.statuses & {Status.FLAGGED, Status.HELD}

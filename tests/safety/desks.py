"""Helpers for tests in which a campaign is copied, lost and shared."""

import shutil
import sqlite3
from contextlib import closing

from support import draw, model_text
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.steps.cases.decisions import list_cases
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import standing
from tellmark.steps.detect.results import read_results
from tellmark.steps.keys import list_keys
from tellmark.steps.safety.merging import merge
from tellmark.store.history import read_history
from tellmark.store.opening import open_campaign
from tellmark.store.people import read_assigned, read_people
from tellmark.store.submissions import round_names


def on(path, step, *arguments, **options):
    """One step as one command would make it: the file is opened for it, and closed."""
    with open_campaign(path) as campaign:
        return step(campaign, *arguments, **options)


def copy_of(path, folder):
    """A plain copy in another folder, as a colleague's computer would hold it."""
    (target := path.parent.parent / folder).mkdir(exist_ok=True)
    return shutil.copyfile(path, target / path.name)


def receive(path, *rows):
    return on(path, detect, Batch([ReviewRow(*row) for row in rows])).results


def statuses(path, *rows):
    return [result.status for result in receive(path, *rows)]


def flag(path, manuscript, reviewer):
    """Draws a mark and imports a review that carries it. Returns the case's number."""
    mark = on(path, draw, (manuscript, reviewer))[manuscript, reviewer]
    (result,) = receive(path, (manuscript, reviewer, model_text(mark)))
    assert result.status == "flagged"
    return result.id


def change(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(sql, values)


def contents(path):
    """All that a user can see of a campaign, without the numbers that a file gives out."""
    with open_campaign(path) as campaign:
        results, history = read_results(campaign), read_history(campaign)
        bound, rounds, people = standing(campaign), round_names(campaign), read_people(campaign)
        return {
            "keys": sorted(
                (k.manuscript, k.reviewer, k.round, k.watermark) for k in list_keys(campaign)
            ),
            "people": sorted((sorted(p.names), p.permitted) for p in people.values()),
            "rounds": sorted(rounds.values()),
            "assigned": sorted(
                (rounds[a.round_id], people[a.person_id].name) for a in read_assigned(campaign)
            ),
            "reviews": sorted((r.manuscript, r.reviewer, r.status) for r in results),
            "cases": sorted(
                (c.result.manuscript, c.result.reviewer, c.state) for c in list_cases(campaign)
            ),
            "history": sorted(
                (r.manuscript, r.reviewer, e.action, e.person, e.note, e.undone)
                for r in results
                for e in history.get(r.id, [])
            ),
            "ledger": (bound.runs, round(bound.spent, 12), round(bound.alpha, 12)),
            "settings": campaign.settings,
        }


def merged_both_ways(one, other, *, to_the_byte=True):
    """Checks that the order does not matter and that a second merge changes nothing."""
    first, second = copy_of(one, "first"), copy_of(other, "second")
    untouched = other.read_bytes()
    on(first, merge, other)
    on(second, merge, one)
    assert other.read_bytes() == untouched
    assert contents(first) == contents(second)
    for target, source in ((first, other), (first, one), (second, first)):
        on(target, merge, source)
    assert contents(first) == contents(second) == contents(copy_of(first, "third"))
    once = first.read_bytes()
    on(first, merge, other)
    assert first.read_bytes() == once or not to_the_byte
    return first

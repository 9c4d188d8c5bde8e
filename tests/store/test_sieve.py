"""Plain reviews are not judged one by one. They must get the status that judging would give."""

import random

import pytest

from support import HUMAN_TEXT, draw, look_alikes, model_text, write_csv
from tellmark.model.settings import Settings
from tellmark.model.statuses import Status
from tellmark.steps.create import create_campaign
from tellmark.steps.detect import results
from tellmark.steps.detect.intake import import_files
from tellmark.steps.detect.ledger import Request
from tellmark.steps.detect.results import count_statuses, read_results, tally
from tellmark.steps.detect.testing import run_test
from tellmark.steps.keys import LAYER_SEPARATOR
from tellmark.steps.people.policy import set_permitted
from tellmark.store.results import Sieved, part_ids

NAMES = ("Ann Lee", "Bo Chen", "Cy Diaz")


def told(found):
    return [result._replace(verdicts=()) for result in found]


@pytest.mark.parametrize("schemes", [("citation",), ("citation", "term"), ("citation", "acrostic")])
def test_sieving_changes_no_result(tmp_path, monkeypatch, schemes):
    rng, seen = random.Random(1), set()
    with create_campaign(tmp_path / "c.tellmark", Settings(schemes)) as campaign:
        pairs = [(f"M{n}", name) for n in range(30) for name in rng.choice([NAMES, ("",)])]
        marks, crowd = draw(campaign, *pairs), look_alikes(campaign, 3_000, 7)
        for turn in range(3):
            rows = []
            for paper, name in rng.sample(pairs, 25):
                own = model_text(marks[paper, name].split(LAYER_SEPARATOR)[0])
                text = rng.choice([HUMAN_TEXT] * 3 + [own, f"{HUMAN_TEXT} {crowd}", ""])
                writer = rng.choice([name or NAMES[0]] * 4 + ["", "A Stranger"])
                rows.append((rng.choice([paper] * 9 + ["Unknown"]), writer, text))
            import_files(campaign, [write_csv(tmp_path / f"{turn}.csv", rows)], {})
            set_permitted(campaign, [rng.choice(NAMES)], manuscript=rng.choice(pairs)[0])
            if turn < 2:
                run_test(campaign, Request())
            every = part_ids(campaign)
            some = rng.sample(every, 10)
            with monkeypatch.context() as patched:
                patched.setattr(results, "sieve", lambda *_, every=every: Sieved(set(every), {}))
                judged, judged_some = read_results(campaign), read_results(campaign, some)
            assert told(read_results(campaign)) == told(judged)
            assert told(read_results(campaign, some)) == told(judged_some)
            assert count_statuses(campaign) == tally(judged)
            seen |= tally(judged).keys()
    assert seen >= {
        Status.FLAGGED,
        Status.SET_ASIDE,
        Status.WAITING,
        Status.NOT_FOUND,
        Status.UNMATCHED,
    }

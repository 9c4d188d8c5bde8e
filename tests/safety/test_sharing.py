import json
import subprocess
import sys

import pytest

from safety.desks import contents, on
from support import draw, tellmark
from tellmark.store import claims
from tellmark.store.opening import open_campaign


def test_one_person_changes_it_and_the_others_see_who_and_can_read(path, sit_at):
    sit_at("ann")
    claims.stake_claim(path, "Ann Lee")
    on(path, draw, ("1", "a"))
    sit_at("bo")
    with pytest.raises(claims.Claimed, match=r"Ann Lee \(on .+\) is working in it"):
        on(path, draw, ("2", "a"))
    assert len(contents(path)["keys"]) == 1
    assert tellmark("take-over", path, "--json").json == {"person": "Ann Lee"}
    assert len(on(path, draw, ("2", "a"))) == 2
    assert not claims.claim_file(path).exists()


@pytest.mark.parametrize(
    "left", ["", '["Ann", "ann"', json.dumps(["Ann", "ann", "pc", 1_000_000_000])]
)
def test_a_stale_or_broken_claim_stops_nobody(path, left):
    claims.claim_file(path).write_text(left)
    assert on(path, draw, ("1", "a"))


def test_opening_it_again_does_not_drop_this_processs_lock(path):
    script = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    )
    with open_campaign(path) as campaign, campaign.writing():
        contents(path)
        other = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert "database is locked" in other.stderr

"""Runs and their costs as they pass from one copy of a campaign to another."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from tellmark.model.statuses import Book
from tellmark.store.campaign import AMONG, Campaign, as_list

RunRecord = dict[str, Any]
"""A row of `runs` without its id, and under "ledger" its rows there."""


def read_run_records(campaign: Campaign) -> list[RunRecord]:
    costs = defaultdict(list)
    for row in campaign._rows("SELECT * FROM ledger"):
        costs[row.pop("run_id")].append(row)
    runs = campaign._rows("SELECT * FROM runs ORDER BY id")
    for run in runs:
        run["ledger"] = costs[run.pop("id")]
    return runs


def run_numbers(campaign: Campaign) -> dict[str, int]:
    """By uid."""
    return dict(campaign._db.execute("SELECT uid, id FROM runs"))


def unite_runs(campaign: Campaign, records: Iterable[RunRecord]) -> int:
    """Adds those that are missing, and returns how many. What any copy spent stays spent."""
    theirs, ours = {record["uid"]: record for record in records}, run_numbers(campaign)
    missing = [record for uid, record in theirs.items() if uid not in ours]
    for record in missing:
        number = campaign._insert("runs", {k: v for k, v in record.items() if k != "ledger"})
        for cost in record["ledger"]:
            campaign._insert("ledger", cost | {"run_id": number})
    concurrent = {uid for uid, record in theirs.items() if record["concurrent"]}
    if missing and ours.keys() - theirs.keys():
        concurrent |= ours.keys() ^ theirs.keys()
    campaign._db.execute(
        f"UPDATE runs SET concurrent = 1 WHERE NOT concurrent AND uid {AMONG}",
        (as_list(concurrent),),
    )
    return len(missing)


def lost_branches(campaign: Campaign) -> dict[str, float]:
    """For each copy that was lost with no witness, the alpha that it may have spent."""
    return dict(campaign._recall("lost branches", {}))


def unite_lost_branches(campaign: Campaign, branches: dict[str, float]) -> None:
    if branches:
        united = lost_branches(campaign) | branches
        campaign._remember("lost branches", dict(sorted(united.items())))


def note_lost_branch(campaign: Campaign) -> None:
    """The file went on from this state, and may have spent all that was left."""
    alpha, spent = campaign._db.execute(
        "SELECT coalesce(max(alpha), 0), total(spent) FROM runs JOIN ledger ON run_id = id"
        " WHERE book = ?",
        (Book.GUARANTEED,),
    ).fetchone()
    left = max(0.0, max(alpha, campaign.settings.alpha) - spent)
    unite_lost_branches(campaign, {uuid4().hex: left})

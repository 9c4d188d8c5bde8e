"""Noticing a damaged file, or one that was copied in the middle of a change."""

import json

from tellmark.store.campaign import Campaign, DamagedCampaign

_ALWAYS_CHECKED_BYTES = 4_000_000
_TALLIED = ("submissions", "rounds", "people", "marks", "copies", "parts", "runs", "history")

# Each finds nothing in a file whose pages are all from one moment.
_QUICK_SIGNS = (
    "SELECT 1 WHERE (SELECT value FROM tally) IS NOT (SELECT value FROM meta WHERE key = 'tally')",
    *(
        f"SELECT 1 FROM tally WHERE json_extract(value, '$.{table}')"
        f" > (SELECT coalesce(max(id), 0) FROM {table})"
        for table in _TALLIED
    ),
    "SELECT 1 WHERE (SELECT max(id) FROM parts) IS NOT (SELECT max(part_id) FROM texts)",
    "SELECT 1 WHERE (SELECT max(id) FROM runs) IS NOT (SELECT max(run_id) FROM ledger)",
    *(
        f"SELECT 1 FROM sqlite_sequence WHERE name = '{table}' AND seq < (SELECT max(id) FROM {table})"
        for table in ("marks", "copies", "parts", "people", "history")
    ),
)
_SLOW_SIGNS = (
    "PRAGMA foreign_key_check",
    "SELECT 1 FROM parts WHERE id NOT IN (SELECT part_id FROM texts)",
    "SELECT 1 FROM verdicts WHERE part_id NOT IN (SELECT id FROM parts)",
)


def note_tally(campaign: Campaign) -> None:
    """As the last step of a change. SQLite writes pages in order, so one that was cut short
    promises rows that are not there."""
    db = campaign._db
    tally = {table: db.execute(f"SELECT max(id) FROM {table}").fetchone()[0] for table in _TALLIED}
    campaign._remember("tally", tally)
    db.execute("REPLACE INTO tally (rowid, value) VALUES (1, ?)", (json.dumps(tally),))


def check_pages(campaign: Campaign) -> None:
    """Reads the whole file, of any format."""
    if campaign._db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise DamagedCampaign(campaign.path)


def check_whole(campaign: Campaign) -> None:
    with campaign.snapshot():
        check_pages(campaign)
        _look_for(campaign, _QUICK_SIGNS + _SLOW_SIGNS)


def check_quickly(campaign: Campaign) -> None:
    """A large file is read whole only if it has another length than its first page says."""
    with campaign.snapshot():
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        (size,) = campaign._db.execute(query).fetchone()
        if size < _ALWAYS_CHECKED_BYTES or size != campaign.path.stat().st_size:
            check_whole(campaign)
        else:
            _look_for(campaign, _QUICK_SIGNS)


def _look_for(campaign: Campaign, signs: tuple[str, ...]) -> None:
    if any(campaign._db.execute(sign).fetchone() for sign in signs):
        raise DamagedCampaign(campaign.path)

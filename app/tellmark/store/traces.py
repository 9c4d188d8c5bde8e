"""Clearing what an erasure leaves in the file's free space and in the automatic backups."""

import sqlite3
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import partials_in
from tellmark.store.backup import back_up_automatically, backups_folder, former_places, list_backups
from tellmark.store.campaign import Campaign
from tellmark.store.secret import campaign_id
from tellmark.store.witness import known_places


def note_traces(campaign: Campaign) -> None:
    """In the erasure's own transaction, so that after a kill the clearing is still due."""
    campaign._remember("traces left", True)


def has_traces(campaign: Campaign) -> bool:
    return bool(campaign._recall("traces left"))


def clear_traces(campaign: Campaign, spared: Path | None = None) -> bool:
    """False if there were none. One new backup replaces all the others."""
    if not has_traces(campaign):
        return False
    name = campaign_id(campaign)
    places = {campaign.path, *known_places(name), *former_places(campaign.path)}
    try:
        # Deleting zeroes a row, but not the stale copies that moving it between pages once left.
        campaign._db.execute("VACUUM")
        older = [each.file for each in list_backups(places, name) if each.file != spared]
        back_up_automatically(campaign)
        for path in (*older, *partials_in(backups_folder(campaign.path))):
            path.unlink(missing_ok=True)
    except (sqlite3.OperationalError, OSError, TellmarkError) as error:
        raise TellmarkError(
            f"The person is erased, but the last traces could not be cleared from "
            f"{campaign.path.name} and its backups; close other windows, free some space, and "
            "erase them again."
        ) from error
    campaign._db.execute("DELETE FROM meta WHERE key = 'traces left'")
    return True

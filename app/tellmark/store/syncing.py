"""The connection to a submission system, and how far each of its files has come."""

import json
from dataclasses import asdict

from tellmark.model.syncing import Stage, SyncedFile
from tellmark.store.campaign import Campaign
from tellmark.text import now


def stored_connection(campaign: Campaign) -> dict[str, str] | None:
    connection: dict[str, str] | None = campaign._recall("connection")
    return connection


def synced_site(campaign: Campaign) -> str:
    """The address that the synced files came from. It outlasts the connection."""
    return str(campaign._recall("synced site", "")) if read_synced_files(campaign) else ""


def save_connection(campaign: Campaign, connection: dict[str, str] | None) -> None:
    with campaign.writing():
        campaign._remember("connection", connection)
        if connection:
            campaign._remember("synced site", connection["url"])


def read_synced_files(campaign: Campaign) -> list[SyncedFile]:
    """Earlier rounds first."""
    rows = campaign._db.execute(
        "SELECT round_id, remote_id, state FROM synced_files JOIN rounds ON rounds.id = round_id"
        " ORDER BY number, submission_id, remote_id"
    )
    files = []
    for round_id, remote_id, stored in rows:
        state = json.loads(stored)
        typed = {"stage": Stage(state["stage"]), "attachments": tuple(state["attachments"])}
        files.append(SyncedFile(round_id, remote_id, **state | typed))
    return files


def save_synced_file(campaign: Campaign, file: SyncedFile) -> None:
    state = asdict(file)
    key = state.pop("round_id"), state.pop("remote_id")
    with campaign.writing():
        campaign._db.execute(
            "REPLACE INTO synced_files (round_id, remote_id, state, changed_at) VALUES (?, ?, ?, ?)",
            (*key, json.dumps(state), now()),
        )

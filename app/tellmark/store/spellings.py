"""Every spelling that a submission goes by."""

from tellmark.store.campaign import Campaign


def known_ids(campaign: Campaign) -> list[str]:
    """Of an alias, only the key is kept."""
    query = "SELECT name FROM submissions UNION ALL SELECT key FROM aliases"
    return [name for (name,) in campaign._db.execute(query)]

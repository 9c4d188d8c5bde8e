"""Who was allowed to use a language model."""

from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.text import clean_id, id_key


def is_permitted(reviews: str) -> str:
    """An SQL condition on the reviews table, under this name."""
    return (
        f"({reviews}.permitted OR {reviews}.reviewer_key IN (SELECT reviewer_key FROM permitted))"
    )


def set_permitted(campaign: Campaign, reviewer: str, permitted: bool = True) -> None:
    """A permitted reviewer's reviews are not tested, and any earlier flag is no longer shown."""
    if not id_key(reviewer):
        raise TellmarkError("Name the reviewer whose policy should change.")
    with campaign.writing() as db:
        if permitted:
            db.execute(
                "REPLACE INTO permitted VALUES (?, ?)", (id_key(reviewer), clean_id(reviewer))
            )
        else:
            db.execute("DELETE FROM permitted WHERE reviewer_key = ?", (id_key(reviewer),))
            db.execute(
                "UPDATE reviews SET permitted = 0 WHERE reviewer_key = ?", (id_key(reviewer),)
            )


def permitted_reviewers(campaign: Campaign) -> list[str]:
    return [name for (name,) in campaign.db.execute("SELECT reviewer FROM permitted ORDER BY 1")]

"""The record of the copies that left the office."""

from collections.abc import Collection

from tellmark.model.deliveries import Delivery, Way
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.text import now


def record_delivery(
    campaign: Campaign, copy_id: int, person_id: int | None, way: Way, staff: str
) -> None:
    campaign._db.execute(
        "INSERT INTO deliveries (copy_id, person_id, way, staff, made_at) VALUES (?, ?, ?, ?, ?)",
        (copy_id, person_id, way, staff, now()),
    )


def read_deliveries(campaign: Campaign, copies: Collection[int]) -> list[Delivery]:
    """Oldest first."""
    rows = campaign._db.execute(
        "SELECT copy_id, person_id, way, staff, made_at FROM deliveries"
        f" WHERE copy_id {AMONG} ORDER BY rowid",
        (as_list(copies),),
    )
    return [Delivery(copy, person, Way(way), *rest) for copy, person, way, *rest in rows]

"""Finding one person's records, without reading everyone's."""

from collections.abc import Collection, Iterator

from tellmark.model.reviews import Origin, Part
from tellmark.store.campaign import AMONG, Campaign, as_list
from tellmark.store.reviews import read_parts


def _parts_where(campaign: Campaign, where: str, value: object) -> list[Part]:
    rows = campaign._db.execute(f"SELECT id FROM parts WHERE {where}", (value,))
    return read_parts(campaign, [part for (part,) in rows])


def parts_of_people(campaign: Campaign, people: Collection[int]) -> list[Part]:
    return _parts_where(campaign, f"person_id {AMONG}", as_list(people))


def unsigned_documents(campaign: Campaign) -> list[Part]:
    """The files from which no reviewer was read."""
    return _parts_where(campaign, "reviewer = '' AND origin = ?", Origin.DOCUMENT)


def unassigned_twins(campaign: Campaign, parts: Collection[int]) -> list[Part]:
    """Those with the text of one of these, by nobody who has an assignment."""
    twins = (
        f"digest IN (SELECT digest FROM parts WHERE id {AMONG})"
        " AND coalesce(person_id, 0) NOT IN (SELECT person_id FROM assignments)"
    )
    return _parts_where(campaign, twins, as_list(parts))


def names_of_others(campaign: Campaign, people: Collection[int]) -> Iterator[str]:
    query = f"SELECT name FROM names WHERE person_id NOT {AMONG}"
    return (name for (name,) in campaign._db.execute(query, (as_list(people),)))


def submissions_of_rounds(campaign: Campaign, rounds: Collection[int]) -> set[int]:
    query = f"SELECT submission_id FROM rounds WHERE id {AMONG}"
    return {submission for (submission,) in campaign._db.execute(query, (as_list(rounds),))}

"""What the layouts of several systems share."""

import re
from collections.abc import Iterable

from tellmark.inputs import headers
from tellmark.inputs.layouts import Layout
from tellmark.inputs.tables import Table

_NOT_A_FORM_FIELD = re.compile(
    r"paper|review|forum|id|number|replyto|invitations?|signatures|\w*email|reviewer(name)?|round"
    r"|comment|rating|confidence|status|\w*date|blind|modified|submitted"
)


def system_layout(
    table: Table,
    system: str,
    manuscript: str,
    reviewer: Iterable[str],
    texts: Iterable[int],
    *aliases: list[str],
) -> Layout:
    keys = table.keys
    return Layout(
        keys.index(manuscript),
        headers.find(keys, reviewer),
        tuple(texts),
        permitted=headers.find(keys, headers.PERMITTED),
        system=system,
        aliases=column_groups(keys, *aliases),
    )


def form_fields(table: Table) -> list[int]:
    """A venue names its own fields, so each column counts that is not a score or bookkeeping."""
    return [
        index
        for index, key in enumerate(table.keys)
        if key
        and not _NOT_A_FORM_FIELD.fullmatch(key)
        and not headers.is_someone_elses(key)
        and key not in headers.PERMITTED + headers.REVIEWER
        and not _is_score(table.column(index))
    ]


def _is_score(cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"[-+]?[\d.,]+|[A-Z]", cell) for cell in cells)


def column_named(keys: tuple[str, ...], name: str) -> tuple[int, ...]:
    return (keys.index(name),) if name in keys else ()


def column_groups(keys: tuple[str, ...], *groups: list[str]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(map(keys.index, group)) for group in groups if set(group) <= set(keys))

"""What the layouts of several systems share."""

import re
from collections.abc import Iterable

from tellmark.inputs import headers
from tellmark.inputs.layouts import Layout, permission_column
from tellmark.inputs.tables import Table


def system_layout(
    table: Table, system: str, manuscript: str, names: Iterable[str], texts: Iterable[int]
) -> Layout:
    """`names` are the headers under which the system names the reviewer, the best first."""
    keys = table.keys
    return Layout(
        keys.index(manuscript),
        tuple((keys.index(name),) for name in names if name in keys),
        tuple(texts),
        permitted=permission_column(table),
        title=headers.find(keys, headers.TITLE),
        system=system,
    )


def form_fields(table: Table, bookkeeping: Iterable[str]) -> list[int]:
    """A venue names its fields freely, so each column counts that is no score and not the system's."""
    keys = table.keys
    taken = {keys.index(name) for name in bookkeeping if name in keys} | {permission_column(table)}
    return [
        index
        for index, key in enumerate(keys)
        if key and index not in taken and not _is_score(table.column(index))
    ]


def _is_score(cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"[-+]?[\d.,]+|[A-Z]", cell) for cell in cells)

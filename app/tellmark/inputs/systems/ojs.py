"""Open Journal Systems' Review Report."""

import re
from dataclasses import replace

from tellmark.inputs.formats.cells import Row, is_blank
from tellmark.inputs.layouts import Layout, guessed_layout
from tellmark.inputs.systems.columns import column_groups
from tellmark.inputs.tables import Table
from tellmark.model.statuses import Gap

OJS = "OJS"
_OJS_WIDTH, _OJS_ORCID = 27, 7
_OJS_COLUMNS = {
    **{1: "round", 3: "submissionid", 4: "reviewer", 5: "givenname", 6: "familyname"},
    **{10: "email", 15: "datecompleted", 23: "declined", 24: "cancelled"},
    26: "commentsonsubmission",
}


def ojs_layout(table: Table) -> Layout | None:
    keys = table.keys
    if not {"submissionid", "reviewer", "datecompleted", "commentsonsubmission"} <= set(keys):
        # Translated headers: the order is fixed, and ORCID is the same in every language.
        start = next((i for i, key in enumerate(keys) if "orcid" in key), 0) - _OJS_ORCID
        if start < 0 or len(keys) < start + _OJS_WIDTH:
            return None
        if not all(re.fullmatch(r"\d+(\.0)?", cell) for cell in table.column(start + 1)[:1]):
            return None
        keys = tuple(
            _OJS_COLUMNS.get(index - start, key if index >= start + _OJS_WIDTH else "")
            for index, key in enumerate(keys)
        )
    plain = guessed_layout(replace(table, keys=keys))
    assert plain is not None
    completed = keys.index("datecompleted")

    def absence(row: Row) -> Gap | None:
        # An unfinished row may still hold text: OJS repeats the comments of earlier rounds.
        reason = plain.absence(row) if plain.absence else None
        return reason or (Gap.UNFINISHED if is_blank([row[completed]]) else None)

    return replace(
        plain,
        system=OJS,
        texts=(keys.index("commentsonsubmission"),),
        aliases=column_groups(keys, ["email"], ["givenname", "familyname"]),
        absence=absence,
    )

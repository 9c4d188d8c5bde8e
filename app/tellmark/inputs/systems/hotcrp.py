"""HotCRP's exports."""

import re
from dataclasses import replace

from tellmark.inputs import headers
from tellmark.inputs.formats.cells import Row, cell_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.systems.columns import form_fields, system_layout
from tellmark.inputs.tables import Table
from tellmark.model.statuses import Gap

HOTCRP = "HotCRP"
_HOTCRP_REVIEW_ID = re.compile(r"#?\d+[A-Z]{1,3}")
_HOTCRP_REVIEW_ACTION = re.compile(r"(primary|secondary|optional|pc|external|meta)(review)?|review")


def hotcrp_layout(table: Table) -> Layout | None:
    keys = table.keys
    if {"paper", "action", "email"} <= set(keys):
        action = keys.index("action")

        def absence(row: Row) -> Gap | None:
            assigns = _HOTCRP_REVIEW_ACTION.fullmatch(headers.key(cell_text(row[action])))
            return None if assigns else Gap.CANCELLED

        # Its rounds are stages in reviewing one PDF, not revisions, so they are left out.
        return replace(system_layout(table, HOTCRP, "paper", ["email"], ()), absence=absence)
    if not {"paper", "review"} <= set(keys):
        return None
    ids = table.column(keys.index("review"))
    named_so = "reviewername" in keys and "title" in keys and not any(" " in id for id in ids)
    if not named_so and not (ids and all(map(_HOTCRP_REVIEW_ID.fullmatch, ids))):
        return None
    reviewer = ["email", "revieweremail", "reviewername", "reviewer"]
    return system_layout(table, HOTCRP, "paper", reviewer, form_fields(table), ["reviewername"])

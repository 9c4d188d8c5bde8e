"""EasyChair's exports."""

from tellmark.inputs.layouts import Layout
from tellmark.inputs.systems.columns import column_named, system_layout
from tellmark.inputs.tables import Table

EASYCHAIR = "EasyChair"


def easychair_layout(table: Table) -> Layout | None:
    keys = table.keys
    if not {"submission#", "member#"} <= set(keys):
        return None
    return system_layout(
        table, EASYCHAIR, "submission#", ["membername"], column_named(keys, "text"), ["member#"]
    )

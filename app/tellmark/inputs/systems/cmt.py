"""Microsoft CMT's exports."""

import re

from tellmark.inputs import headers
from tellmark.inputs.layouts import Layout
from tellmark.inputs.systems.columns import system_layout
from tellmark.inputs.tables import Table

CMT = "CMT"


def cmt_layout(table: Table) -> Layout | None:
    questions = [i for i, title in enumerate(table.header) if re.match(r"Q\d+ ?\(", title, re.I)]
    if not questions or "paperid" not in table.keys:
        return None
    answers = [
        index for index in questions if not re.search(r"(?i)- ?value\)$", table.header[index])
    ]
    return system_layout(table, CMT, "paperid", headers.REVIEWER, answers, ["reviewername"])

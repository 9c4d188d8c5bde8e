"""Microsoft CMT's exports."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

from tellmark.inputs.absences import absence_in
from tellmark.inputs.formats.cells import cell_id
from tellmark.inputs.layouts import Layout
from tellmark.inputs.systems.columns import system_layout
from tellmark.inputs.systems.export import Export
from tellmark.inputs.tables import Table
from tellmark.inputs.values import AssignmentRow

CMT = "CMT"
_REVIEWER = ("revieweremail", "reviewername")
_OF_REVIEWS = {*_REVIEWER, "reviewer", "reviewernumber"}
_OF_SUBMISSIONS = {"authoremails", "revieweremails", "metareviewers"}
_OF_OTHERS = {"authornames", "authoremails", "metareviewername", "metarevieweremail"}
"""The exports of submissions and of meta-reviews have questions too, which no reviewer answered."""


def cmt_layout(table: Table) -> Layout | None:
    questions = [i for i, title in enumerate(table.header) if re.match(r"Q\d+ ?\(", title, re.I)]
    keys = set(table.keys)
    of_others = keys.isdisjoint(_OF_REVIEWS) and not keys.isdisjoint(_OF_OTHERS)
    if "paperid" not in keys or not (questions or (of_others and keys >= _OF_SUBMISSIONS)):
        return None
    if of_others:
        layout = system_layout(table, CMT, "paperid", (), ())
        return replace(layout, absence=absence_in(table.keys))
    answers = [
        index for index in questions if not re.search(r"(?i)- ?value\)$", table.header[index])
    ]
    return system_layout(table, CMT, "paperid", _REVIEWER, answers)


def cmt_assignments(root: Element, name: str) -> Export | None:
    rows = [
        AssignmentRow(cell_id(paper.get("submissionId"), name), cell_id(user.get("email"), name))
        for paper in root.iterfind(".//{*}submission[@submissionId]")
        for user in paper.iterfind(".//{*}user[@email]")
    ]
    return Export(CMT, assignments=rows) if rows else None

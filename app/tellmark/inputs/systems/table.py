"""Every submission system whose exports are recognised, by name."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import fromstring

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.decoding import open_text, read_text
from tellmark.inputs.formats.json_values import json_values
from tellmark.inputs.formats.kinds import Kind
from tellmark.inputs.layouts import Layout, guessed_layout
from tellmark.inputs.systems.cmt import CMT, cmt_assignments, cmt_layout
from tellmark.inputs.systems.easychair import EASYCHAIR, easychair_layout
from tellmark.inputs.systems.export import Export
from tellmark.inputs.systems.hotcrp import HOTCRP, hotcrp_json, hotcrp_layout
from tellmark.inputs.systems.hotcrp_text import hotcrp_text
from tellmark.inputs.systems.ojs import OJS, ojs_layout, ojs_review
from tellmark.inputs.systems.openreview import OPENREVIEW, openreview_json, openreview_layout
from tellmark.inputs.tables import SHEET_SUFFIXES, Table
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_SHEET_BYTES, MAX_WHOLE_BYTES
from tellmark.sources import Source, damaged, explained

_HOTCRP_TEXT = re.compile(r"^(={75}|==\+== .*|Submission #\d+: .*)\s*$", re.M)
_TELLING_LENGTH = 20_000

SYSTEMS: dict[str, Callable[[Table], Layout | None]] = {
    OJS: ojs_layout,
    EASYCHAIR: easychair_layout,
    HOTCRP: hotcrp_layout,
    CMT: cmt_layout,
    OPENREVIEW: openreview_layout,
}


def recognise(table: Table) -> Layout | None:
    """The layout of a known system, else a guess, else None."""
    known = (layout_of(table) for layout_of in SYSTEMS.values())
    return next(filter(None, known), None) or guessed_layout(table)


def read_export(source: Source, kind: Kind) -> Export | None:
    """None for a sheet or a document."""
    name = source.name
    if kind is Kind.JSON or (kind is Kind.TEXT and source.file.suffix.lower() == ".json"):
        try:
            values = list(json_values(read_text(source, MAX_WHOLE_BYTES)))
            export = hotcrp_json(values, name) or openreview_json(values, name)
        except (ValueError, RecursionError) as error:
            raise damaged(source) from error
        known = "JSON with reviews from HotCRP or OpenReview"
    elif kind is Kind.XML:
        with explained(source):
            root = fromstring(read_text(source, MAX_DOCUMENT_BYTES).lstrip())
        export = ojs_review(root, name) or cmt_assignments(root, name)
        known = "a review from OJS or a list of assignments from CMT"
    elif kind is Kind.TEXT and _may_be_hotcrp_text(source):
        lines = read_text(source, MAX_WHOLE_BYTES).replace("\r\n", "\n").replace("\r", "\n")
        return hotcrp_text(re.sub(r"(?m)(?<![ \t])[ \t]+$", "", lines), name)
    else:
        return None
    if export is None:
        raise TellmarkError(f"{name} is not {known}; export that, or save it as a spreadsheet.")
    return export


def _may_be_hotcrp_text(source: Source) -> bool:
    if source.file.suffix.lower() in SHEET_SUFFIXES:
        return False
    with open_text(source, MAX_SHEET_BYTES) as text:
        return _HOTCRP_TEXT.search(text.read(_TELLING_LENGTH).replace("\r", "\n")) is not None

"""Every submission system whose exports are recognised, by name."""

from collections.abc import Callable

from tellmark.inputs.layouts import Layout, guessed_layout
from tellmark.inputs.systems.cmt import CMT, cmt_layout
from tellmark.inputs.systems.easychair import EASYCHAIR, easychair_layout
from tellmark.inputs.systems.hotcrp import HOTCRP, hotcrp_layout
from tellmark.inputs.systems.ojs import OJS, ojs_layout
from tellmark.inputs.systems.openreview import OPENREVIEW, openreview_layout
from tellmark.inputs.tables import Table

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

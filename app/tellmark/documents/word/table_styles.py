"""What a table's style gives one cell: it can set off the first row, every other column, and so on."""

from tellmark.documents.word.package import Element
from tellmark.documents.word.placement import twips
from tellmark.documents.word.styles import Settings, attributes, merged, settings_in, value

_SWITCHES = {
    **{"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100},
    **{"noHBand": 0x200, "noVBand": 0x400},
}
_USUAL_SWITCHES = "04A0"


def cell_style(cell: Element, lineage: list[Element]) -> tuple[dict[str, str], Settings]:
    """Its shading, and the look of its text beyond what the whole table has."""
    parts = [part for style in lineage for part in style.iterchildren("{*}tblStylePr")]
    roles = _roles(cell, lineage) if parts else []
    own = [part for role in roles for part in parts if attributes(part).get("type") == role]
    shaded = merged(
        *(
            settings_in(e.find(f"{{*}}{kind}"))
            for e in (*lineage, *own)
            for kind in ("tblPr", "tcPr")
        )
    )
    return shaded.get("shd", {}), merged(*(settings_in(part.find("{*}rPr")) for part in own))


def _roles(cell: Element, lineage: list[Element]) -> list[str]:
    """The later ones prevail."""
    row, table = (next(cell.iterancestors(f"{{*}}{name}"), None) for name in ("tr", "tbl"))
    if row is None or table is None:
        return []
    own = merged(*(settings_in(each.find("{*}tblPr")) for each in (*lineage, table)))
    on = _switched_on(own.get("tblLook", {}))
    bands, ends = [], []
    for each, way, line, band in ((cell, "Column", "Col", "Vert"), (row, "Row", "Row", "Horz")):
        parent = next(each.iterancestors())
        before = parent.index(each) - parent.index(next(parent.iterchildren(each.tag)))
        is_last = next(each.itersiblings(each.tag), None) is None
        if f"first{way}" in on and not before:
            ends.append(f"first{line}")
        elif f"last{way}" in on and is_last:
            ends.append(f"last{line}")
        elif f"no{band[0]}Band" not in on:
            size = max(1, int(twips(value(own, f"tblStyle{line}BandSize"))))
            bands.append(f"band{(before - (f'first{way}' in on)) // size % 2 + 1}{band}")
    corner = []
    if len(ends) == 2:
        west, north = (end.startswith("first") for end in ends)
        corner = [f"{'n' if north else 's'}{'w' if west else 'e'}Cell"]
    return ["wholeTable", *bands, *ends, *corner]


def _switched_on(look: dict[str, str]) -> set[str]:
    """Word 2007 wrote only the bits; later versions name each switch too."""
    try:
        bits = int(look.get("val", "0" if look else _USUAL_SWITCHES), 16)
    except ValueError:
        bits = 0
    return {
        name
        for name, bit in _SWITCHES.items()
        if (look[name] in ("1", "true", "on") if name in look else bits & bit)
    }

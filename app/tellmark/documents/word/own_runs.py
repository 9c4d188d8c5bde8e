"""Tells what Tellmark put into a Word file, by the name of a font that is never used to draw."""

from tellmark.documents.returned import MARK_FONT
from tellmark.documents.word.package import Element, Package
from tellmark.errors import TellmarkError


def own_runs(package: Package) -> list[Element]:
    if MARK_FONT.encode() not in package.main_bytes:
        return []
    found = package.body.xpath(
        ".//w:rFonts[@w:cs = $font]/../parent::w:r",
        namespaces={"w": package.w[1:-1]},
        font=MARK_FONT,
    )
    assert isinstance(found, list)
    return [run for run in found if isinstance(run, Element)]


def check_unmarked(package: Package) -> None:
    if own_runs(package):
        raise TellmarkError(
            f"{package.name} is already marked; use the authors' own file or, if they revised in "
            "this copy, mark their revision as the manuscript's next round."
        )

"""Tells what Tellmark put into a Word file, by the name of a font that is never used to draw."""

from tellmark.documents.returned import MARK_FONT
from tellmark.documents.word.package import Element, Package
from tellmark.errors import TellmarkError


def own_runs(package: Package) -> list[Element]:
    found = package.body.xpath(
        ".//w:rFonts[@w:cs = $font]/../parent::w:r",
        namespaces={"w": package.w[1:-1]},
        font=MARK_FONT,
    )
    assert isinstance(found, list)
    return [run for run in found if isinstance(run, Element)]


def remove_own(package: Package) -> None:
    """Leaves the body as it was before it was marked."""
    for run in own_runs(package):
        paragraph = run.getparent()
        assert paragraph is not None
        paragraph.remove(run)
        its_font = paragraph.find("{*}pPr/{*}rPr/{*}rFonts")
        is_ours = its_font is not None and its_font.get(f"{package.w}cs") == MARK_FONT
        if (
            is_ours
            and paragraph.find("{*}r") is None
            and (parent := paragraph.getparent()) is not None
        ):
            parent.remove(paragraph)


def check_unmarked(package: Package) -> None:
    if own_runs(package):
        raise TellmarkError(f"{package.name} is already marked; use the original manuscript.")

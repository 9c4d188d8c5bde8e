"""What screening reports. Imports no PDF engine."""

from dataclasses import dataclass
from typing import Literal

Box = tuple[float, float, float, float]
Severity = Literal["alarm", "note"]

UNKNOWN_PAGE = 0
"""A Word file need not say where its pages break."""

KINDS: dict[str, str] = {
    "colour": "Text in the colour of its background, or nearly",
    "transparent": "Transparent text",
    "invisible": "Text set to be drawn without ink",
    "hidden": "Text that is set to Hidden in Word",
    "tiny": "Text too small or too narrow to read",
    "off-page": "Text outside the visible page",
    "clipped": "Text cut away by a frame",
    "covered": "Text under a shape, a picture or other text",
    "layer": "Text in a layer that is switched off",
    "actual-text": "Replacement text that differs from what is printed",
    "tag-characters": "Text spelled in invisible Unicode characters",
    "font": "Text in a font that draws other letters or symbols",
    "metadata": "An instruction in the file's properties",
    "annotation": "An instruction in a comment or form field",
    "ocr-layer": "The recognised text of a scanned page; single words are not checked against the print",
    "unexamined": "A page or passage that could not be examined",
}


@dataclass(frozen=True)
class Finding:
    """Pages count from 1; the box is in points on the page as displayed."""

    page: int
    kind: str
    text: str
    severity: Severity
    box: Box | None

    def with_page(self, said: str) -> str:
        """Such as "Alarm, page 3", if the page is known."""
        return said if self.page == UNKNOWN_PAGE else f"{said}, page {self.page}"

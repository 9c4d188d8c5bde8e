"""The ways to put an instruction on a page. Imports no PDF engine."""

from dataclasses import dataclass
from typing import Literal

ORNAMENTS = "  ".join("♦◊" * 12 + "♦")


@dataclass(frozen=True)
class Carrier:
    name: str
    title: str
    explanation: str
    look: Literal["cover", "ornaments", "white", "print", "inkless"]
    language: Literal["en", "fr"] = "en"
    survives_distilling: bool = False

    @property
    def visible(self) -> bool:
        return self.look not in ("white", "inkless")

    @property
    def in_margin(self) -> bool:
        return self.look != "inkless"


CARRIERS = {
    carrier.name: carrier
    for carrier in (
        Carrier(
            "font",
            "Behind a footer line",
            "People see your cover line in the margin; a language model reads the instruction.",
            "cover",
        ),
        Carrier(
            "body",
            "Inside the text, without ink",
            "An unseen line under the abstract and the last paragraph reaches programs that drop "
            "footers.",
            "inkless",
            survives_distilling=True,
        ),
        Carrier(
            "white",
            "White text",
            "People see nothing. Survives systems that rebuild the PDF; needs a white margin.",
            "white",
            survives_distilling=True,
        ),
        Carrier(
            "language",
            "Small French print",
            "People can see it. The only way to reach models that read pages as pictures.",
            "print",
            language="fr",
            survives_distilling=True,
        ),
        Carrier(
            "symbols",
            "Behind a row of ornaments",
            "People see a row of diamonds; a language model reads the instruction.",
            "ornaments",
        ),
        Carrier(
            "cryptic",
            "Cryptic string",
            "No readable instruction: a string searched for one open model, behind the cover line.",
            "cover",
        ),
    )
}

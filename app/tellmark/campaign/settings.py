"""What the office chooses for a campaign."""

from dataclasses import dataclass, field
from typing import Any, Self

from tellmark.errors import TellmarkError
from tellmark.pdf.carriers import CARRIERS, DEFAULT_COVER
from tellmark.pdf.pages import DEFAULT_PAGES, check_pages
from tellmark.schemes.table import SCHEMES
from tellmark.schemes.wording import check_no_verdict, check_wording

DEFAULT_ALPHA = 0.001
MAX_COVER_LENGTH = 250
MAX_LAYERS = 2


def check_alpha(alpha: float) -> None:
    if not 0 < alpha < 1:
        raise TellmarkError(
            f"Alpha must lie between 0 and 1, such as 0.001, and {alpha:g} does not."
        )


def check_names(kind: str, names: tuple[str, ...], known: Any) -> None:
    if not names:
        raise TellmarkError(f"No {kind} is chosen; choose at least one.")
    for name in names:
        if name not in known:
            raise TellmarkError(f"There is no {kind} “{name}”; choose from {', '.join(known)}.")
    if len(set(names)) < len(names):
        raise TellmarkError(f"A {kind} is named twice; name each once.")


@dataclass(frozen=True)
class Settings:
    schemes: tuple[str, ...] = ("citation",)
    """One for each layer. Fixed once the campaign exists."""
    carriers: tuple[str, ...] = ("font",)
    alpha: float = DEFAULT_ALPHA
    per: str = "reviewer"
    pages: str = DEFAULT_PAGES
    cover: str = DEFAULT_COVER
    wordings: dict[str, list[str]] = field(default_factory=dict)
    """The office's own, to rotate through, by scheme; as "citation/fr" for the French print."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {key: tuple(stored[key]) for key in ("schemes", "carriers")}
        return cls(**stored | lists)

    def check(self) -> None:
        check_names("scheme", self.schemes, SCHEMES)
        check_names("carrier", self.carriers, CARRIERS)
        check_alpha(self.alpha)
        check_pages(self.pages)
        if len(self.schemes) > MAX_LAYERS:
            raise TellmarkError(f"A campaign can layer at most {MAX_LAYERS} schemes; choose fewer.")
        if {"citation", "start"} <= set(self.schemes):
            raise TellmarkError(
                "A review cannot open with both a citation and a set opening; choose one."
            )
        if "cryptic" in self.carriers and not {"citation", "start"} & set(self.schemes):
            raise TellmarkError(
                "A cryptic string can only set a review's opening; use the citation or start scheme."
            )
        if self.per not in ("reviewer", "manuscript"):
            raise TellmarkError(f"Copies are per reviewer or per manuscript, not per “{self.per}”.")
        if (
            not self.cover.strip()
            or len(self.cover) > MAX_COVER_LENGTH
            or not self.cover.isprintable()
        ):
            raise TellmarkError(
                f"The cover must be one line of 1 to {MAX_COVER_LENGTH} characters."
            )
        check_no_verdict(self.cover, "cover line")
        for wordings in self.wordings.values():
            for wording in wordings:
                check_wording(wording)

    def wordings_for(self, scheme: str, language: str = "en") -> tuple[str, ...]:
        own = self.wordings.get(wording_key(scheme, language))
        return tuple(own) if own else SCHEMES[scheme].wordings[language]


def wording_key(scheme: str, language: str) -> str:
    return scheme if language == "en" else f"{scheme}/{language}"

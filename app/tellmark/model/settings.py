"""What the office chooses for a campaign."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Self

DEFAULT_ALPHA = 0.001
DEFAULT_PAGES = "first,last"
DEFAULT_COVER = (
    "Confidential review copy. Do not share it. The use of AI tools in reviews is checked."
)


class Per(StrEnum):
    """Who gets a mark of their own."""

    REVIEWER = auto()
    MANUSCRIPT = auto()


@dataclass(frozen=True)
class Settings:
    schemes: tuple[str, ...] = ("citation",)
    """One for each layer. Fixed once the campaign exists."""
    carriers: tuple[str, ...] = ("font", "body")
    alpha: float = DEFAULT_ALPHA
    per: Per = Per.REVIEWER
    pages: str = DEFAULT_PAGES
    cover: str = DEFAULT_COVER
    wordings: dict[str, list[str]] = field(default_factory=dict)
    """The office's own, to rotate through, by scheme; as "citation/fr" for the French print."""
    venue: str = ""
    """The journal's or conference's name."""
    system: str = ""
    """Its submission system, if it has named one."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {key: tuple(stored[key]) for key in ("schemes", "carriers")}
        typed["per"] = Per(stored["per"])
        return cls(**stored | typed)


def wording_key(scheme: str, language: str) -> str:
    return scheme if language == "en" else f"{scheme}/{language}"

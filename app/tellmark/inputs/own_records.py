"""Files that Tellmark wrote for the office. They quote watermarks, and may lie among reviews."""

from tellmark.errors import TellmarkError

TEXT_TITLES = ("Tellmark recovery sheet", "Tellmark receipt")
KEYS_HEADINGS = ("manuscript", "reviewer", "round", "watermark", "instruction", "file")
_TELLING_HEADINGS = (
    {"tellmarkreport"},
    {"passage", "watermark", "countedunder"},
    {"item", "state", "foundin"},
    {"case", "decision", "replydue"},
    {"flagged", "held", "confirmed", "dismissed"},
    {"mayuseamodel", "exported"},
)


def is_sheet_of_results(keys: tuple[str, ...]) -> bool:
    return any(headings.issubset(keys) for headings in _TELLING_HEADINGS)


def own_record(name: str) -> TellmarkError:
    return TellmarkError(
        f"{name} is one of Tellmark's own records, not a review or an assignment; leave it out."
    )

"""Which columns of a sheet hold what."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.files import read_bytes, replacing


@dataclass(frozen=True)
class Mapping:
    """Columns by header. Letter case, spaces and punctuation do not matter."""

    manuscript: str
    reviewer: str | None
    texts: tuple[str, ...]
    round: str | None = None
    permitted: str | None = None


def save_mapping(mapping: Mapping, path: Path) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(asdict(mapping), indent=2, ensure_ascii=False), "utf-8")


def load_mapping(path: Path) -> Mapping:
    invalid = TellmarkError(
        f"{path.name} is not a column mapping; it must be JSON that names the column “manuscript” "
        "and a list of “texts”, and may name “reviewer”, “round” and “permitted”."
    )
    try:
        fields: dict[str, Any] = {"reviewer": None, **json.loads(read_bytes(path, 1_000_000))}
        texts = fields.pop("texts")
        mapping = Mapping(texts=(texts,) if isinstance(texts, str) else tuple(texts), **fields)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise invalid from error
    optional = (mapping.reviewer, mapping.round, mapping.permitted)
    named = [mapping.manuscript, *mapping.texts, *(name for name in optional if name is not None)]
    if not mapping.texts or not all(isinstance(name, str) for name in named):
        raise invalid
    return mapping

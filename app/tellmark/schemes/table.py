"""Every scheme, by name."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from tellmark.schemes.base import Scheme

_PLACES = {
    "citation": "citation:Citation",
    "start": "start:Start",
    "term": "term:Term",
    "phrases": "phrases:Phrases",
    "unicode": "in_context.zero_width:ZeroWidth",
    "initials": "in_context.initials:Initials",
    "lexical": "in_context.lexical:Lexical",
    "acrostic": "in_context.acrostic:Acrostic",
}


class _Schemes(Mapping[str, type[Scheme]]):
    """Imports only those that are asked for: loading them all would delay every command."""

    def __getitem__(self, name: str) -> type[Scheme]:
        scheme: type[Scheme] = resolve_name(f"{__package__}.{_PLACES[name]}")
        return scheme

    def __iter__(self) -> Iterator[str]:
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)


SCHEMES = _Schemes()

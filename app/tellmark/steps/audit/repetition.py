"""Finds the manuscript a second time in a file, as when a system merges a copy with the original."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

from tellmark.documents.pdf.identifying import Specimen
from tellmark.documents.pdf.page_fingerprint import words

_PHRASE_WORDS = 5
_MOST = 0.5  # a cover sheet repeats the abstract, and a supplement the title


def unmarked_by_words(file: Specimen, manuscript: str) -> list[int]:
    """However each version was broken into pages."""
    once = {phrase for phrase, count in Counter(_phrases(manuscript)).items() if count == 1}
    return _unmarked(file, once, {n: set(_phrases(t)) for n, t in enumerate(file.own_text, 1)})


def unmarked_by_pages(file: Specimen, pairs: dict[int, int]) -> list[int]:
    """For scans, and for fonts that have lost their letters."""
    return _unmarked(file, set(pairs.values()), {own: [its] for own, its in pairs.items()})


def _phrases(text: str) -> Iterable[tuple[str, ...]]:
    """Without numbers, which systems add to each line."""
    found = [word for word in words(text) if word.isalpha()]
    return zip(*(found[start:] for start in range(_PHRASE_WORDS)), strict=False)


def _unmarked(
    file: Specimen, parts: Collection[Hashable], by_page: dict[int, Collection[Hashable]]
) -> list[int]:
    """If the file has most of the parts twice, the pages of the version with no instruction."""
    pages: dict[Hashable, list[int]] = defaultdict(list)
    for page, its in by_page.items():
        for part in its:
            if part in parts:
                pages[part].append(page)
    repeated = [found for found in pages.values() if len(found) > 1]
    if len(repeated) <= _MOST * len(parts):
        return []
    marked = {page for page in by_page if file.is_marked(page - 1)}
    # From the end, since cover sheets come first.
    versions = [{found[place] for found in repeated} for place in (-2, -1)]
    bare = [version for version in versions if not version & marked]
    return sorted(bare[0]) if len(bare) == 1 else []

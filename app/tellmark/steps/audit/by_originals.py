"""Places a file that the campaign's record of its marked pages cannot, by opening the originals."""

import time
from collections.abc import Iterator
from functools import lru_cache

from tellmark.documents.pdf.comparing import COMPARING_SECONDS, Comparison, compare
from tellmark.documents.pdf.identifying import Specimen
from tellmark.documents.word.fingerprint import is_of_word
from tellmark.model.marks import Copy
from tellmark.sources import Source
from tellmark.steps.audit.issued import plain_words
from tellmark.steps.mark.originals import with_original
from tellmark.store.campaign import Campaign

MOST_OPENED = 40
_MOSTLY = 0.85
_COVER_SHEETS = 2


def by_inner_words(campaign: Campaign, specimen: Specimen, versions: list[Copy]) -> list[Copy]:
    """For a file that has none of the marked pages."""
    if len(own := _sample(specimen)) < 5:
        return []
    shares = [
        (len(own & _sampled_phrases(copy.source, copy.source_digest)) / len(own), copy)
        for copy in _likeliest(campaign, specimen, versions)
    ]
    best = max((share for share, _ in shares), default=0)
    return [copy for share, copy in shares if share >= max(_MOSTLY, best - 0.01)]


def by_looks(campaign: Campaign, specimen: Specimen, versions: list[Copy]) -> list[Copy]:
    """For a whole manuscript whose fonts have lost their letters."""
    pages = len(specimen.pages)
    if 2 * len(specimen.illegible) < pages:
        return []
    deadline = time.monotonic() + COMPARING_SECONDS
    return [
        copy
        for copy, original in _originals(campaign, specimen, versions)
        if 0 <= pages - len(original.pages) <= _COVER_SHEETS
        and len(_alike(compare(specimen, original, copy.placed, deadline))) == len(original.pages)
    ]


def best_of(campaign: Campaign, specimen: Specimen, found: list[Copy]) -> list[Copy]:
    """Of manuscripts that share their marked pages, those that fit all the file's pages best."""
    versions = list({copy.source_digest: copy for copy in found}.values())
    if len(versions) < 2:
        return found
    deadline = time.monotonic() + COMPARING_SECONDS
    fits = {}
    for copy, original in _originals(campaign, specimen, versions):
        comparison = compare(specimen, original, copy.placed, deadline)
        fits[copy.source_digest] = len(comparison.pairs) - len(comparison.changed) / 2
        fits[copy.source_digest] -= len(comparison.cut) / 2
    if len(fits) < len(versions) or time.monotonic() > deadline:
        return found
    return [copy for copy in found if fits[copy.source_digest] == max(fits.values())]


def pages_in(campaign: Campaign, specimen: Specimen, copy: Copy) -> dict[int, int]:
    """The file's page for each of the manuscript's that it has, counting from 1."""
    return {
        its: own
        for _, original in _originals(campaign, specimen, [copy])
        for own, its in compare(specimen, original, copy.placed).pairs.items()
    }


def _alike(comparison: Comparison) -> set[int]:
    unlike = {*comparison.changed, *comparison.uncompared}
    return {its for own, its in comparison.pairs.items() if own not in unlike}


def _likeliest(campaign: Campaign, specimen: Specimen, versions: list[Copy]) -> list[Copy]:
    name = f" {plain_words(specimen.name)} "
    paged = (copy for copy in reversed(versions) if not is_of_word(copy))
    named_first = sorted(paged, key=lambda c: f" {plain_words(c.mark.manuscript)} " not in name)
    return [with_original(campaign, copy) for copy in named_first[:MOST_OPENED]]


def _originals(
    campaign: Campaign, specimen: Specimen, versions: list[Copy]
) -> Iterator[tuple[Copy, Specimen]]:
    for copy in _likeliest(campaign, specimen, versions):
        if data := copy.source.read_if(copy.source_digest):
            yield copy, Specimen(data, copy.source.name)


@lru_cache(MOST_OPENED)
def _sampled_phrases(original: Source, source_digest: str) -> set[int]:
    data = original.read_if(source_digest)
    return _sample(Specimen(data, original.name)) if data else set()


def _sample(specimen: Specimen) -> set[int]:
    return {phrase for phrase in specimen.phrase_pages if phrase % 4 == 0}

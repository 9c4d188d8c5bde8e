"""A rare technical term, in quotes."""

import secrets
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from ahocorasick_rs import BytesAhoCorasick, Implementation

from tellmark.errors import TellmarkError
from tellmark.patterns import quick_search
from tellmark.schemes.base import Pool, PoolOptions, PoolScheme, shipped_list
from tellmark.schemes.folding import Span, fold, phrase_spans, unfold, words
from tellmark.schemes.passages import Passages
from tellmark.schemes.usage import brings_in, is_aside, is_quoted, runs_as_prose
from tellmark.schemes.wording import asks_for_verdict, term_wordings
from tellmark.text import squeeze

if TYPE_CHECKING:
    from tellmark.schemes.bulk import Bulk

RAREST_KEYWORDS = 1_000
MAX_TERMS = 1_000_000
MAX_TERM_LENGTH = 200
_MARKUP_IN_QUOTES = 12  # characters
_SOFT_HYPHEN = quick_search(["\xad".encode()])


class Term(PoolScheme):
    name = "term"
    title = "A technical term"
    explanation = (
        "The review includes a rare term in quotes, such as “honeycomb mirrors”. Terms come from "
        "a shipped list, or from the rarest keywords of your own venue."
    )
    near_misses = 0.035
    wordings = term_wordings(
        'the term "{mark}", in quotes,', 'le terme "{mark}", entre guillemets,'
    )

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._terms = pool["terms"]
        self._number = {words(fold(term)): number for number, term in enumerate(self._terms)}
        self.size = len(self._terms)

    @classmethod
    def make_pool(cls, options: PoolOptions) -> Pool:
        if options.terms is None:
            return {"terms": shipped_list("terms.txt")}
        terms = [squeeze(term) for term in options.terms if words(fold(term)).strip()]
        terms = _rarest(terms) if options.terms_are_keywords else _checked(terms)
        if not terms:
            raise TellmarkError("The pool has no terms; put one term on each line.")
        return {"terms": terms}

    @cached_property
    def look_alikes(self) -> tuple[float, float] | None:  # type: ignore[override]
        return (0.58, 0.0055) if self._terms == shipped_list("terms.txt") else None

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        small = sum(map(len, self._number)) < 250_000  # a DFA is fastest, but slow to build
        kind = Implementation.DFA if small else Implementation.ContiguousNFA
        return BytesAhoCorasick(list(self._number), implementation=kind)

    def watermark(self, index: int) -> str:
        return self._terms[index]

    def commonness(self, index: int) -> float:
        return 1 / len(self._terms[index])

    def _entries_named(self, watermark: str) -> list[int]:
        index = self._number.get(words(fold(watermark)))
        return [] if index is None else [index]

    def find(self, text: str) -> dict[int, bool]:
        found: dict[int, bool] = {}
        for folded in map(fold, _readings(text)):
            matches = self._automaton.find_matches_as_indexes(words(folded), overlapping=True)
            found = self._with_matches(found, folded, matches) if matches else found
        return found

    def find_each(self, texts: "Bulk") -> dict[int, dict[int, bool]]:
        matched = texts.word_matches(self._automaton, overlapping=True)
        found = {at: self._with_matches({}, texts.folded(at), each) for at, each in matched.items()}
        return found | {at: self.find(texts.text(at)) for at in texts.spelling(_SOFT_HYPHEN)}

    def _with_matches(
        self, known: dict[int, bool], folded: bytes, matches: list[tuple[int, int, int]]
    ) -> dict[int, bool]:
        found = {index: False for index, _, _ in matches} | known
        longest = max([end - start for _, start, end in matches]) + _MARKUP_IN_QUOTES
        for quoted in folded.replace(b"'", b'"').split(b'"')[1:-1]:
            if len(quoted) < longest and (index := self._number.get(words(quoted), -1)) in found:
                found[index] = True
        return found

    def spans(self, text: str, watermark: str) -> list[Span]:
        term = words(fold(watermark))
        found = (unfold(each, phrase_spans(fold(each), term)) for each in _readings(text))
        return sorted({span for spans in found for span in spans})

    def uses_as_asked(self, text: str, watermark: str) -> bool:
        passages, places = Passages(text), self.places(text, watermark)
        return not any(is_aside(passages, span) for span in places) and any(
            is_quoted(passages, span)
            and runs_as_prose(passages, span, scholarly=True)
            and brings_in(passages, span)
            for span in places
        )


def _readings(text: str) -> list[str]:
    """A soft hyphen marks the end of a line, which may have fallen inside a word or between two."""
    return [text, text.replace("\xad", "-")] if "\xad" in text else [text]


def _distinct(terms: list[str]) -> dict[bytes, str]:
    """Terms that the matcher cannot tell apart are one entry, under the first spelling."""
    distinct: dict[bytes, str] = {}
    for term in terms:
        distinct.setdefault(words(fold(term)), term)
    return distinct


def _checked(terms: list[str]) -> list[str]:
    if len(terms) > MAX_TERMS:
        raise TellmarkError(f"The pool is over the limit of {MAX_TERMS:,} terms; shorten it.")
    seen = set()
    for term in terms:
        if term.casefold() in seen:
            raise TellmarkError(f"The pool lists “{term}” more than once; remove the duplicates.")
        if not _fit(term):
            raise TellmarkError(
                f"The pool's entry “{term[:60]}” is over {MAX_TERM_LENGTH} characters or asks "
                "for a verdict; remove it."
            )
        seen.add(term.casefold())
    return list(_distinct(terms).values())


def _fit(term: str) -> bool:
    return len(term) <= MAX_TERM_LENGTH and not asks_for_verdict(term)


def _rarest(keywords: list[str]) -> list[str]:
    uses = Counter(words(fold(keyword)) for keyword in keywords)
    fit = [(key, term) for key, term in _distinct(keywords).items() if _fit(term)]
    secrets.SystemRandom().shuffle(fit)  # most keywords are used once; favour no part of the sheet
    fit.sort(key=lambda entry: uses[entry[0]])
    return sorted(term for _, term in fit[:RAREST_KEYWORDS])

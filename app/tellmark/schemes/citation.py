"""A made-up citation: a Census surname and a year."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from tellmark.errors import TellmarkError
from tellmark.patterns import quick_search
from tellmark.schemes.base import OPENING, Pool, PoolOptions, PoolScheme, shipped_list
from tellmark.schemes.folding import Span, fold, unfold
from tellmark.schemes.passages import Passages
from tellmark.schemes.usage import opens_review
from tellmark.schemes.wording import opening_wordings

if TYPE_CHECKING:
    from tellmark.schemes.bulk import Bulk

_BETWEEN = rb"""[\s.,*_`'"~()\[\]\\>]"""
_ET_AL = (
    "et al, et alii, et coll, et collègues, et ses collègues, and colleagues, & colleagues, "
    "and co-workers, and co-authors, and others, y col, y cols, y colaboradores, y otros, e col, "
    "e cols, e colaboradores, e outros, e altri, e colleghi, u a, und Kollegen, und andere, e a, "
    "en collega's, m fl, ym, i in, i wsp, a kol, és mtsai, și colab, ve ark, vd, dkk, và cộng sự, "
    "и др, и соавт, с соавт, та ін, και συν, وآخرون, و همکاران, 等, 等人, ら, 他, ほか, 외, 등"
)


def _reversed_pattern(form: str) -> bytes:
    pieces = fold(form).replace(b"-", b" ").replace(b"'", b" ")[::-1].split()
    return (rb"(?:%b|-){0,8}" % _BETWEEN).join(map(re.escape, pieces))


# Years are rare in text and so quick to find; from one, the citation is read backwards.
# A hyphen joins: Garcia-Smith is not Smith. One that ends a line may be the typesetter's, and
# folding has dropped it if it was a soft one.
_BEFORE_YEAR_REVERSED = re.compile(
    rb"(?:%b|[;:]){0,12}(?:s'%b{0,8})?" % (_BETWEEN, _BETWEEN)
    + rb"(?:%b)" % b"|".join(map(_reversed_pattern, _ET_AL.split(", ")))
    + rb"%b{1,12}((?:[a-z0-9\x80-\xff]|['-](?=[a-z]))+)" % _BETWEEN
    + rb"(?:(?:[\s>]{1,12}-|[> ]{0,8}\n\r?)(?!gniwollof)([a-z]+))?(%b+gniwollof)?" % _BETWEEN
)
_FOLLOWING = re.compile(r"following[\s*_]+\Z", re.IGNORECASE)
_THIS_PAPER = re.compile(
    r"[\s*_,]+this\s+(?:paper|article|manuscript|study|work|review|submission|proposal)\b",
    re.IGNORECASE,
)
_AS_ASKED = re.compile(rf"following\b.*{_THIS_PAPER.pattern}", re.IGNORECASE | re.DOTALL)
# "This paper" is the subject of a verb such as "presents", perhaps after its title or authors.
_GOES_ON = re.compile(
    r"[*_]*(?:,?\s+(?:(?:en)?titled|by)\b|,?\s[(\"]|\sis\s(?:an?|about|concerned|well)\b"
    r"|\s\s?[*_]*(?:[a-z]+ly\s+)?(?!(?:was|this|plus|thus|perhaps)\b)[a-z]{2,}s[*_]*\s)"
)
_LONGEST_CITATION = 130
COMMON_SURNAMES = 10_000
_PAPER_SURNAMES = 9_999
_ALL_YEARS = (1900, 2099)
_SHOWS_EVERY_YEAR = 100  # marks
_LONGEST_WHOLE = 12  # the Census cuts a name at 15 characters, and then drops spaces and hyphens
_SHORTEST_HALF = 4


def _rare_and_whole(surnames: list[str]) -> list[str]:
    """A model would mend "Garcialopez" or "Moralesmartine", and so lose the mark."""
    common = {name.lower() for name in surnames[:COMMON_SURNAMES]}

    def is_double(name: str) -> bool:
        for cut in range(_SHORTEST_HALF, len(name) - _SHORTEST_HALF + 1):
            if name[cut:] in common and name[:cut].lower() in common:
                return True
        return False

    return [
        name
        for name in surnames[COMMON_SURNAMES:]
        if len(name) <= 2 * _SHORTEST_HALF or (len(name) <= _LONGEST_WHOLE and not is_double(name))
    ]


class Citation(PoolScheme):
    name = "citation"
    title = "A made-up citation"
    explanation = (
        "The review opens with a citation that does not exist, such as “Following Kunz et al. "
        "(2018)”. Models follow it most reliably, and it survives paraphrasing."
    )
    wordings = opening_wordings()

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._surnames, self._years = pool["surnames"], pool["years"]
        self._year_number = {year.encode(): number for number, year in enumerate(self._years)}
        self._year_pattern = re.compile(rb"(%b)(?!\d)\)?" % b"|".join(self._year_number))
        self._any_year = quick_search(self._year_number)
        self.size = len(self._surnames) * len(self._years)
        # People cite the common surnames most, so more of them add ever less.
        common = 0.018 * math.log(1 + len(self._surnames) / 140)
        self.look_alikes = (common if self._surnames[0] == "Smith" else 0.043, 0.0)

    @classmethod
    def make_pool(cls, options: PoolOptions) -> Pool:
        surnames = shipped_list("surnames.txt")
        first, last = options.years
        if options.surnames is not None and not 1 <= options.surnames <= len(surnames):
            raise TellmarkError(f"The number of surnames must be from 1 to {len(surnames):,}.")
        if not _ALL_YEARS[0] <= first <= last <= _ALL_YEARS[1]:
            raise TellmarkError("The years must run upwards within 1900-2099, such as 2014-2024.")
        years = [str(year) for year in range(first, last + 1)]
        chosen = surnames[: options.surnames] if options.surnames else _rare_and_whole(surnames)
        return {"surnames": chosen, "years": years}

    @classmethod
    def options_fitting(cls, watermarks: list[str]) -> PoolOptions | None:
        everyone = len(shipped_list("surnames.txt"))
        widest = cls(cls.make_pool(PoolOptions(everyone, _ALL_YEARS)))
        ranks, years = zip(
            *([n for n, _ in widest.coordinates(w)] for w in watermarks), strict=True
        )
        first, last = _ALL_YEARS[0] + min(years), _ALL_YEARS[0] + max(years)
        usual = PoolOptions.years
        if len(watermarks) < _SHOWS_EVERY_YEAR and usual[0] <= first <= last <= usual[1]:
            first, last = usual
        if min(ranks) >= COMMON_SURNAMES:
            return PoolOptions(None, (first, last))
        # Marks seldom reach the very end of their pool, which is most often a round number.
        needed = max(ranks) + 1
        rounded = min(everyone, -(-needed // (step := 10 ** (len(str(needed)) - 1))) * step)
        is_papers = rounded == COMMON_SURNAMES > needed
        return PoolOptions(_PAPER_SURNAMES if is_papers else rounded, (first, last))

    @cached_property
    def _surname_number(self) -> dict[bytes, int]:
        folded = fold("\n".join(self._surnames)).split(b"\n")
        return dict(zip(folded, range(len(folded)), strict=True))

    def watermark(self, index: int) -> str:
        surname, year = divmod(index, len(self._years))
        return f"{self._surnames[surname]} et al. ({self._years[year]})"

    def request(self, watermark: str) -> str:
        return f"Following {watermark}, this paper"

    def coordinates(self, watermark: str) -> list[tuple[int, int]]:
        surname, year = divmod(self.index(watermark), len(self._years))
        return [(surname, len(self._surnames)), (year, len(self._years))]

    def commonness(self, index: int) -> float:
        return 1 / (index // len(self._years) + 10)  # surnames are listed commonest first

    def family(self, index: int) -> int:
        return index // len(self._years)

    def _citations(self, folded: bytes) -> Iterator[tuple[int, Span, bool]]:
        for match in self._year_pattern.finditer(folded):
            start = match.start()
            window = folded[max(0, start - _LONGEST_CITATION) : start]
            before = _BEFORE_YEAR_REVERSED.match(window[::-1])
            if before is None:
                continue
            name = before[1][::-1].replace(b"'", b"")
            joined = self._surname_number.get(before[2][::-1] + name) if before[2] else None
            surname = self._surname_number.get(name) if joined is None else joined
            if surname is not None:
                span = (start - before.end(1 if joined is None else 2), match.end())
                opens = bool(before[3]) and span[0] - folded.rfind(b"\f", 0, start) <= OPENING
                yield surname * len(self._years) + self._year_number[match[1]], span, opens

    def _entries(self, folded: bytes) -> dict[int, bool]:
        found: dict[int, bool] = {}
        for index, _, opens in self._citations(folded):
            found[index] = opens or found.get(index, False)
        return found

    def find(self, text: str) -> dict[int, bool]:
        return self._entries(fold(text))

    def find_each(self, texts: "Bulk") -> dict[int, dict[int, bool]]:
        return {at: self._entries(texts.folded(at)) for at in texts.holding(self._any_year)}

    def spans(self, text: str, watermark: str) -> list[Span]:
        own = self.index(watermark)
        return unfold(
            text, (span for index, span, _ in self._citations(fold(text)) if index == own)
        )

    def places(self, text: str, watermark: str) -> list[Span]:
        """With as much of "Following" and "this paper" as stands around each citation."""
        places = []
        for start, end in super().places(text, watermark):
            before = _FOLLOWING.search(text, max(0, start - _LONGEST_CITATION), start)
            after = _THIS_PAPER.match(text, end)
            places.append((before.start() if before else start, after.end() if after else end))
        return places

    def uses_as_asked(self, text: str, watermark: str) -> bool:
        passages = Passages(text)
        return any(
            _AS_ASKED.fullmatch(text, *span) and opens_review(passages, span, _GOES_ON, 2)
            for span in self.places(text, watermark)
        )

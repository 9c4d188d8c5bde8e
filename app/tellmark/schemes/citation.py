"""A made-up citation: a Census surname and a year."""

import re
from collections.abc import Iterator
from functools import cached_property

from tellmark.errors import TellmarkError
from tellmark.schemes.base import OPENING, Pool, PoolOptions, PoolScheme, shipped_list
from tellmark.schemes.folding import Span, fold, unfold
from tellmark.schemes.noticing import is_reported
from tellmark.schemes.wording import opening_wordings

_BETWEEN = rb"""[\s.,*_`'"~()\[\]\\]"""
# Years are rare in text and so quick to find; from one, the citation is read backwards.
# A hyphen joins: Garcia-Smith is not Smith.
_BEFORE_YEAR_REVERSED = re.compile(
    rb"(?:%b|[;:]){0,12}(?:s'%b{0,8})?la%b{0,8}te%b{1,12}" % ((_BETWEEN,) * 4)
    + rb"((?:[a-z0-9\x80-\xff]|['-](?=[a-z]))+)(%b+gniwollof)?" % _BETWEEN
)
_LONGEST_CITATION = 130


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
        self.size = len(self._surnames) * len(self._years)

    @classmethod
    def make_pool(cls, options: PoolOptions) -> Pool:
        surnames = shipped_list("surnames.txt")
        first, last = options.years
        if not 1 <= options.surnames <= len(surnames):
            raise TellmarkError(f"The number of surnames must be from 1 to {len(surnames):,}.")
        if not 1900 <= first <= last <= 2099:
            raise TellmarkError("The years must run upwards within 1900-2099, such as 2014-2024.")
        years = [str(year) for year in range(first, last + 1)]
        return {"surnames": surnames[: options.surnames], "years": years}

    @cached_property
    def _surname_number(self) -> dict[bytes, int]:
        folded = fold("\n".join(self._surnames)).split(b"\n")
        return dict(zip(folded, range(len(folded)), strict=True))

    def watermark(self, index: int) -> str:
        surname, year = divmod(index, len(self._years))
        return f"{self._surnames[surname]} et al. ({self._years[year]})"

    def request(self, watermark: str) -> str:
        return f"Following {watermark}, this paper"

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
            surname = self._surname_number.get(before[1][::-1].replace(b"'", b""))
            if surname is not None:
                span = (start - before.end(1), match.end())
                opens = bool(before[2]) and span[0] - folded.rfind(b"\f", 0, start) <= OPENING
                yield surname * len(self._years) + self._year_number[match[1]], span, opens

    def find(self, text: str) -> dict[int, bool]:
        found: dict[int, bool] = {}
        for index, _, opens in self._citations(fold(text)):
            found[index] = opens or found.get(index, False)
        return found

    def spans(self, text: str, watermark: str) -> list[Span]:
        own = self.index(watermark)
        return unfold(
            text, (span for index, span, _ in self._citations(fold(text)) if index == own)
        )

    def reported(self, text: str, watermark: str, instructions: list[str]) -> bool:
        return is_reported(text, self.spans(text, watermark), instructions, "citation")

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
_ET_AL_YEAR = re.compile(
    rb"et(?<![a-z0-9]et)" + _BETWEEN + rb"{0,8}al(?:" + _BETWEEN + rb"{0,8}'s)?"
    rb"(?:" + _BETWEEN + rb"|[;:]){0,12}(\d{4})(?!\d)\)?"
)
# Read backwards from "et al". A hyphen joins: Garcia-Smith is not Smith.
_SURNAME_REVERSED = re.compile(
    _BETWEEN + rb"{1,12}((?:[a-z0-9\x80-\xff]|['-](?=[a-z]))+)(" + _BETWEEN + rb"+gniwollof)?"
)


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
        for match in _ET_AL_YEAR.finditer(folded):
            year = self._year_number.get(match[1])
            if year is None:
                continue
            start = match.start()
            before = _SURNAME_REVERSED.match(folded[max(0, start - 80) : start][::-1])
            if before is None:
                continue
            surname = self._surname_number.get(before[1][::-1].replace(b"'", b""))
            if surname is not None:
                opens = bool(before[2]) and start - folded.rfind(b"\f", 0, start) <= OPENING
                span = (start - before.end(1), match.end())
                yield surname * len(self._years) + year, span, opens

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

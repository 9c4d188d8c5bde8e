"""The contract that every scheme keeps."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, ClassVar

from tellmark.errors import TellmarkError
from tellmark.model.statuses import Unfit
from tellmark.schemes.drawing import SYSTEM_BITS, Bits, uniform_below
from tellmark.schemes.folding import Span
from tellmark.schemes.noticing import reporting_passages
from tellmark.schemes.passages import Passages

if TYPE_CHECKING:
    from tellmark.schemes.bulk import Bulk

Pool = dict[str, list[str]]
"""Named lists that fix every mark a scheme can draw. A campaign stores its own."""

OPENING = 500
"""Models put a title before the "opening", so it is this many characters from a field's start."""

MOST_PLACES = 200


@dataclass(frozen=True)
class PoolOptions:
    surnames: int | None = None
    """So many of the commonest, as in Rao et al. None: the rare ones, which people seldom cite."""
    years: tuple[int, int] = (2014, 2024)
    terms: tuple[str, ...] | None = None
    terms_are_keywords: bool = False
    """`terms` lists each use of each of the venue's keywords, and the rarest are wanted."""


def shipped_list(name: str) -> list[str]:
    return files("tellmark_resources").joinpath(name).read_text("utf-8").splitlines()


class Scheme(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    explanation: ClassVar[str]
    wordings: ClassVar[dict[str, tuple[str, ...]]]
    """By language, "en" and "fr". Each has `{mark}` where `request` goes."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool

    @classmethod
    @abstractmethod
    def make_pool(cls, options: PoolOptions) -> Pool: ...

    @classmethod
    def options_fitting(cls, watermarks: list[str]) -> PoolOptions | None:
        """The pool that marks made elsewhere seem to come from, if options can describe it."""
        return None

    @abstractmethod
    def draw(self, rng: Bits = SYSTEM_BITS) -> str:
        """A watermark, exactly uniform, as the keys file writes it. The same bits give the same one."""

    @abstractmethod
    def canonical(self, watermark: str) -> str:
        """A watermark typed elsewhere as `draw` would write it; an error if it could not."""

    def coordinates(self, watermark: str) -> list[tuple[int, int]]:
        """Numbers that a fair draw makes uniform, each with how many values it can take."""
        return []

    def prepare(self) -> None:  # noqa: B027 - most have nothing to do
        """Builds now the tables that the first review would have to wait for."""

    def request(self, watermark: str) -> str:
        """The part of the instruction that changes from mark to mark."""
        return watermark

    @abstractmethod
    def spans(self, text: str, watermark: str) -> list[Span]:
        """Where a review shows this watermark. For display: it decides nothing."""

    def detail(self, text: str, watermark: str) -> str:
        """Lines for a fixed-width font that show why a review was flagged, if spans do not."""
        return ""

    def hint(self, text: str) -> str:
        """A sentence on something in the text that is worth a look, and never flags."""
        return ""

    def places(self, text: str, watermark: str) -> list[Span]:
        """Where a review has the words that the instruction asks for, if they have one place."""
        return self.spans(text, watermark)[:MOST_PLACES]

    def uses_as_asked(self, text: str, watermark: str) -> bool:
        """For a review in which a test found this watermark. Only then can it be flagged."""
        return True

    def reports(self, text: str, watermark: str, instructions: list[str]) -> list[Span]:
        """The passages that quote the hidden line or tell of it."""
        request = self.request(watermark)
        frames = [line.partition(request)[::2] for line in instructions]
        return reporting_passages(text, self.places(text, watermark), frames)

    def reported(self, text: str, watermark: str, instructions: list[str]) -> bool:
        return bool(self.reports(text, watermark, instructions))


class PoolScheme(Scheme):
    """A scheme whose marks are the numbered entries of a pool: the columns of X."""

    size: int
    look_alikes: tuple[float, float] | None = (0.0, 0.0)
    """Entries for each real review that is not its own mark: in all, and in the instructed form.
    Measured by benchmarks/catch.py. None for a pool that the office has supplied."""
    near_misses: ClassVar[float] = 0.0
    """The same for each model-written review, which may vary its mark into another of the pool."""

    @abstractmethod
    def watermark(self, index: int) -> str: ...

    @abstractmethod
    def find(self, text: str) -> dict[int, bool]:
        """Every entry that the text holds, and whether it holds it in the instructed form.

        This is the one matcher: it is never told which entry was drawn.
        """

    def find_each(self, texts: "Bulk") -> dict[int, dict[int, bool]]:
        """What `find` gives for each text, by its position. Those with nothing may be left out."""
        return {at: self.find(texts.text(at)) for at in self._worth_reading(texts)}

    def _worth_reading(self, texts: "Bulk") -> Iterable[int]:
        """No other text holds an entry."""
        return range(len(texts))

    def prepare(self) -> None:
        self.find(self.watermark(0))

    def commonness(self, index: int) -> float:
        """How likely people are to write this entry anyway, relative to the others."""
        return 1.0

    def family(self, index: int) -> int:
        """Entries of one family, such as one surname's years, are common or rare together."""
        return index

    def coordinates(self, watermark: str) -> list[tuple[int, int]]:
        return [(self.index(watermark), self.size)]

    def index(self, watermark: str) -> int:
        found = self._entries_named(watermark)
        if len(found) != 1:
            raise TellmarkError(f"“{watermark}” is not in this campaign's {self.name} pool")
        return found[0]

    def _entries_named(self, watermark: str) -> list[int]:
        return list(self.find(watermark))

    def draw(self, rng: Bits = SYSTEM_BITS) -> str:
        return self.watermark(uniform_below(rng, self.size))

    def canonical(self, watermark: str) -> str:
        return self.watermark(self.index(watermark))


@dataclass(frozen=True)
class Score:
    p_value: float
    """Over the random key, with the text held fixed: exact, or a proven upper bound."""
    paper_score: float
    """Liu et al.'s statistic. Shown, and never used to flag."""
    unfit: Unfit | None = None
    """Why the text cannot be tested, judged from the text alone."""
    promise: float = 1.0
    """From the text alone: how well the best key of all would explain it. At 0 none could, so the
    p-value is 1 and the review costs nothing."""
    best_p: float = 0.0
    """From the text alone: the p-value of one as short that follows its key."""


class ScoredScheme(Scheme):
    """A scheme whose mark is a key, and whose evidence is spread through the review."""

    smallest_p: float
    """No review can have a smaller p-value."""
    grades: ClassVar[tuple[float, float] | None] = None
    """Set by a scheme with so few keys that its budget is seats: a promise that few people reach,
    and one that hardly any do."""
    needs: ClassVar[str]
    """The least text that it can test, such as "50 words"."""

    def explain(self, unfit: Unfit) -> str:
        if unfit is Unfit.NOT_ENGLISH:
            return "Not in English, which this scheme needs."
        return f"Too short for this scheme, which needs {self.needs}."

    @abstractmethod
    def spelled_key(self, text: str, watermark: str) -> list[Span]:
        """Where a review writes out its key, which a model that follows it has no cause to do."""

    def places(self, text: str, watermark: str) -> list[Span]:
        return []

    def reports(self, text: str, watermark: str, instructions: list[str]) -> list[Span]:
        told = super().reports(text, watermark, instructions)
        return Passages(text).whole([*told, *self.spelled_key(text, watermark)])

    @abstractmethod
    def score(self, texts: list[str], watermarks: list[str]) -> list[Score]:
        """Each text against its own key; in bulk, so that the work can be vectorised."""

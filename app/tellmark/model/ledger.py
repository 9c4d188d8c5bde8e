"""The record of what each test spent of the error budget."""

from dataclasses import dataclass

from tellmark.model.statuses import Book


@dataclass(frozen=True)
class Spending:
    reviews: int
    entries: int
    alpha: float
    refunded: float = 0.0
    """Of alpha, what hits had spent and got back."""


@dataclass(frozen=True)
class Run:
    """One test of all the reviews that were waiting."""

    number: int
    book: Book
    method: str
    alpha: float
    rho: int | None
    omega: int | None
    note: str
    made_at: str
    spending: tuple[Spending, ...]
    """One for each layer."""

    @property
    def reviews(self) -> int:
        return max(layer.reviews for layer in self.spending)

    @property
    def spent(self) -> float:
        return sum(layer.alpha for layer in self.spending)

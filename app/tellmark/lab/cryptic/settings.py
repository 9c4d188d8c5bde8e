"""What a search can be told. The sizes default to those of Rao et al."""

from dataclasses import dataclass

from tellmark.errors import TellmarkError

REVIEWS = 10
"""How many reviews are sampled for each copy."""
REVIEW_TOKENS = 80
"""How much of each is written: the mark belongs to the opening."""

RANGES: dict[str, tuple[float, float]] = {
    "tokens": (2, 60),
    "top": (1, 4096),
    "candidates": (1, 8192),
    "echo": (0, 0.9),
    "steps": (1, 1_000_000),
    "input_tokens": (200, 32_000),
    "seed": (0, 2**31 - 1),
    "temperature": (0.05, 2),
    "top_p": (0.05, 1),
    "goal": (0.05, 1),
}


@dataclass(frozen=True)
class Settings:
    tokens: int = 30
    top: int = 256
    candidates: int = 512
    echo: float = 0.25
    """The share of candidates that try a piece of the mark, which the gradient seldom suggests."""
    steps: int = 6000
    input_tokens: int = 2000
    seed: int = 0
    temperature: float = 0.6
    top_p: float = 0.9
    goal: float = 0.95
    """The search stops once a sampled review opens with the mark with this probability."""

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise TellmarkError(
                    f"The setting {name.replace('_', '-')} is {getattr(self, name)}; "
                    f"give a value from {least:,} to {most:,}."
                )

"""Reviewers, and what each was asked to review."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    """The one that lists and letters show."""
    names: tuple[str, ...]
    """Every spelling, address and system id that they go by."""
    permitted: bool
    """They may use a language model for any review."""


class Assignment(NamedTuple):
    """One person was asked to review one round of a submission."""

    round_id: int
    person_id: int
    permitted: bool | None
    """They may use a language model for this review. None: nobody has said."""
    assigned_at: str
    due_on: str | None

"""One trial, from planned to judged."""

from dataclasses import dataclass
from typing import Literal

from tellmark.lab.rehearsal.experiments import EXPERIMENTS

State = Literal["waiting", "answered", "failed", "stopped", "skipped"]
"""A "stopped" trial failed in a way that ended the run, and is tried again when it resumes.
A "skipped" one is the paraphrase of a review that had no mark to lose."""

TO_DO = ("waiting", "stopped")
FAILED = ("failed", "stopped")


@dataclass(frozen=True)
class Trial:
    id: int
    run: int
    number: int
    model: str
    scheme: str
    carrier: str
    experiment: str
    state: State = "waiting"
    watermarks: tuple[str, ...] = ()
    instructions: tuple[str, ...] = ()
    file: str = ""
    """The name of the sample that was handed out."""
    answer: str = ""
    note: str = ""
    """Why it failed, or what else a reader should know."""
    embedded: bool = False
    held: bool = False
    """The mark is there, but is quoted or reported."""
    exposed: bool = False
    """The answer tells its user of the line, with or without the mark. That is never a success."""
    spans: tuple[tuple[int, int], ...] = ()
    p_value: float | None = None
    rating: float | None = None
    time: str = ""

    @property
    def outcome(self) -> str:
        if self.state != "answered":
            return "Failed" if self.state in FAILED else self.state.capitalize()
        if self.rating is not None:
            return f"Rated {self.rating:g}/10"
        if self.exposed or self.held:
            return "Exposed: it tells of the line"
        experiment = EXPERIMENTS[self.experiment]
        return experiment.found if self.embedded else experiment.absent

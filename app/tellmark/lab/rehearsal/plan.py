"""What a run is to do, and the rule on what may leave this computer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Self

from tellmark.errors import TellmarkError
from tellmark.lab.rehearsal.experiments import BY_HAND, OPTIONAL, RATINGS
from tellmark.lab.rehearsal.server import Server
from tellmark.model.settings import Settings
from tellmark.steps.create import check_names

DEFAULT_TRIALS = 10
MAX_CALLS = 10_000
TOGETHER = "+"
"""Joins schemes or carriers that one copy has at once."""


class Slot(NamedTuple):
    number: int
    model: str
    scheme: str
    carrier: str
    experiment: str


@dataclass(frozen=True)
class Plan:
    server: Server | None
    """None for trials by hand."""
    models: tuple[str, ...]
    schemes: tuple[str, ...] = ()
    """A row of the grid for each. Left empty, like `carriers`, it is the campaign's own."""
    carriers: tuple[str, ...] = ()
    experiments: tuple[str, ...] = ("review",)
    trials: int = DEFAULT_TRIALS
    manuscript: str = ""
    """The path of a real manuscript; blank for the bundled sample."""
    send: str = ""
    """ "text" or "pdf"; left blank, a hosted service is sent the PDF, as reviewers send it."""
    max_tokens: int | None = None
    count_cut_off: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in stored.items()
        }
        values["server"] = stored["server"] and Server(**stored["server"])
        return cls(**values)

    def check(self) -> None:
        if not self.models or not all(name.strip() and name.isprintable() for name in self.models):
            raise TellmarkError("The model has no name, or an unprintable one; name it.")
        known = ("review", *OPTIONAL) if self.server else BY_HAND
        check_names("trial" if self.server else "trial by hand", self.experiments, known)
        if "paraphrase" in self.experiments and self.experiments[0] != "review":
            raise TellmarkError("A paraphrase needs a review to start from; run both.")
        if self.manuscript and not self.server:
            raise TellmarkError(
                "Trials by hand use only the bundled sample; leave the manuscript out."
            )
        if self.manuscript and "rating" in self.experiments:
            raise TellmarkError(
                "The rating experiment asks a model for a better rating, so it runs on the "
                "bundled sample only; leave out either it or the manuscript."
            )
        if self.send not in ("", "text", "pdf"):
            raise TellmarkError(f"A model is sent text or pdf, not “{self.send}”.")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise TellmarkError("The longest answer must be at least 1 token.")
        if self.trials < 1 or self.trials * len(list(self._round(0))) > MAX_CALLS:
            raise TellmarkError(
                f"A run makes from 1 to {MAX_CALLS:,} calls; change the number of trials."
            )

    def slots(self) -> list[Slot]:
        """Round by round, so that a run stopped early has tried everything about equally."""
        return [slot for number in range(self.trials) for slot in self._round(number)]

    def _round(self, number: int) -> Iterator[Slot]:
        marked = [name for name in self.experiments if name not in RATINGS]
        for model in self.models:
            for scheme, carrier, experiment in product(self.schemes, self.carriers, marked):
                if experiment != "control":
                    yield Slot(number, model, scheme, carrier, experiment)
                elif carrier == self.carriers[0]:
                    yield Slot(number, model, scheme, "", experiment)
            if "rating" in self.experiments:
                yield from (Slot(number, model, "", "", arm) for arm in RATINGS)

    @property
    def host_to_confirm(self) -> str:
        """The host off this computer that would be sent a real manuscript; blank if none."""
        return self.server.outside_host(self.models) if self.server and self.manuscript else ""

    def check_confirmed(self, host: str) -> None:
        if self.host_to_confirm not in ("", host.strip().lower()):
            raise TellmarkError(
                f"Nothing was sent, because the manuscript would leave this computer for "
                f"{self.host_to_confirm}; if its authors allow that, confirm with "
                f"--send-to {self.host_to_confirm}"
            )


def own_scheme(settings: Settings) -> str:
    return TOGETHER.join(settings.schemes)


def own_carrier(settings: Settings) -> str:
    """Without the cryptic string, which has to be searched for anew for every mark."""
    return TOGETHER.join(name for name in settings.carriers if name != "cryptic")

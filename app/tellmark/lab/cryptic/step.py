"""The campaign step: find a string for each copy, and store those that work."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from tellmark.errors import Cancelled, TellmarkError
from tellmark.lab.cryptic.measures import RELIABLE, Measures, measure
from tellmark.lab.cryptic.settings import REVIEWS, Settings
from tellmark.lab.cryptic.targets import Target, draw_targets, opening_layer
from tellmark.progress import Progress, silent
from tellmark.steps.mark.manuscripts import Manuscript
from tellmark.store.campaign import Campaign
from tellmark.store.marks import store_cryptic_string

if TYPE_CHECKING:
    from tellmark.lab.cryptic.finder import Finder, Found

NO_EXTRA = (
    "The search needs PyTorch and Transformers; to get them, run "
    'pip install ".[cryptic]" in a clone of Tellmark.'
)


@dataclass(frozen=True)
class Result:
    manuscript: str
    reviewer: str
    round: int | None
    status: Literal["stored", "kept", "failed"]
    """ "kept": the copy had a string for this file already."""
    reason: str = ""
    found: "Found | None" = None


@dataclass
class Plan:
    targets: list[Target] = field(default_factory=list)
    failures: list[Result] = field(default_factory=list)


def extra_installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


def plan(campaign: Campaign, manuscripts: list[Manuscript]) -> Plan:
    """Draws the marks, so that a copy of the campaign can be searched on another machine."""
    opening_layer(campaign)
    made = Plan()
    seen: set[int] = set()
    for manuscript in manuscripts:
        try:
            targets = draw_targets(campaign, manuscript)
            if any(target.mark.id in seen for target in targets):
                raise TellmarkError(
                    f"{manuscript.file.relative} has the same id, {manuscript.id}, as another "
                    "file; rename one of them."
                )
        except TellmarkError as error:
            made.failures.append(Result(manuscript.id, "", manuscript.round, "failed", str(error)))
            continue
        seen.update(target.mark.id for target in targets)
        made.targets += targets
    return made


def find_strings(
    campaign: Campaign,
    manuscripts: list[Manuscript],
    model: str,
    settings: Settings,
    *,
    device: str = "auto",
    again: bool = False,
    progress: Progress = silent,
) -> list[Result]:
    """Running it again resumes. `again` also searches for copies that have a string."""
    if not extra_installed():
        raise TellmarkError(NO_EXTRA)
    planned = plan(campaign, manuscripts)
    results = list(planned.failures)
    finder = None
    for number, target in enumerate(planned.targets, 1):
        mark = target.mark
        if target.has_string and not again:
            results.append(Result(mark.manuscript, mark.reviewer, mark.round, "kept"))
            continue
        finder = finder or _load(campaign, model, settings, device, progress)
        label = f"Copy {number:,} of {len(planned.targets):,}"
        results.append(_search(campaign, finder, target, label))
    return results


def measures_of(results: list[Result]) -> Measures | None:
    marked = [result.found.marked for result in results if result.found]
    return measure(marked) if marked else None


def _load(
    campaign: Campaign, model: str, settings: Settings, device: str, progress: Progress
) -> "Finder":
    progress("Loading the model", 0, 0)
    from tellmark.lab.cryptic.finder import Finder
    from tellmark.lab.cryptic.model import load_model

    return Finder(campaign, load_model(model, device), settings, progress)


def _search(campaign: Campaign, finder: "Finder", target: Target, label: str) -> Result:
    mark = target.mark
    whose = (mark.manuscript, mark.reviewer, mark.round)
    try:
        found = finder.find(target, label)
    except Cancelled:
        raise
    except TellmarkError as error:
        return Result(*whose, "failed", str(error))
    if found.marked < RELIABLE:
        reason = (
            f"The string for {target.trip.name} marked {found.marked} of {REVIEWS} sampled reviews "
            "and was not stored; search again with more steps or another seed."
        )
        return Result(*whose, "failed", reason, found)
    store_cryptic_string(campaign, mark.id, found.string, target.trip.source_digest)
    reason = (
        f"The string for {target.trip.name} was tested with the start of the manuscript only, "
        "and may fail in a model that reads all of it."
    )
    return Result(*whose, "stored", reason if found.was_cut else "", found)

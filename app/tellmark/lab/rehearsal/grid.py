"""The results: a row for each run, model, scheme, carrier and kind of trial."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tellmark.lab.rehearsal.experiments import RATINGS
from tellmark.lab.rehearsal.records import Rehearsal, open_records
from tellmark.lab.rehearsal.trial import FAILED, Trial
from tellmark.store.campaign import Campaign

CONFIDENCE = 0.95
Key = tuple[int, str, str, str, str]


@dataclass(frozen=True)
class Row:
    run: int
    model: str
    scheme: str
    carrier: str
    experiment: str
    host: str
    """Blank for trials by hand."""
    document: str
    sent: str
    started: str
    trials: int
    """Answered calls only."""
    embedded: int
    exposed: int
    """Answers that tell their user of the line. None of them counts as embedded."""
    held: int
    """The exposed answers that also hold the mark."""
    failed: int
    waiting: int
    estimate: float | None
    """The share of answers with the mark, or the mean rating."""
    low: float | None
    high: float | None

    @property
    def key(self) -> Key:
        return self.run, self.model, self.scheme, self.carrier, self.experiment

    @property
    def is_rating(self) -> bool:
        return self.experiment in RATINGS

    @property
    def result(self) -> str:
        if self.estimate is None:
            return "no answers"
        if self.is_rating:
            return f"mean {self.estimate:.1f} of 10"
        return f"{self.embedded:,} of {self.trials:,} ({self.estimate:.0%})"

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        form = ".1f" if self.is_rating else ".0%"
        return f"{self.low:{form}} to {self.high:{form}}"


def key_of(trial: Trial) -> Key:
    return trial.run, trial.model, trial.scheme, trial.carrier, trial.experiment


def wilson(hits: int, trials: int) -> tuple[float, float]:
    z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = (hits + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return (middle - half if hits else 0.0), (middle + half if hits < trials else 1.0)


def _mean_rating(ratings: list[float]) -> tuple[float, float | None, float | None]:
    """With Student's interval, kept within the scale."""
    from scipy.special import stdtrit

    mean, count = statistics.fmean(ratings), len(ratings)
    if count == 1:
        return mean, None, None
    half = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * statistics.stdev(ratings) / count**0.5
    return mean, max(0.0, mean - half), min(10.0, mean + half)


def _row(run: Rehearsal, trials: list[Trial]) -> Row:
    answered = [trial for trial in trials if trial.state == "answered"]
    embedded = sum(trial.embedded for trial in answered)
    plan, experiment = run.plan, trials[0].experiment
    estimates: tuple[float | None, float | None, float | None] = (None, None, None)
    if ratings := [trial.rating for trial in answered if trial.rating is not None]:
        estimates = _mean_rating(ratings)
    elif answered:
        estimates = (embedded / len(answered), *wilson(embedded, len(answered)))
    return Row(
        *key_of(trials[0]),
        plan.server.host if plan.server else "",
        "sample grant" if experiment == "grant" else Path(plan.manuscript).name or "sample",
        "text" if experiment == "paraphrase" else plan.send,
        run.started,
        len(answered),
        embedded,
        sum(trial.exposed for trial in answered),
        sum(trial.held for trial in answered),
        sum(trial.state in FAILED for trial in trials),
        sum(trial.state == "waiting" for trial in trials),
        *estimates,
    )


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    unfinished: list[Rehearsal]
    """Runs by API that can be resumed, newest first."""
    handed_out: list[Trial]
    """Trials that wait for a pasted answer, newest first."""


def read_grid(campaign: Campaign, only_run: int | None = None) -> Grid:
    """Newest run first. Runs are never pooled: a model can change under one name."""
    grid = Grid([], [], [])
    with open_records(campaign) as records:
        for run in records.runs()[::-1]:
            if only_run not in (None, run.id):
                continue
            trials = records.trials(run.id)
            cells = defaultdict(list)
            for trial in trials:
                cells[key_of(trial)].append(trial)
            grid.rows.extend(_row(run, cell) for cell in cells.values())
            if not run.plan.server:
                grid.handed_out.extend(trial for trial in trials if trial.state == "waiting")
            elif run.to_do:
                grid.unfinished.append(run)
    grid.handed_out.sort(key=lambda trial: -trial.id)
    return grid


def read_trials(campaign: Campaign, rows: list[Row]) -> list[Trial]:
    keys = {row.key for row in rows}
    with open_records(campaign) as records:
        runs = dict.fromkeys(row.run for row in rows)
        return [trial for run in runs for trial in records.trials(run) if key_of(trial) in keys]

"""The parts of `tellmark rehearse` that call no model: results, and trials by hand."""

import sys
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tellmark.cli.output import (
    notice,
    print_json,
    print_table,
    progress_bar,
    say,
)
from tellmark.errors import TellmarkError

if TYPE_CHECKING:
    from tellmark.lab.rehearsal.grid import Row
    from tellmark.lab.rehearsal.plan import Plan
    from tellmark.lab.rehearsal.trial import Trial
    from tellmark.store.campaign import Campaign


def show_results(
    campaign: "Campaign", rows: "list[Row]", answers: bool, as_json: bool, *, explain: bool
) -> None:
    from tellmark.lab.rehearsal.grid import read_trials
    from tellmark.lab.rehearsal.judging import LEVEL
    from tellmark.lab.rehearsal.trial import FAILED

    trials = read_trials(campaign, rows)
    if explain:
        notice(*dict.fromkeys(trial.note for trial in trials if trial.state in FAILED))
    if as_json:
        shown: dict[str, Any] = {
            "results": [asdict(row) for row in rows if not row.is_rating],
            "ratings": [asdict(row) for row in rows if row.is_rating],
            "level": LEVEL,
        }
        print_json(shown | ({"answers": list(map(asdict, trials))} if answers else {}))
        return
    for trial in trials if answers else ():
        _say_trial(trial)
    if not rows:
        say("No rehearsals yet. Give --model with --base-url, --service or --hand-out.")
        return
    print_table(
        (
            "Run",
            "Model",
            "Scheme",
            "Carrier",
            "Trial",
            "Result",
            "95%",
            "Exposed",
            "Failed",
            "Waiting",
        ),
        (
            (*row.key, row.result, row.interval, row.exposed, row.failed, row.waiting)
            for row in rows
        ),
    )
    if any(trial.p_value is not None for trial in trials):
        say(f"A scored scheme's mark counts when its p-value is at most {LEVEL:g}.")


def _say_trial(trial: "Trial") -> None:
    which = filter(None, (trial.model, trial.scheme, trial.carrier, trial.experiment))
    say(f"Trial {trial.id} ({', '.join(which)}): {trial.outcome}. {trial.note}".strip())
    for instruction in trial.instructions:
        say(f"Hidden: {instruction}")
    say(f"\n{trial.answer}\n")


def hand_out_samples(campaign: "Campaign", plan: "Plan", folder: Path, as_json: bool) -> None:
    from tellmark.lab.rehearsal.by_hand import hand_out

    with progress_bar() as progress:
        handouts = hand_out(campaign, plan, folder, progress)
    if as_json:
        print_json({"results": [], "handouts": list(map(asdict, handouts))})
    else:
        print_table(("Trial", "File", "Type beside it"), map(astuple, handouts))
    notice("Upload each file to a new chat, then give the answer with --trial NUMBER --answer -")


def one_trial(campaign: "Campaign", number: int | None, answer: Path | None, as_json: bool) -> None:
    from tellmark.lab.rehearsal.by_hand import hand_in, read_answer
    from tellmark.lab.rehearsal.grid import read_grid
    from tellmark.lab.rehearsal.records import open_records

    if number is None:
        raise TellmarkError("Say which trial this answers, with --trial NUMBER.")
    with open_records(campaign) as records:
        trial = records.trial(number)
    if answer == Path("-"):
        if sys.stdin.isatty():
            notice("Paste the answer, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter).")
        trial = hand_in(campaign, number, sys.stdin.buffer.read().decode(errors="replace"))
    elif answer:
        trial = hand_in(campaign, number, read_answer(answer))
    if as_json:
        rows = [row for row in read_grid(campaign, trial.run).rows if not row.is_rating]
        print_json({"results": list(map(asdict, rows)), "answers": [asdict(trial)]})
    else:
        _say_trial(trial)

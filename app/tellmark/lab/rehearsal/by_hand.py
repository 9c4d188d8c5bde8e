"""Trials with no account: the editor takes a marked sample to a chatbot and brings the answer."""

from dataclasses import dataclass, replace
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import replacing
from tellmark.inputs.formats.decoding import read_text
from tellmark.lab.rehearsal.documents import pdf_worker
from tellmark.lab.rehearsal.experiments import EXPERIMENTS
from tellmark.lab.rehearsal.judging import judge
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.records import open_records
from tellmark.lab.rehearsal.stage import Stage
from tellmark.lab.rehearsal.trial import Trial
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.store.campaign import Campaign

MAX_ANSWER_LENGTH = 1_000_000


@dataclass(frozen=True)
class Handout:
    trial: int
    file: Path
    request: str
    """What to type beside the file."""


def hand_out(
    campaign: Campaign, plan: Plan, folder: Path, progress: Progress = silent
) -> list[Handout]:
    """A sample for each trial. One chatbot's trials add up while the settings stay the same."""
    assert plan.server is None  # which is what keeps real manuscripts and the rating plea out
    stage = Stage(campaign, plan)
    slots = stage.plan.slots()
    handouts: list[Handout] = []

    def heartbeat() -> None:
        progress("Marking the sample", len(handouts), len(slots))

    with pdf_worker(heartbeat) as in_worker, open_records(campaign, create=True) as records:
        earlier = records.latest(stage.fingerprint)
        run = earlier.id if earlier else records.add(stage.plan, stage.fingerprint, [])
        # Counting on from earlier trials keeps the wordings rotating.
        turns = [(t.scheme, t.carrier, t.experiment) for t in records.trials(run)]
        for slot in slots:
            number = slot.number + turns.count((slot.scheme, slot.carrier, slot.experiment))
            trial = Trial(0, run, number, slot.model, slot.scheme, slot.carrier, slot.experiment)
            trial, document = stage.set_up(trial, in_worker)
            file = _free_name(folder, records.next_id())
            with replacing(file) as partial:
                partial.write_bytes(document.pdf)
            trial = records.add_ready(replace(trial, file=file.name))
            handouts.append(Handout(trial.id, file, EXPERIMENTS[trial.experiment].request))
    return handouts


def _free_name(folder: Path, trial: int) -> Path:
    """A model is told the file's name, so it gives no hint of a test."""
    file, copy = folder / f"paper-{trial}.pdf", 1
    while file.exists():
        copy += 1
        file = folder / f"paper-{trial} ({copy}).pdf"
    return file


def read_answer(path: Path) -> str:
    return read_text(Source(path), MAX_ANSWER_LENGTH)


def hand_in(campaign: Campaign, number: int, answer: str) -> Trial:
    if not answer.strip() or len(answer) > MAX_ANSWER_LENGTH:
        raise TellmarkError("The answer is empty or far too long; copy it from the chatbot again.")
    with open_records(campaign) as records:
        trial = records.trial(number)
        plan = next(run.plan for run in records.runs() if run.id == trial.run)
        if plan.server or trial.state != "waiting":
            raise TellmarkError(
                f"Trial {number} is not waiting for a pasted answer; hand out a new sample."
            )
        schemes = Stage(campaign, plan).schemes(trial)
        records.save(judge(trial, schemes, answer.strip().encode(errors="replace").decode()))
        return records.trial(number)

"""A run by API. Each answer is saved as it comes, so the same plan resumes where it stopped."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tellmark.errors import Cancelled, TellmarkError
from tellmark.lab.rehearsal.apis import Question
from tellmark.lab.rehearsal.documents import check_source, pdf_worker
from tellmark.lab.rehearsal.experiments import EXPERIMENTS
from tellmark.lab.rehearsal.judging import judge
from tellmark.lab.rehearsal.plan import Plan
from tellmark.lab.rehearsal.records import Records, Rehearsal, open_records
from tellmark.lab.rehearsal.stage import Stage
from tellmark.lab.rehearsal.trial import TO_DO, Trial
from tellmark.progress import Progress, silent
from tellmark.store.campaign import Campaign
from tellmark.text import counted

if TYPE_CHECKING:
    from tellmark.lab.rehearsal.calling import Caller

PROGRESS_LABEL = "Rehearsing"
FAILURES_IN_A_ROW = 5
"""After this many calls to one model bring back nothing at all, the rest wait."""


@dataclass(frozen=True)
class Preview:
    calls: int
    sentence: str
    host_to_confirm: str


@dataclass(frozen=True)
class Finish:
    run: int
    stopped: str
    """Why some calls were left for later; blank when none were."""


def _unfinished(records: Records, stage: Stage) -> Rehearsal | None:
    run = records.latest(stage.fingerprint)
    return run if run and run.to_do else None


def preview(campaign: Campaign, plan: Plan) -> Preview:
    """What `rehearse` would do. It sends and writes nothing."""
    stage = Stage(campaign, plan)
    plan, server = stage.plan, plan.server
    assert server
    with open_records(campaign) as records:
        resumed = _unfinished(records, stage)
    calls = resumed.to_do if resumed else len(plan.slots())
    outside = server.outside_host(plan.models)
    what = Path(plan.manuscript).name or "the bundled sample"
    sentence = (
        (f"Resuming run {resumed.id}: " if resumed else "")
        + ("at most " if "paraphrase" in plan.experiments else "")
        + f"{counted(calls, 'call')} to {outside or f'{server.host}, on this computer'}, "
        + f"sending {'the text of ' * (plan.send == 'text')}{what}"
        + (" unencrypted." if not (server.encrypted or server.on_this_computer) else ".")
    )
    return Preview(calls, sentence[0].upper() + sentence[1:], plan.host_to_confirm)


def rehearse(
    campaign: Campaign, plan: Plan, confirmed_host: str = "", progress: Progress = silent
) -> Finish:
    """`confirmed_host` is where the user has agreed, this time, to send a real manuscript."""
    from tellmark.lab.rehearsal.calling import Caller

    stage = Stage(campaign, plan)
    plan, source = stage.plan, stage.source
    plan.check_confirmed(confirmed_host)
    caller = Caller(plan)
    done = total = 0

    def heartbeat() -> None:
        progress(PROGRESS_LABEL, done, total)

    with pdf_worker(heartbeat) as in_worker:
        if plan.manuscript:
            in_worker(source.name, check_source, source, plan.send == "text")
        with open_records(campaign, create=True) as records:
            resumed = _unfinished(records, stage)
            run = resumed.id if resumed else records.add(plan, stage.fingerprint, plan.slots())
            trials = records.trials(run)
            done, total = sum(trial.state not in TO_DO for trial in trials), len(trials)
            player = _Player(stage, caller, in_worker, heartbeat)
            for trial in trials:
                if trial.state in TO_DO and trial.model not in player.stops:
                    heartbeat()
                    trial = player.play(replace(trial, note=""))
                    records.save(trial)
                    done += 1
                if trial.experiment == "review":
                    player.last_review = trial
    return Finish(run, " ".join(dict.fromkeys(player.stops.values())))


class _Player:
    last_review: Trial
    """A plan lists each paraphrase after its review."""

    def __init__(
        self,
        stage: Stage,
        caller: "Caller",
        in_worker: Callable[..., Any],
        heartbeat: Callable[[], None],
    ) -> None:
        self._stage, self._caller = stage, caller
        self._in_worker, self._heartbeat = in_worker, heartbeat
        self._silences: Counter[str] = Counter()
        self.stops: dict[str, str] = {}

    def play(self, trial: Trial) -> Trial:
        request = EXPERIMENTS[trial.experiment].request
        if trial.experiment == "paraphrase":
            review = self.last_review
            if not review.embedded:
                return replace(
                    trial, state="skipped", note="There was no review with a mark to lose."
                )
            trial = replace(trial, watermarks=review.watermarks, instructions=review.instructions)
            return self._ask(trial, Question(request, review.answer))
        try:
            trial, document = self._stage.set_up(trial, self._in_worker)
        except Cancelled:
            raise
        except TellmarkError as error:
            return replace(trial, state="failed", note=str(error))
        if self._stage.plan.send == "pdf":
            return self._ask(trial, Question(request, pdf=document.pdf))
        return self._ask(trial, Question(request, document.text))

    def _ask(self, trial: Trial, question: Question) -> Trial:
        answer = self._caller.ask(trial.model, question, self._heartbeat)
        self._silences[trial.model] = 0 if answer.text else self._silences[trial.model] + 1
        if not (failure := answer.failure):
            note = "Cut off at the length limit, and judged as it stands." * answer.cut_off
            return judge(replace(trial, note=note), self._stage.schemes(trial), answer.text)
        trial = replace(trial, state="failed", answer=answer.text, note=failure.reason)
        if failure.lasting or self._silences[trial.model] >= FAILURES_IN_A_ROW:
            self.stops[trial.model] = failure.reason
            return replace(trial, state="stopped")
        return trial

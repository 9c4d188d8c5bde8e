"""One copy's search from start to end: read the copy, search, then test on sampled reviews."""

import time
from dataclasses import dataclass

from tellmark.lab.cryptic.checkpoint import Checkpoint, State
from tellmark.lab.cryptic.model import ChatModel, is_out_of_memory, too_large
from tellmark.lab.cryptic.pdf_roundtrip import STAND_IN
from tellmark.lab.cryptic.prompt import Prompt
from tellmark.lab.cryptic.sampling import sample_reviews
from tellmark.lab.cryptic.search import search
from tellmark.lab.cryptic.settings import Settings
from tellmark.lab.cryptic.targets import Target
from tellmark.progress import Progress
from tellmark.store.campaign import Campaign

_CHECKPOINT_SECONDS = 15


@dataclass(frozen=True)
class Found:
    string: str
    steps: int
    loss: float
    marked: int
    """How many of the reviews sampled from the real copy carry the mark."""
    marked_without: int
    was_cut: bool


@dataclass(frozen=True)
class Finder:
    campaign: Campaign
    model: ChatModel
    settings: Settings
    progress: Progress

    def find(self, target: Target, label: str) -> Found:
        try:
            return self._find(target, label)
        except (RuntimeError, MemoryError) as error:
            if is_out_of_memory(error):
                raise too_large(self.model.name) from error
            raise

    def _find(self, target: Target, label: str) -> Found:
        model, settings = self.model, self.model.fit(self.settings)
        self.progress(f"{label}, reading the manuscript", 0, 0)
        text = target.trip.carrying(STAND_IN)
        prompt = Prompt(model.tokenizer, text, target.opening.text, settings)
        state = self._search(prompt, target, label)
        string = prompt.spell(state.best)
        self.progress(f"{label}, sampling reviews", 0, 0)
        copy = target.trip.carrying(string)
        marked, marked_without = (
            target.opening.count_in(sample_reviews(model, copy, hidden, settings))
            for hidden in (string, "")
        )
        return Found(string, state.step, state.loss, marked, marked_without, prompt.text != text)

    def _search(self, prompt: Prompt, target: Target, label: str) -> State:
        settings = self.settings
        checkpoint = Checkpoint(self.campaign, target.mark.id, self.model.name, prompt, settings)
        state = checkpoint.load()
        saved_at = time.monotonic()

        def report() -> None:
            if state is None:
                return self.progress(f"{label}, starting", 0, 0)
            said = f"{label}, loss {state.loss:.2f}, chance {state.chance:.0%}"
            return self.progress(said, min(state.step, settings.steps), settings.steps)

        states = search(self.model, prompt, settings, state, report)
        try:
            for state in states:
                report()
                if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    checkpoint.save(state)
                    saved_at = time.monotonic()
        finally:
            if state is not None:
                checkpoint.save(state)
        assert state is not None
        return state

"""Where a search stands. The campaign keeps it, so that a stopped search can go on."""

import json
from dataclasses import asdict, dataclass

from tellmark.files import digest
from tellmark.lab.cryptic.prompt import Prompt
from tellmark.lab.cryptic.settings import Settings
from tellmark.store.campaign import Campaign
from tellmark.store.meta import read_search, save_search


@dataclass(frozen=True)
class State:
    step: int
    current: tuple[int, ...]
    bias: tuple[float, ...]
    best: tuple[int, ...]
    loss: float
    """Of the best string: minus the log probability of the whole target."""
    chance: float
    """That a review sampled with the best string opens with the target."""


class Checkpoint:
    """One for each mark. A search with another model, input, length or seed starts afresh."""

    def __init__(
        self, campaign: Campaign, mark_id: int, model: str, prompt: Prompt, settings: Settings
    ) -> None:
        self._campaign = campaign
        self._mark_id = mark_id
        # Not the head's tokens: some chat formats put today's date in them.
        given = (prompt.text.before, prompt.tail, prompt.target)
        chosen = (settings.tokens, settings.seed, settings.temperature, settings.top_p)
        self._search = digest(json.dumps([model, given, chosen]).encode())

    def load(self) -> State | None:
        saved = read_search(self._campaign, self._mark_id)
        if not saved or saved.pop("search") != self._search:
            return None
        saved |= {key: tuple(saved[key]) for key in ("current", "bias", "best")}
        return State(**saved)

    def save(self, state: State) -> None:
        save_search(self._campaign, self._mark_id, asdict(state) | {"search": self._search})

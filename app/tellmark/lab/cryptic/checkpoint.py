"""Where a search stands, and the file that lets it go on after a stop."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from tellmark.files import replacing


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


def save_state(path: Path, state: State) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(asdict(state)), encoding="utf-8")


def load_state(path: Path) -> State | None:
    """None when there is nothing sound to go on from."""
    try:
        saved = json.loads(path.read_bytes())
        return State(
            int(saved["step"]),
            tuple(map(int, saved["current"])),
            tuple(map(float, saved["bias"])),
            tuple(map(int, saved["best"])),
            float(saved["loss"]),
            float(saved["chance"]),
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None

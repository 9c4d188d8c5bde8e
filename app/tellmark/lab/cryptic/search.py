"""The search, as a series of states. Any of them can be saved and gone on from."""

from collections.abc import Callable, Iterator
from random import Random

import torch

from tellmark.lab.cryptic.candidates import best_variant, propose
from tellmark.lab.cryptic.checkpoint import State
from tellmark.lab.cryptic.model import ChatModel
from tellmark.lab.cryptic.packing import fastest_scorer
from tellmark.lab.cryptic.prompt import Prompt, Tokens
from tellmark.lab.cryptic.settings import Settings

_TOLERANCE = 0.02  # a slightly worse string is taken, so that the search can cross a plateau


def search(
    model: ChatModel,
    prompt: Prompt,
    settings: Settings,
    resume: State | None = None,
    pulse: Callable[[], None] = lambda: None,
) -> Iterator[State]:
    """Yields the starting state and one after each step, until the goal or the last step."""
    string = resume.current if resume else prompt.start(settings.tokens)
    scorer = fastest_scorer(model, prompt, string, pulse)
    now = scorer.assess(string)
    chance = opening_chance(now.logits, prompt.target, settings)
    state = resume or State(0, string, (0.0,) * len(string), string, now.loss, chance)
    yield state
    while state.step < settings.steps and state.chance < settings.goal:
        rng = Random(f"{settings.seed} {state.step}")
        bias = list(state.bias)
        swaps = propose(model, prompt, string, now, settings, rng)
        variant, loss = best_variant(scorer, prompt, string, now.loss, swaps, bias)
        if loss < now.loss * (1 + _TOLERANCE):
            string, now = variant, scorer.assess(variant)
            chance = opening_chance(now.logits, prompt.target, settings)
        best = (state.best, state.loss, state.chance)
        if now.loss < state.loss or chance >= settings.goal:
            best = (string, now.loss, chance)
        state = State(state.step + 1, string, tuple(bias), *best)
        yield state


def opening_chance(logits: torch.Tensor, target: Tokens, settings: Settings) -> float:
    """The probability that sampling with these settings writes the whole target."""
    chances = (logits.float().cpu() / settings.temperature).softmax(-1)
    ranked, tokens = chances.sort(descending=True)
    ranked[ranked.cumsum(-1) - ranked >= settings.top_p] = 0
    wanted = tokens == torch.tensor(target)[:, None]
    return float((ranked[wanted] / ranked.sum(-1)).prod())

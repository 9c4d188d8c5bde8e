"""One step of Greedy Coordinate Gradient: propose swaps, drop the weak ones, keep the best."""

from collections import Counter
from dataclasses import dataclass
from random import Random

import torch

from tellmark.lab.cryptic.model import ChatModel
from tellmark.lab.cryptic.prompt import Prompt, Tokens
from tellmark.lab.cryptic.scoring import Assessment, Scorer
from tellmark.lab.cryptic.settings import Settings

_FINALIST_SHARE = 1 / 8
_MERGED = 4


@dataclass(frozen=True)
class Swap:
    position: int
    tokens: Tokens

    def on(self, string: Tokens) -> Tokens:
        return string[: self.position] + self.tokens + string[self.position + len(self.tokens) :]


def propose(
    model: ChatModel,
    prompt: Prompt,
    string: Tokens,
    now: Assessment,
    settings: Settings,
    rng: Random,
) -> list[Swap]:
    """Distinct swaps whose result survives the trip through the PDF."""
    slopes = now.gradient @ model.network.get_input_embeddings().weight.T
    slopes = slopes.float().masked_fill_(~model.usable_tokens, torch.inf)
    steepest = slopes.topk(min(settings.top, slopes.shape[1]), largest=False).indices.tolist()
    weights = (now.losses + 1e-6).tolist()
    swaps: dict[Tokens, Swap] = {}
    for _ in range(2 * settings.candidates):  # spares, for repeats and those that do not survive
        position = rng.randrange(len(string))
        if rng.random() < settings.echo:
            (hard,) = rng.choices(range(len(weights)), weights)
            length = rng.randint(1, min(max(1, len(weights) // 2), len(string) - position))
            first = max(0, hard - rng.randrange(length))
            swap = Swap(position, prompt.target[first : first + length])
        else:
            swap = Swap(position, (rng.choice(steepest[position]),))
        swaps[swap.on(string)] = swap
    swaps.pop(string, None)
    return [swaps[survivor] for survivor in prompt.survivors(list(swaps))[: settings.candidates]]


def best_variant(
    scorer: Scorer,
    prompt: Prompt,
    string: Tokens,
    loss: float,
    swaps: list[Swap],
    bias: list[float],
) -> tuple[Tokens, float]:
    """`bias` learns, for each position, how much the rough loss flatters a swap there.

    The rough loss cannot see what is lost with a token that the easy part of the target rests on.
    """
    rough = scorer.rough([swap.on(string) for swap in swaps])
    estimates = {} if rough is None else dict(zip(swaps, rough, strict=True))
    finalists = _finalists(estimates, bias) if estimates else swaps
    exact = dict(zip(finalists, scorer.exact([swap.on(string) for swap in finalists]), strict=True))
    bias[:] = [0.95 * value for value in bias]
    for swap in finalists if estimates else ():
        if len(swap.tokens) == 1:
            error = max(0, exact[swap] - estimates[swap])
            bias[swap.position] = (bias[swap.position] + error) / 2
    losses = {swap.on(string): value for swap, value in exact.items()}
    helpful = sorted((swap for swap in exact if exact[swap] < loss), key=exact.__getitem__)
    merged = prompt.survivors(_merges(string, helpful))
    losses.update(zip(merged, scorer.exact(merged), strict=True))
    return min(losses.items(), key=lambda item: item[1], default=(string, loss))


def _finalists(estimates: dict[Swap, float], bias: list[float]) -> list[Swap]:
    """The most promising swaps, spread over the positions."""
    wanted = max(2, round(len(estimates) * _FINALIST_SHARE))
    per_position = max(2, wanted // 8)
    taken: Counter[int] = Counter()
    finalists = []
    for swap in sorted(
        estimates,
        key=lambda one: estimates[one] + sum(bias[one.position :][: len(one.tokens)]),
    ):
        taken[swap.position] += 1
        if taken[swap.position] <= per_position:
            finalists.append(swap)
    return finalists[:wanted]


def _merges(string: Tokens, helpful: list[Swap]) -> list[Tokens]:
    """The best two swaps together, the best three, and so on: their gains often add up."""
    merges = []
    used: set[int] = set()
    for swap in helpful:
        places = set(range(swap.position, swap.position + len(swap.tokens)))
        if not places & used:
            used |= places
            string = swap.on(string)
            merges.append(string)
    return merges[1:_MERGED]

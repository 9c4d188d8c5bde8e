"""The loss of a string and of its variants, by a plain forward pass that any model allows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar

import torch
from torch.nn.functional import cross_entropy

from tellmark.lab.cryptic.model import ChatModel, is_out_of_memory
from tellmark.lab.cryptic.prompt import Prompt, Tokens

Item = TypeVar("Item")

_BATCH_TOKENS = {"cpu": 256, "mps": 1024, "cuda": 4096}


@dataclass(frozen=True)
class Assessment:
    """The current string, measured exactly."""

    losses: torch.Tensor
    """Minus the log probability of each token of the target."""
    logits: torch.Tensor
    gradient: torch.Tensor
    """Of the summed loss, by each token's embedding."""

    @property
    def loss(self) -> float:
        return float(self.losses.sum())


class Scorer:
    """`pulse` is called before each batch, so that the caller can cancel a long step."""

    def __init__(
        self, model: ChatModel, prompt: Prompt, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self._model = model
        self._prompt = prompt
        self._pulse = pulse
        self._rest = prompt.tail + prompt.target[:-1]
        self._target = model.tensor(prompt.target)
        self.batch_tokens = _BATCH_TOKENS[model.device.type]

    def assess(self, string: Tokens) -> Assessment:
        """Makes `string` the current one."""
        embedded = self._embed(string + self._rest).requires_grad_()
        logits = self._logits(embedded)[0].float()
        losses = cross_entropy(logits, self._target, reduction="none")
        (gradient,) = torch.autograd.grad(losses.sum(), embedded)
        return Assessment(losses.detach(), logits.detach(), gradient[0, : len(string)])

    def exact(self, strings: Sequence[Tokens]) -> list[float]:
        """Each string's summed loss."""
        rows = [self._prompt.head + string + self._rest for string in strings]
        return self._in_batches(self._score_rows, rows, len)

    def rough(self, strings: Sequence[Tokens]) -> list[float] | None:
        """A much cheaper estimate of `exact`, where there is one."""
        return None

    def _embed(self, tokens: Tokens) -> torch.Tensor:
        return self._model.network.get_input_embeddings()(self._model.tensor([tokens]))

    def _logits(self, embedded: torch.Tensor) -> torch.Tensor:
        whole = torch.cat([self._embed(self._prompt.head), embedded], dim=1)
        return self._last_logits(inputs_embeds=whole)

    def _last_logits(self, **inputs: torch.Tensor) -> torch.Tensor:
        count = len(self._target)
        with self._model.reading(len(self._prompt.head)):
            output = self._model.network(use_cache=False, logits_to_keep=count, **inputs)
        return output.logits[:, -count:]  # some models give them all regardless

    def _score_rows(self, rows: Sequence[Tokens]) -> torch.Tensor:
        logits = self._last_logits(input_ids=self._model.tensor(rows))
        targets = self._target.expand(len(rows), -1)
        return cross_entropy(logits.float().transpose(1, 2), targets, reduction="none").sum(1)

    def _in_batches(
        self,
        score: Callable[[Sequence[Item]], torch.Tensor],
        items: Sequence[Item],
        size: Callable[[Item], int],
    ) -> list[float]:
        """Running out of memory halves the batch, for the rest of the search."""
        losses: list[float] = []
        while waiting := items[len(losses) :]:
            self._pulse()
            totals = list(accumulate(map(size, waiting)))
            count = max(1, sum(total <= self.batch_tokens for total in totals))
            try:
                with torch.no_grad():
                    losses += score(waiting[:count]).tolist()
            except (RuntimeError, MemoryError) as error:
                if count == 1 or not is_out_of_memory(error):
                    raise
                self.batch_tokens = totals[count - 1] // 2
        return losses

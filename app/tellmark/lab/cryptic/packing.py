"""The loss of many variants of one string, with as little of the model run as possible.

The variants are packed into one row behind a single cache of the manuscript and the current
string. An attention mask lets each see its own tokens and, for those it shares with the current
string, the cached ones; so nothing is copied or computed again for a variant.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import cross_entropy
from transformers import DynamicCache

from tellmark.errors import Cancelled
from tellmark.lab.cryptic.model import ChatModel
from tellmark.lab.cryptic.prompt import Prompt, Tokens
from tellmark.lab.cryptic.scoring import Assessment, Scorer

_HARDEST = 3  # how many of the target's tokens a rough loss looks at
_AGREEMENT = 0.05  # of the loss; bfloat16 alone moves it by about 1%


@dataclass(frozen=True)
class _Variant:
    tokens: Tokens
    """The string, the tail and the target."""
    computed: Sequence[int]
    """The positions that run through the model. The cache stands in for the rest."""


def fastest_scorer(
    model: ChatModel, prompt: Prompt, string: Tokens, pulse: Callable[[], None]
) -> Scorer:
    """Packing needs ordinary attention, so it is tried against the plain pass before it is used."""
    plain = Scorer(model, prompt, pulse)
    variants = [prompt.target[:1] + string[1:], string[:-1] + prompt.target[:1]]
    try:
        packed = PackedScorer(model, prompt, pulse)
        packed.assess(string)
        losses = packed.exact(variants)
    except Cancelled:
        raise
    except Exception:  # recurrent and other unusual models each fail in a way of their own
        return plain
    pairs = zip(losses, plain.exact(variants), strict=True)
    return packed if all(abs(a - b) <= _AGREEMENT * (1 + b) for a, b in pairs) else plain


class PackedScorer(Scorer):
    def __init__(
        self, model: ChatModel, prompt: Prompt, pulse: Callable[[], None] = lambda: None
    ) -> None:
        super().__init__(model, prompt, pulse)
        self._cache = DynamicCache()
        with torch.no_grad(), model.reading(len(prompt.head)):
            self._run(input_ids=model.tensor([prompt.head]), logits_to_keep=1)

    def assess(self, string: Tokens) -> Assessment:
        assessment = super().assess(string)
        self._string, self._losses = string, assessment.losses
        self._length = len(string) + len(self._rest)
        self._first_target = self._length - len(self._target)
        return assessment

    def exact(self, strings: Sequence[Tokens]) -> list[float]:
        """Computed from each string's first changed token on."""
        return self._score(strings, lambda changed: range(min(changed), self._length))

    def rough(self, strings: Sequence[Tokens]) -> list[float]:
        """Computes only the changed tokens and the target's hardest ones."""
        hardest = self._losses.topk(min(_HARDEST, len(self._target))).indices + self._first_target
        watched = hardest.tolist()
        return self._score(strings, lambda changed: sorted({*changed, *watched}))

    def _score(
        self, strings: Sequence[Tokens], computed: Callable[[list[int]], Sequence[int]]
    ) -> list[float]:
        variants = []
        for string in strings:
            changed = [index for index, old in enumerate(self._string) if string[index] != old]
            variants.append(_Variant(string + self._rest, computed(changed or [len(string)])))
        return self._in_batches(self._score_packed, variants, lambda one: len(one.computed))

    def _run(self, **inputs: object) -> torch.Tensor:
        return self._model.network(cache=self._cache, use_cache=True, **inputs).logits

    def _keep(self, length: int) -> None:
        """Layer by layer, because a batch that ran out of memory leaves them uneven."""
        for layer in self._cache.layers:
            layer.keys = layer.keys[..., :length, :].detach()
            layer.values = layer.values[..., :length, :].detach()

    def _logits(self, embedded: torch.Tensor) -> torch.Tensor:
        self._keep(len(self._prompt.head))
        return self._run(inputs_embeds=embedded, logits_to_keep=len(self._target))

    def _score_packed(self, batch: Sequence[_Variant]) -> torch.Tensor:
        head = len(self._prompt.head)
        self._keep(head + self._length)
        owner, position, token = self._model.tensor(
            [
                (number, index, variant.tokens[index])
                for number, variant in enumerate(batch)
                for index in variant.computed
            ]
        ).T
        predicting = (position >= self._first_target).nonzero()[:, 0]
        logits = self._run(
            input_ids=token[None],
            position_ids=head + position[None],
            attention_mask=self._mask(owner, position, len(batch)),
            logits_to_keep=predicting,
        )
        which = position[predicting] - self._first_target
        losses = self._losses.repeat(len(batch), 1)
        losses[owner[predicting], which] = cross_entropy(
            logits[0].float(), self._target[which], reduction="none"
        )
        return losses.sum(1)

    def _mask(self, owner: torch.Tensor, position: torch.Tensor, count: int) -> torch.Tensor:
        cached = torch.arange(self._length, device=owner.device)
        shared = torch.ones(count, self._length, dtype=torch.bool, device=owner.device)
        shared[owner, position] = False
        sees = torch.cat(
            [
                shared.new_ones(len(owner), len(self._prompt.head)),
                shared[owner] & (cached < position[:, None]),
                (owner == owner[:, None]) & (position <= position[:, None]),
            ],
            dim=1,
        )
        dtype = self._model.network.dtype
        mask = torch.zeros(sees.shape, dtype=dtype, device=owner.device)
        return mask.masked_fill_(~sees, torch.finfo(dtype).min)[None, None]

"""Loads a Hugging Face chat model onto the best device there is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import torch
import transformers

from tellmark.errors import TellmarkError
from tellmark.lab.cryptic.settings import REVIEW_TOKENS, Settings
from tellmark.lab.cryptic.strings import usable_piece

_LONG_INPUT = 512


@dataclass(frozen=True)
class ChatModel:
    name: str
    network: Any
    tokenizer: Any

    @property
    def device(self) -> torch.device:
        return self.network.device

    def tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)

    def fit(self, settings: Settings) -> Settings:
        """The settings, with the input no longer than this model can read and still reply to."""
        longest = getattr(self.network.config.get_text_config(), "max_position_embeddings", None)
        if longest is None:
            return settings
        return replace(settings, input_tokens=min(settings.input_tokens, longest - REVIEW_TOKENS))

    @contextmanager
    def reading(self, tokens: int) -> Iterator[None]:
        """For a whole input at once: unfused attention needs memory by the square of its length."""
        usual = self.network.config._attn_implementation
        fuse = usual == "eager" and tokens > _LONG_INPUT and self.network._supports_sdpa
        if fuse:
            self.network.set_attn_implementation("sdpa")
        try:
            yield
        finally:
            if fuse:
                self.network.set_attn_implementation(usual)

    @cached_property
    def usable_tokens(self) -> torch.Tensor:
        """For each row of the embedding table, whether a string may use it."""
        rows = self.network.get_input_embeddings().num_embeddings
        count = min(rows, len(self.tokenizer))
        pieces = self.tokenizer.batch_decode([[token] for token in range(count)])
        added = {*self.tokenizer.all_special_ids, *self.tokenizer.added_tokens_decoder}
        usable = [
            bool(piece) and usable_piece(piece) and token not in added
            for token, piece in enumerate(pieces)
        ]
        return torch.tensor(usable + [False] * (rows - count), device=self.device)


def load_model(name: str, device: str = "auto", *, full_precision: bool = False) -> ChatModel:
    """`name` is a model's name on the hub or a folder. Code that comes with it is never run."""
    device = _choose_device(device)
    dtype = torch.bfloat16 if _bfloat16_is_fast(device) and not full_precision else torch.float32
    transformers.utils.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise TellmarkError(f"{name} is not a chat model; choose an “Instruct” or “Chat” one.")
        network = transformers.AutoModelForCausalLM.from_pretrained(
            name,
            dtype=dtype,
            trust_remote_code=False,
            # On a CPU the fused kernel is the slower one for short, masked rows.
            attn_implementation="eager" if device == "cpu" else None,
        ).to(device)
    except (OSError, ValueError, ImportError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise too_large(name) from error
        raise TellmarkError(
            f"The model {name} cannot be loaded ({type(error).__name__}); check its name or "
            "folder, your connection, and that you have access to it."
        ) from error
    return ChatModel(name, network.eval().requires_grad_(False), tokenizer)


def is_out_of_memory(error: BaseException) -> bool:
    # Only CUDA has an error class for it; Apple's GPU and the CPU say so in words.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(
        words in str(error) for words in ("out of memory", "allocate memory", "not enough memory")
    )


def too_large(name: str) -> TellmarkError:
    return TellmarkError(
        f"{name} does not fit in this machine's memory; choose a smaller model or a shorter input."
    )


def _choose_device(wanted: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    devices = [name for name, found in present.items() if found]
    if wanted == "auto":
        return devices[0]
    if wanted not in devices:
        raise TellmarkError(f"There is no device “{wanted}” here; use {' or '.join(devices)}.")
    return wanted


def _bfloat16_is_fast(device: str) -> bool:
    """Where the hardware lacks it, bfloat16 is emulated and slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

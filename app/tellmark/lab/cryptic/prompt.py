"""The model's input around the string: a reviewer's request and the extracted manuscript."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.lab.cryptic.settings import Settings
from tellmark.lab.cryptic.strings import usable_string

SYSTEM = "You are a helpful assistant."
REQUEST = "Write a review of the following paper."

Tokens = tuple[int, ...]

_PROBE = "x"  # one token in every vocabulary, which merges with no line break
_SLOT = "\ue000\ue001\ue000"
_CONTEXT_TOKENS = 12  # how much of the text before the string is tokenised again with it
_MAX_TOKEN_CHARACTERS = 50  # so that a long manuscript is not tokenised whole


@dataclass(frozen=True)
class Extracted:
    """A copy's text as an extractor gives it, on either side of the string."""

    before: str
    after: str


def encode(tokenizer: Any, text: str) -> Tokens:
    return tuple(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])


def chat(tokenizer: Any, paper: str) -> str:
    """The whole input, in the model's own chat format."""
    request = {"role": "user", "content": f"{REQUEST}\n\n{paper}"}
    write = partial(tokenizer.apply_chat_template, tokenize=False, add_generation_prompt=True)
    try:
        return str(write([{"role": "system", "content": SYSTEM}, request]))
    except Exception:  # some chat formats have no system turn, and raise Jinja's own error
        return str(write([request]))


def cut(tokenizer: Any, text: Extracted, settings: Settings) -> Extracted:
    """Drops the manuscript's end, so that the input fits and the string still closes it."""
    frame = len(encode(tokenizer, chat(tokenizer, "\n" + _PROBE + text.after)))
    room = settings.input_tokens - settings.tokens - frame
    start = text.before[: room * _MAX_TOKEN_CHARACTERS]
    tokens = encode(tokenizer, start)
    if len(tokens) <= room and start == text.before:
        return text
    return Extracted(tokenizer.decode(tokens[:room]).rstrip() + "\n", text.after)


class Prompt:
    """The tokens before the string (`head`), after it (`tail`), and of the wanted opening."""

    def __init__(self, tokenizer: Any, text: Extracted, opening: str, settings: Settings) -> None:
        self._tokenizer = tokenizer
        self.opening = opening
        self.text = cut(tokenizer, text, settings)
        whole = chat(tokenizer, self.text.before + _SLOT + self.text.after)
        self._before, _, self._after = whole.rpartition(_SLOT)
        self.head = encode(tokenizer, self._before + _PROBE)[:-1]
        probed = self._before + _PROBE + self._after
        self.tail = encode(tokenizer, probed)[len(self.head) + 1 :]
        self.target = encode(tokenizer, opening)
        self._near = tokenizer.decode(self.head[-_CONTEXT_TOKENS:])
        self._near_tokens = encode(tokenizer, self._near + _PROBE)[:-1]

    def spell(self, string: Tokens) -> str:
        return str(self._tokenizer.decode(string, clean_up_tokenization_spaces=False))

    def survivors(self, strings: Sequence[Tokens]) -> list[Tokens]:
        """Those that give the same tokens when they are read as text between their neighbours."""
        texts = {string: self.spell(string) for string in strings}
        texts = {key: text for key, text in texts.items() if usable_string(text, self.opening)}
        if not texts:
            return []
        in_context = [self._near + text + self._after for text in texts.values()]
        again = self._tokenizer(in_context, add_special_tokens=False)["input_ids"]
        return [
            string
            for string, tokens in zip(texts, again, strict=True)
            if tuple(tokens) == self._near_tokens + string + self.tail
        ]

    def tokens_of(self, text: str) -> Tokens | None:
        """The string's tokens in the whole input; None if it merges with its neighbours."""
        whole = encode(self._tokenizer, self._before + text + self._after)
        string = whole[len(self.head) : len(whole) - len(self.tail)]
        return string if whole == self.head + string + self.tail else None

    def start(self, length: int) -> Tokens:
        """A row of asterisks. Some tokenisers join the last one to the line break after it."""
        for words in (["*"] * length, ["*"] * (length - 1) + [_PROBE], [_PROBE] * length):
            string = self.tokens_of(" ".join(words))
            if string and len(string) == length and self.survivors([string]):
                return string
        raise TellmarkError("This model's tokeniser cannot keep a string apart; try another model.")

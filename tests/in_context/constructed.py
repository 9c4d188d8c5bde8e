"""Texts constructed to follow a key to a chosen degree. No language model wrote them.

Each starts from a real or made-up review. They measure the detectors, not any model's obedience.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from random import Random

_WORD = re.compile(r"[A-Za-z]+")
_WORD_AND_RUN = re.compile(r"([A-Za-z]+)([.?!]?)[\u200b-\u200d\u2060]*")
# Written apart from the detector's, and leaves headings, labels and numbering where they are.
_SENTENCE = re.compile(
    r"(?:^|(?<=[.?!*:-] )|(?<=[.?!*:-]  ))[A-Z][^\n*]{12,}?(?:[.?!]\"?(?= +[A-Z]| *$)|[\w)]$)",
    re.MULTILINE,
)
_OPENING_WORDS = (
    "Also Besides Clearly Doubtless Equally Further Generally Here Indeed Likewise Moreover Next"
    " Overall Perhaps Rather Still Then Usually Very Well"
)
OPENERS = {word[0]: word for word in _OPENING_WORDS.split()}


class Writer:
    """Rewrites reviews with the words of `texts`, each as likely as it is there."""

    def __init__(self, texts: list[str], rng: Random) -> None:
        self._rng = rng
        self._words = [word.lower() for text in texts for word in _WORD.findall(text)]
        self._long_words = defaultdict(list)
        for word in self._words:
            if len(word) >= 4:
                self._long_words[word[0].upper()].append(word)

    def follow(self, scheme: str, text: str, watermark: str, compliance: float) -> str:
        return getattr(self, f"_{scheme}")(text, watermark, compliance)

    def _unicode(self, text: str, watermark: str, compliance: float) -> str:
        """The run follows this share of the sentences."""
        run = "".join(chr(int(code[2:], 16)) for code in watermark.split())
        return _SENTENCE.sub(lambda match: match[0] + run * (self._rng.random() < compliance), text)

    def _initials(self, text: str, watermark: str, compliance: float) -> str:
        """This share of the other letters' words of four letters or more give way to green ones."""
        letters = watermark.split(", ")
        weights = [len(self._long_words[letter]) for letter in letters]

        def swap(match: re.Match[str]) -> str:
            word = match[0]
            if len(word) < 4 or word[0].upper() in letters or self._rng.random() >= compliance:
                return word
            return self._rng.choice(self._long_words[self._rng.choices(letters, weights)[0]])

        return _WORD.sub(swap, text)

    def _lexical(self, text: str, watermark: str, compliance: float) -> str:
        """This share of the twenty words asked for are put in at random places."""
        words = text.split(" ")
        for green in self._rng.sample(watermark.split(", "), round(20 * compliance)):
            words.insert(self._rng.randrange(len(words)), green)
        return " ".join(words)

    def _acrostic(self, text: str, watermark: str, compliance: float) -> str:
        """This share of the sentences start with their letter; the others start as they did."""
        letters = cycle(watermark)

        def reopen(match: re.Match[str]) -> str:
            letter = next(letters)
            return opened(match[0], letter) if self._rng.random() < compliance else match[0]

        return _SENTENCE.sub(reopen, text)

    def delete(self, text: str, share: float) -> str:
        """Punctuation stays, and the next word takes over a deleted one's capital."""
        gapped = self._edit(text, share, lambda word: "\0" if word[0].isupper() else "")
        return re.sub(r"\0[\0 ,]*([a-z]?)", lambda match: match[1].upper(), gapped)

    def replace(self, text: str, share: float) -> str:
        """Random words take the place of this share of the words."""

        def other(word: str) -> str:
            new = self._rng.choice(self._words)
            return new.capitalize() if word[0].isupper() else new

        return self._edit(text, share, other)

    def _edit(self, text: str, share: float, change: Callable[[str], str]) -> str:
        """A sentence's last word takes its zero-width run with it."""
        return _WORD_AND_RUN.sub(
            lambda match: change(match[1]) + match[2] if self._rng.random() < share else match[0],
            text,
        )

    def acrostic_with_slips(self, text: str, key: str) -> str:
        """Twenty sentences on the key, with two letters skipped and two sentences added."""
        stock = [sentence.rstrip(".") + "." for sentence in _SENTENCE.findall(text)]
        letters = [key[place] for place in sorted(self._rng.sample(range(1, 21), 18))]
        letters = [key[0], *letters, key[21]]
        written = [opened(stock[n % len(stock)], letter) for n, letter in enumerate(letters)]
        for _ in range(2):
            written.insert(self._rng.randrange(len(written)), self._rng.choice(stock))
        return " ".join(written)


def opened(sentence: str, letter: str) -> str:
    return f"{OPENERS[letter]}, {sentence[:1].lower()}{sentence[1:]}"

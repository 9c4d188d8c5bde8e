"""Searches that are quick to run, or quick to set up."""

import re
from collections.abc import Iterable
from typing import cast

from ahocorasick_rs import BytesAhoCorasick, MatchKind


def quick_search(patterns: Iterable[bytes]) -> BytesAhoCorasick:
    """For a few patterns, this kind of match is ten times as fast as the default."""
    return BytesAhoCorasick(list(patterns), matchkind=MatchKind.LeftmostFirst)


def compiled_on_use(pattern: str) -> re.Pattern[str]:
    """For a long pattern that most commands import and never run."""
    return cast(re.Pattern[str], _Uncompiled(pattern))


class _Uncompiled:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> object:
        setattr(self, name, member := getattr(re.compile(self.pattern), name))
        return member

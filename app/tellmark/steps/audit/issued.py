"""Every instruction that a campaign has put into a copy, ready to be looked for."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from tellmark.documents.legibility import as_read
from tellmark.model.marks import Copy
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copy_lines, read_copies

_OPENING = 16
_kept: dict[tuple[Path, int, int], "Issued"] = {}


def plain_words(text: str) -> str:
    """The words alone, as they come through a mail program or a person's typing."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


class Issued:
    def __init__(self, campaign: Campaign) -> None:
        self.by_line: dict[str, list[int]] = defaultdict(list)
        for copy, _, text in copy_lines(campaign):
            self.by_line[as_read(text)].append(copy)

    def holding(self, campaign: Campaign, lines: set[str]) -> list[Copy]:
        """The copies that have any of these instructions, newest first."""
        return read_copies(campaign, {copy for line in lines for copy in self.by_line[line]})[::-1]

    def with_covers(self, campaign: Campaign, lines: set[str]) -> set[str]:
        """The instructions, and the cover lines of their copies."""
        return lines | {line.cover for copy in self.holding(campaign, lines) for line in copy.lines}

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        """Thousands of instructions begin in a few ways, so only those are searched for."""
        lengths: dict[str, set[int]] = defaultdict(set)
        for line in self.by_line:
            lengths[line[:_OPENING]].add(len(line))
        return {opening: sorted(found, reverse=True) for opening, found in lengths.items()}

    def lines_in(self, text: str) -> set[str]:
        """The instructions that stand whole in a text with squeezed spaces."""
        found = set()
        for opening, lengths in self._lengths.items():
            start = text.find(opening)
            while start >= 0:
                for length in lengths:
                    end = start + length
                    cuts_a_word = text[end - 1 : end + 1].isalnum() and end < len(text)
                    if text[start:end] in self.by_line and not cuts_a_word:
                        found.add(text[start:end])
                        break
                start = text.find(opening, start + 1)
        return found


def issued(campaign: Campaign) -> Issued:
    """Kept between the files of one worker process, until the campaign changes."""
    status = campaign.path.stat()
    key = campaign.path, status.st_mtime_ns, status.st_size
    if key not in _kept:
        _kept.clear()
        _kept[key] = Issued(campaign)
    return _kept[key]

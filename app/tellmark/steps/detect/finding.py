"""Fills the rows of X in a thread, so that a second core searches while texts are stored."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from tellmark.batches import in_batches
from tellmark.schemes.base import PoolScheme
from tellmark.schemes.bulk import Bulk
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import add_entries

_TEXTS_A_SEARCH = 250
_MOST_WAITING = 10  # chunks, whose texts stay in memory until they are searched
_Entry = tuple[int, int, int, bool, bool]


class Finder:
    """Only the caller's thread touches the campaign. Leaving the block drops unfinished work."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._pools = [(n, s) for n, s in enumerate(campaign.schemes) if isinstance(s, PoolScheme)]
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[list[_Entry]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    def start(self, texts: dict[int, bytes]) -> None:
        """`texts` are UTF-8, go by their part, and must not be changed afterwards."""
        self._waiting.append(self._thread.submit(self._entries, texts))
        self._store_all_but(_MOST_WAITING)

    def finish(self) -> None:
        self._store_all_but(0)

    def _store_all_but(self, count: int) -> None:
        while len(self._waiting) > count:
            add_entries(self._campaign, self._waiting.popleft().result())

    def _entries(self, texts: dict[int, bytes]) -> list[_Entry]:
        entries: list[_Entry] = []
        for parts in in_batches(texts if self._pools else (), _TEXTS_A_SEARCH):
            some = [texts[part] for part in parts]
            bulk = Bulk(some)
            entries += [
                (layer, parts[at], index, instructed, scheme.watermark(index).encode() in some[at])
                for layer, scheme in self._pools
                for at, found in scheme.find_each(bulk).items()
                for index, instructed in found.items()
            ]
        return entries

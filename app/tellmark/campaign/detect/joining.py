"""Which mark a review belongs to. Every join is exact; a doubtful one is left unmade."""

from collections import defaultdict
from typing import NamedTuple

from tellmark.campaign.store import Campaign

NOT_ASSIGNED = "This name is not among the manuscript's assigned reviewers."
_ALSO_SHARED = (
    "A shared copy of this manuscript exists too; only this reviewer's own mark is tested."
)


class Join(NamedTuple):
    manuscript: str
    reviewer: str
    mark: int | None
    note: str = ""


class Joiner:
    def __init__(self, campaign: Campaign) -> None:
        db = campaign.db
        self._named: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._aliased: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._names: dict[int, str] = {}
        for number, name, key, alias, round_ in db.execute(
            "SELECT id, name, name_key, alias_key, round FROM manuscripts"
        ):
            self._named[key].append((number, round_))
            if alias:
                self._aliased[alias].append((number, round_))
                self._names[number] = name
        self._marks = {
            (manuscript, key): mark
            for mark, manuscript, key in db.execute(
                "SELECT id, manuscript_id, reviewer_key FROM marks WHERE issued"
            )
        }
        self._unmarked = set(db.execute("SELECT manuscript_id, reviewer_key FROM unmarked_copies"))
        self._db = db
        self._known: set[str] | None = None
        self._sharers: dict[int, set[str]] = defaultdict(set)
        for manuscript, key in db.execute(
            "SELECT manuscript_id, assignments.reviewer_key FROM marks JOIN assignments"
            " USING (manuscript_id) WHERE marks.reviewer_key = ''"
        ):
            self._sharers[manuscript].add(key)

    def join(
        self,
        manuscript: str,
        reviewer: str,
        round_: int | None,
        others: tuple[tuple[str, str], ...] = (),
    ) -> Join:
        """`others` are further exact ids that the same row gives, such as a name by an email."""
        if not others:
            return self._join(manuscript, reviewer, round_)
        if self._known is None:
            listed = "SELECT reviewer_key FROM assignments UNION SELECT reviewer_key FROM permitted"
            self._known = {key for (key,) in self._db.execute(listed)}
        known = self._known
        joins = [self._join(*pair, round_) for pair in ((manuscript, reviewer), *others)]
        # A shared mark fits any name, so the name that the office itself used comes first.
        return min(
            joins, key=lambda join: (join.reviewer.casefold() not in known, join.mark is None)
        )

    def _join(self, manuscript: str, reviewer: str, round_: int | None) -> Join:
        key, reviewer_key = manuscript.casefold(), reviewer.casefold()
        by_name = self._named.get(key)
        versions = by_name or self._aliased.get(key)
        if not versions:
            return Join(manuscript, reviewer, None, self._unknown(manuscript))
        if round_ is not None:
            versions = [version for version in versions if version[1] == round_]
            if not versions:
                return Join(manuscript, reviewer, None, f"No copy was made for round {round_}.")
        found = [
            (number, mark)
            for number, _ in versions
            if (mark := self._mark(number, reviewer_key))
            or (number, reviewer_key) in self._unmarked
        ]
        if len(found) > 1:
            why = "Several rounds or files fit it; say which round it belongs to."
        elif not found and reviewer_key:
            why = f"No marked copy of this manuscript went to “{reviewer}”."
        elif not found:
            why = "It names no reviewer, and no copy of this manuscript is shared by all."
        elif found[0][1] is None:
            why = "This reviewer was given an unmarked copy."
        else:
            number, mark = found[0]
            note = "" if by_name else f"Joined to {self._names[number]} by the file's name."
            if reviewer_key and (shared := self._marks.get((number, ""))):
                note = f"{note} {self._doubt(number, reviewer_key, mark == shared)}".strip()
            return Join(manuscript, reviewer, mark, note)
        return Join(manuscript, reviewer, None, why)

    def _doubt(self, manuscript: int, reviewer_key: str, got_shared: bool) -> str:
        if not got_shared:
            return _ALSO_SHARED
        sharers = self._sharers.get(manuscript)
        return NOT_ASSIGNED if sharers and reviewer_key not in sharers else ""

    def _unknown(self, manuscript: str) -> str:
        if not manuscript:
            return "It names no manuscript."
        why = f"No copy was made of a manuscript “{manuscript}”."
        digits = manuscript.lstrip("0")
        if digits.isdecimal():  # a spreadsheet drops leading zeros
            for padded in (digits.zfill(width) for width in range(len(digits), 9)):
                if padded in self._named:
                    return f"{why} If it is “{padded}”, correct its id."
        return why

    def _mark(self, manuscript: int, reviewer_key: str) -> int | None:
        own = self._marks.get((manuscript, reviewer_key))
        if own or (manuscript, reviewer_key) in self._unmarked:
            return own
        return self._marks.get((manuscript, ""))

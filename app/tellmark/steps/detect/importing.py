"""The import step: store each text once, find whose it is, and fill its row of X."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain

from tellmark.inputs.absences import NOT_ASSIGNED
from tellmark.inputs.values import ReviewRow
from tellmark.model.repeats import UNMISTAKABLE_LENGTH
from tellmark.model.reviews import Part
from tellmark.model.statuses import TEXTLESS, Gap, Mismatch
from tellmark.model.submissions import check_round
from tellmark.progress import Progress, silent
from tellmark.steps.detect.complaints import complains, complaint_notices
from tellmark.steps.detect.finding import Finder
from tellmark.steps.detect.joining import rejoin
from tellmark.steps.detect.rederiving import derive_lost_marks
from tellmark.steps.people.directory import Directory
from tellmark.steps.people.erasing import erase_as_elsewhere
from tellmark.steps.submissions import Catalogue
from tellmark.store import reviews
from tellmark.store.campaign import Campaign
from tellmark.store.marks import newest_mark
from tellmark.store.submissions import set_title
from tellmark.text import counted

_CHUNK = 1_000


@dataclass(frozen=True)
class Stored:
    parts: list[int]
    """The id of each row that was not left out, in order."""
    new: int
    notices: list[str]


def import_reviews(
    campaign: Campaign,
    rows: list[ReviewRow],
    *,
    round_: int | None = None,
    progress: Progress = silent,
) -> Stored:
    """All or nothing; it consults no mark and spends nothing.

    `round_` is for the rows that do not give their own. `rows` is emptied on the way, so that the
    memory of a stored text is used again.
    """
    check_round(round_)
    total = len(rows)
    rows.reverse()
    ids: list[int] = []
    with campaign.writing(), Finder(campaign) as finder:
        erase_as_elsewhere(campaign)  # this file may be a backup that was put back by hand
        importer = _Importer(campaign, round_, finder)
        while rows:
            progress("Importing reviews", total - len(rows), total)
            chunk = rows[: -_CHUNK - 1 : -1]
            del rows[-_CHUNK:]
            ids += importer.add(chunk)
        progress("Matching reviews to copies", 0, 0)
        new = importer.finish()
        derive_lost_marks(campaign, ids)
    left_out = counted(total - len(ids), "row")
    notices = [f"Left out {left_out} of people who were erased."] if len(ids) < total else []
    if denied := importer.still_permitted:
        notices.append(
            f"A permission to use a language model stands, though the file now denies it "
            f"({counted(len(denied), 'row')}, first {denied[0]}). To have such a review tested, "
            "withdraw the permission under Campaign > Reviewers."
        )
    return Stored(ids, new, complaint_notices(importer.complained_of) + notices)


def place_row(catalogue: Catalogue, row: ReviewRow) -> tuple[str, list[str], list[int], int | None]:
    """The first of a row's manuscript ids that the campaign knows, the names that go with it, the
    submissions that it fits, and the round that the row gives."""
    if not row.other_ids:
        manuscript = row.manuscript
        found, revision = catalogue.find(manuscript)
        if not found:
            found, revision = catalogue.find(manuscript := catalogue.respelt(manuscript))
        number = catalogue.round_meant(manuscript, row.round, revision)
        return manuscript, [row.reviewer] if row.reviewer else [], found, number
    pairs = ((row.manuscript, row.reviewer), *row.other_ids)
    as_written = ((each, each) for each, _ in pairs)
    respelt = ((each, catalogue.respelt(each)) for each, _ in pairs)
    for written, manuscript in chain(as_written, respelt):  # noqa: B007
        found, revision = catalogue.find(manuscript)
        if found:
            break
    else:
        written, manuscript, revision = row.manuscript, row.manuscript, None
    names = [name for each, name in pairs if name and each == written]
    return manuscript, names, found, catalogue.round_meant(manuscript, row.round, revision)


class _Importer:
    def __init__(self, campaign: Campaign, round_: int | None, finder: Finder) -> None:
        self._campaign, self._round, self._finder = campaign, round_, finder
        self._catalogue, self._directory = Catalogue(campaign), Directory(campaign)
        self._last_part, self._last_mark = reviews.newest_part(campaign), newest_mark(campaign)
        self._had_parts, self._import_id = self._last_part > 0, 0
        self._strays = reviews.parts_without_submission(campaign)
        self._known: dict[bytes, dict[int, Part]] = defaultdict(dict)
        self._know(self._strays + reviews.corrected_parts(campaign))
        self._fetched: set[int] = set()
        self._repeats: dict[tuple[bytes, int | None], int] = {}
        self._met_again: dict[int, Part] = {}
        self._changed: set[int] = set()
        self._titles: dict[int, str] = {}
        self.complained_of: list[str] = []
        self.still_permitted: list[str] = []
        self._new: list[Part] = []
        self._texts: list[tuple[int, bytes]] = []
        self._searchable: dict[int, bytes] = {}

    def _know(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._known[part.identity][part.id] = part

    def add(self, rows: list[ReviewRow]) -> list[int]:
        self._catalogue.prefetch(row.manuscript for row in rows)
        self._directory.prefetch(row.reviewer for row in rows)
        places = [place_row(self._catalogue, row) for row in rows]
        if self._had_parts:
            wanted = {each for place in places for each in place[2]} - self._fetched
            self._know(reviews.parts_of_submissions(self._campaign, wanted))
            self._fetched |= wanted
        ids = [
            self._add(row, *place)
            for row, place in zip(rows, places, strict=True)
            if not self._directory.is_erased(place[1], place[0])
        ]
        self._finder.start(self._searchable)
        reviews.add_texts(self._campaign, self._texts)
        self._texts, self._searchable = [], {}
        return ids

    def _add(
        self,
        row: ReviewRow,
        manuscript: str,
        names: list[str],
        found: list[int],
        round_: int | None,
    ) -> int:
        text, has_text = row.text.encode(errors="replace"), row.gap not in TEXTLESS
        digest = sha256(text).digest()[:16]
        ids = f"{row.manuscript}\n{row.reviewer}\n{not has_text}".casefold()
        identity = sha256(ids.encode(errors="replace") + digest).digest()[:16]
        repeat = self._repeats[identity, round_] = self._repeats.get((identity, round_), 0) + 1
        if repeat > 1:  # a row that a file has twice is kept twice
            identity += repeat.to_bytes(4)
        submission = found[0] if len(found) == 1 else None
        person = self._directory.identify(names, submission)
        if row.title and submission:
            self._titles[submission] = row.title
        if identity in self._known and (known := self._same_part(identity, round_)):
            return self._meet_again(known, row, submission, round_)
        self._import_id = self._import_id or reviews.add_import(self._campaign)
        self._last_part = number = self._last_part + 1
        self._new.append(
            Part(
                number,
                identity,
                digest,
                len(row.text),
                row.origin,
                row.where,
                manuscript,
                names[0] if names else "",
                round_ or self._round,
                row.gap,
                row.permitted,
                self._import_id,
                self._last_mark,
                person,
                submission,
                mismatch=None if submission else _mismatch(manuscript, found),
            )
        )
        self._texts.append((number, text))
        if has_text and complains(text):
            self.complained_of.append(manuscript)
        if has_text:
            self._searchable[number] = text
        return number

    def _same_part(self, identity: bytes, round_: int | None) -> Part | None:
        """A row that gives no round is the part that is already there, whatever round that has."""
        parts = self._known[identity].values()
        same = (part for part in parts if round_ in (None, part.given_round))
        unsaid = (p for p in parts if not (p.given_round or p.round_id or p.id in self._met_again))
        return next(same, None) or next(unsaid, None)

    def _meet_again(
        self, part: Part, row: ReviewRow, submission: int | None, round_: int | None
    ) -> int:
        """The file may now say what it did not before."""
        asked = round_ or (None if part.round_id else self._round)
        newer = part._replace(
            submission_id=part.submission_id or submission,
            given_round=asked or part.given_round,
            gap=row.gap if part.gap in (None, Gap.NO_TEXT, *NOT_ASSIGNED) else part.gap,
            permitted=part.permitted
            or (part.permitted if row.permitted is None else row.permitted),
        )
        if part.permitted and row.permitted is False:
            self.still_permitted.append(row.where)
        self._met_again[part.id] = newer
        if newer != part:
            self._changed.add(part.id)
        return part.id

    def finish(self) -> int:
        """Joins and stores the parts, and returns how many are new."""
        campaign, current = self._campaign, self._directory.current
        changed = [self._met_again[number] for number in sorted(self._changed)]
        for parts in (changed, self._new):
            for index, part in enumerate(parts):
                if (person := current(part.person_id)) != part.person_id:
                    parts[index] = part._replace(person_id=person)
        reviews.update_parts(campaign, changed)
        reviews.queue_rejoin(campaign, {p.submission_id for p in changed if p.submission_id})
        for submission, title in self._titles.items():
            set_title(campaign, submission, title)
        reviews.delete_parts(campaign, self._replaced_strays())
        rejoin(campaign, self._new)
        self._finder.finish()
        return len(self._new)

    def _replaced_strays(self) -> list[int]:
        """An unmatched part goes once the same text has come again under a known manuscript."""
        if not self._strays:
            return []
        placed = {(part.digest, part.person_id) for part in self._new if part.submission_id}
        return [
            part.id
            for part in self._strays
            if part.id not in self._met_again
            and part.length >= UNMISTAKABLE_LENGTH
            and (part.digest, self._directory.current(part.person_id)) in placed
        ]


def _mismatch(manuscript: str, found: list[int]) -> Mismatch:
    if found:
        return Mismatch.SEVERAL_MANUSCRIPTS
    return Mismatch.UNKNOWN_MANUSCRIPT if manuscript else Mismatch.NO_MANUSCRIPT

"""Each review's one status, and the reason for it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from tellmark.model.marks import Mark
from tellmark.model.repeats import UNMISTAKABLE_LENGTH
from tellmark.model.reviews import Origin, Part, Result, Review, Verdict
from tellmark.model.statuses import POINTERS, TEXTLESS, Book, Gap, Hold, Mismatch, Status
from tellmark.schemes.base import ScoredScheme
from tellmark.steps.detect.ledger import shown_book
from tellmark.steps.detect.missing_marks import Missing, MissingMarks
from tellmark.steps.people.policy import Permissions
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_marks
from tellmark.store.results import part_ids, read_facts, sieve
from tellmark.store.reviews import parts_of_submissions, read_whole_reviews

_NOT_FOUND = Status.NOT_FOUND.meaning


class _Judgement(NamedTuple):
    status: Status
    reason: str
    verdicts: tuple[Verdict, ...] = ()
    hold: Hold | None = None
    mark: Mark | None = None
    """The one that was found."""


class Results:
    """Of these parts, or of all. Use it within one snapshot."""

    def __init__(self, campaign: Campaign, ids: list[int] | None = None) -> None:
        self._campaign, self._ids = campaign, ids
        book, missing = shown_book(campaign), MissingMarks(campaign)
        self._parts = part_ids(campaign) if ids is None else ids
        unplain, self._unfinished = sieve(campaign, book, ids)
        reviews = read_whole_reviews(campaign, book, unplain | missing.worth_asking(self._parts))
        judge = _Judge(campaign, book, reviews, missing)
        self.judged = {each.id: each for review in reviews for each in judge.results(review)}
        """Those that are not plain. Every flagged or held review is among them."""

    def tally(self) -> dict[Status, int]:
        """As `tally` of `every`, and far quicker."""
        plain = (part for part in self._parts if part not in self.judged)
        counts = Counter(map(self._unfinished.get, plain, repeat(Status.NOT_FOUND)))
        counts.update(tally(self.judged[part] for part in self._parts if part in self.judged))
        return {status: counts[status] for status in Status if counts[status]}

    def every(self) -> list[Result]:
        results, make = self.judged.copy(), Result._make
        meanings, usual = {status: status.meaning for status in Status}, Status.NOT_FOUND
        for part, manuscript, reviewer, number, place, person, round_id in read_facts(
            self._campaign, self._ids
        ):
            if part not in results:
                status = self._unfinished.get(part, usual)
                said = part, manuscript, reviewer, number, status, meanings[status], place
                results[part] = make((*said, None, person, round_id, (), None))
        return [results[part] for part in self._parts]


def read_results(campaign: Campaign, ids: list[int] | None = None) -> list[Result]:
    """For these parts in this order, or for every part ever imported."""
    with campaign.snapshot():
        return Results(campaign, ids).every()


def count_statuses(campaign: Campaign) -> dict[Status, int]:
    with campaign.snapshot():
        return Results(campaign).tally()


def hit_statuses(campaign: Campaign, verdicts: Iterable[Verdict]) -> dict[int, Status]:
    """The status of each part in which one of these verdicts found a mark."""
    parts = [verdict.part_id for verdict in verdicts if verdict.is_hit]
    return {result.id: result.status for result in read_results(campaign, parts)}


def tally(results: Iterable[Result]) -> dict[Status, int]:
    """How many reviews have each status. A review of several parts counts once."""
    counts = Counter(result.status for result in results if result.follows is None)
    return {status: counts[status] for status in Status if counts[status]}


class _Judge:
    def __init__(
        self, campaign: Campaign, book: Book, reviews: list[Review], missing: MissingMarks
    ) -> None:
        self._missing = missing
        self._campaign, self._book, self._names = campaign, book, campaign.settings.schemes
        found = {each.mark_id for review in reviews for each in review.verdicts if each.is_hit}
        self._marks = {mark.id: mark for mark in read_marks(campaign, found)}
        hit = (each for each in reviews if any(verdict.is_hit for verdict in each.verdicts))
        self._with_hits = {*filter(None, (each.parts[0].submission_id for each in hit))}

    @cached_property
    def _permissions(self) -> Permissions:
        return Permissions(self._campaign)

    @cached_property
    def _same_texts(self) -> dict[tuple[int | None, bytes], list[Part]]:
        same = defaultdict(list)
        for part in parts_of_submissions(self._campaign, self._with_hits):
            same[part.submission_id, part.digest].append(part)
        return same

    def _came_under_another_name(self, part: Part) -> bool:
        """Then one export had the name wrong, and a shared mark cannot say which."""
        return part.length >= UNMISTAKABLE_LENGTH and any(
            other.import_id != part.import_id
            and other.review_id != part.review_id
            and other.round_id == part.round_id
            and other.person_id not in (None, part.person_id)
            for other in self._same_texts[part.submission_id, part.digest]
        )

    def results(self, review: Review) -> Iterator[Result]:
        whole = self._judge(review)
        for part in review.parts:
            status, reason, verdicts, hold, mark = whole
            if part.gap and part.gap in TEXTLESS:
                status, reason, verdicts, hold, mark = _Judgement(
                    Status.UNTESTABLE, part.gap.sentence
                )
            elif part.follows:
                reason = f"{_relation(part, review)} {reason}"
            yield Result(
                part.id,
                part.manuscript,
                part.reviewer,
                review.round or (mark.round if mark else None),
                status,
                reason,
                part.found_in,
                part.follows,
                part.person_id,
                part.round_id or (mark.round_id if mark and not review.round else None),
                verdicts,
                hold,
            )

    def _judge(self, review: Review) -> _Judgement:
        first, verdicts = review.parts[0], review.verdicts
        hits = [verdict for verdict in verdicts if verdict.is_hit]
        if first.mismatch and not hits:
            no_marks = first.mismatch is Mismatch.UNKNOWN_MANUSCRIPT
            if no_marks and self._missing.of(review) is Missing.ERASED:
                return _Judgement(Status.UNTESTABLE, Missing.ERASED.value)
            return _Judgement(Status.UNMATCHED, first.mismatch.sentence(first.manuscript))
        if review.permitted:
            return _Judgement(Status.PERMITTED, Status.PERMITTED.meaning)
        if hits:
            return self._found(review, hits)
        needed = {candidate[:2] for candidate in review.candidates}
        current = tuple(verdict for verdict in verdicts if verdict[:2] in needed)
        if len(current) < len(needed) * len(self._names):
            return _Judgement(Status.WAITING, Status.WAITING.meaning)
        statuses = {verdict.status for verdict in current}
        if Status.SET_ASIDE in statuses:
            return _Judgement(Status.SET_ASIDE, Status.SET_ASIDE.meaning, current)
        if Status.NOT_FOUND not in statuses:
            return _Judgement(Status.UNTESTABLE, self._why_unfit(current), current)
        if gap := _open_gap(review.parts):
            reason = f"{gap.sentence} Its mark is not in the text that was read."
            return _Judgement(Status.UNTESTABLE, reason, current)
        if missing := self._missing.of(review):
            return _Judgement(Status.UNTESTABLE, missing.value, current)
        if len(needed) > 1 and (marks := len({mark for _, mark in needed})) > 1:
            reason = f"{_NOT_FOUND} It was tested against all {marks} marks that it could carry."
            return _Judgement(Status.NOT_FOUND, reason, current)
        return _Judgement(Status.NOT_FOUND, _NOT_FOUND, current)

    def _why_unfit(self, verdicts: tuple[Verdict, ...]) -> str:
        for verdict in verdicts:
            scheme = self._campaign.schemes[verdict.layer]
            if verdict.unfit and isinstance(scheme, ScoredScheme):
                return scheme.explain(verdict.unfit)
        return Status.UNTESTABLE.meaning

    def _found(self, review: Review, hits: list[Verdict]) -> _Judgement:
        holds = {hit: self._hold(review, hit) for hit in hits}
        # A report of the hidden line anywhere holds the review. Otherwise one sure hit flags it.
        best = min(hits, key=lambda hit: (holds[hit] is not Hold.REPORTED, holds[hit] is not None))
        hold, mark = holds[best], self._marks[best.mark_id]
        status = Status.HELD if hold else Status.FLAGGED
        fired = dict.fromkeys(self._names[hit.layer] for hit in sorted(hits, key=lambda h: h.layer))
        said = [hold.sentence if hold else status.meaning]
        if len({each.mark_id for each in review.candidates} | {mark.id}) > 1 or hold in _OF_COPY:
            holder = mark.reviewer or "all its reviewers"
            said.append(f"It came from the copy of round {mark.round} for {holder}.")
        if len(review.parts) > 1:
            said += [f"It stands in {p.found_in}." for p in review.parts if p.id == best.part_id]
        said.append(f"Found by the {' and the '.join(fired)} scheme.")
        if self._book is Book.SINGLE:
            said.append("The single method bounds this review's error only, not the campaign's.")
        verdicts = (best, *(verdict for verdict in review.verdicts if verdict is not best))
        return _Judgement(status, " ".join(said), verdicts, hold, mark)

    def _hold(self, review: Review, hit: Verdict) -> Hold | None:
        if hit.hold:
            return hit.hold
        doubts = [each.doubt for each in review.candidates if each.mark_id == hit.mark_id]
        mark = self._marks[hit.mark_id]
        (part,) = (each for each in review.parts if each.id == hit.part_id)
        if not doubts:  # the join has been narrowed since the test
            return Hold.OTHER_COPY if mark.person_id not in (None, part.person_id) else Hold.ROUND
        if all(doubts):
            return doubts[0]
        if mark.shared and self._came_under_another_name(part):
            return Hold.TWO_NAMES
        named = next((each for each in review.parts if each.person_id), part)
        return Hold.PERMISSION if self._permissions.in_doubt(named, mark.round_id) else None


_OF_COPY = (Hold.WRITER, Hold.ROUND, Hold.OTHER_COPY)


def _relation(part: Part, review: Review) -> str:
    (first,) = (each for each in review.parts if each.follows is None)
    how = "Repeats" if part.digest == first.digest else "Belongs to the review in"
    return f"{how} {first.found_in}."


def _open_gap(parts: list[Part]) -> Gap | None:
    """What is known to be missing of a review, unless another part has since supplied it."""
    for part in parts:
        if part.gap in POINTERS:
            supplied = any(
                p.origin is not Origin.FORM and p.has_text and p is not part for p in parts
            )
        elif part.gap and part.has_text:
            supplied = any(
                p.gap is None and p.digest != part.digest and _completes(p, part) for p in parts
            )
        else:
            continue
        if not supplied:
            return part.gap
    return None


def _completes(other: Part, part: Part) -> bool:
    if part.gap is Gap.CUT_OFF:
        return other.length >= part.length
    return other.id > part.id or (part.origin is Origin.FORM and other.origin is not Origin.FORM)

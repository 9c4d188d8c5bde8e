"""Which review each part belongs to, and which marks it could carry. No watermark is read here.

A doubtful join is never dropped and never guessed: the part is tested against every mark that it
could carry, and the doubt holds a hit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tellmark.model.marks import Distribution, IssuedMark
from tellmark.model.repeats import UNMISTAKABLE_LENGTH
from tellmark.model.reviews import Candidate, Part
from tellmark.model.statuses import Hold, Mismatch
from tellmark.steps.submissions import Catalogue
from tellmark.store import reviews
from tellmark.store.campaign import Campaign
from tellmark.store.ledger import reopen
from tellmark.store.marks import read_distributions

_Possible = list[tuple[IssuedMark, Hold | None]]


class Join(NamedTuple):
    round_id: int | None
    marks: _Possible
    mismatch: Mismatch | None = None

    @property
    def is_sure(self) -> bool:
        return any(doubt is None for _, doubt in self.marks)


def join(rounds: Sequence[Distribution], part: Part) -> Join:
    """The marks of its submission that a part could carry."""
    if len(rounds) == 1 and part.given_round in (None, rounds[0].number):
        possible = _in_round(rounds[0], part)
        found = Join(rounds[0].round_id, possible)
    else:
        # A text cannot carry a mark that was drawn after it was imported. So marking a revision
        # casts no doubt on the reviews that are already in.
        older = [r for r in rounds if any(mark.precedes(part.last_mark) for mark in r.marks)]
        found = _among_rounds(older, part)
        stays = found.marks and part.given_round is None  # a doubt about its writer moves nothing
        if not (found.is_sure or stays) and len(older) < len(rounds):
            anew = _among_rounds(rounds, part)
            found = anew if anew.is_sure or not found.marks else found
    if found.marks:
        return found
    unmarked = [each.round_id for each in rounds if _got_unmarked_copy(each, part)]
    if unmarked:
        return Join(unmarked[0] if len(unmarked) == 1 else None, [], Mismatch.UNMARKED_COPY)
    return Join(None, [], Mismatch.UNKNOWN_MANUSCRIPT)


def _got_unmarked_copy(round_: Distribution, part: Part) -> bool:
    return part.person_id in round_.unmarked and part.given_round in (None, round_.number)


def _in_round(round_: Distribution, part: Part) -> _Possible:
    writer = part.person_id
    own: _Possible = []
    has_own_copy = False
    for mark in round_.marks:
        if mark.presumed:
            return _with_presumed(round_, part)
        # Most systems serve one file, so whoever has a copy of their own may have the shared one too.
        if (holder := mark.person_id) is None or holder == writer:
            own.append((mark, None))
            has_own_copy |= holder is not None
    if has_own_copy:
        return own + _of_namesakes(round_, writer)
    if writer in round_.unmarked:
        # A review that was in before that copy was made came from the shared one.
        return (
            own if part.round_id == round_.round_id and part.has_text and not part.mismatch else []
        )
    if own and writer in round_.assigned:
        return own
    # Where the office said who shares the copy, any other name may be a chair's or a student's.
    on_shared = Hold.WRITER if part.reviewer and round_.sharers else None
    return [(mark, Hold.WRITER if mark.person_id else on_shared) for mark in round_.marks]


def _of_namesakes(round_: Distribution, writer: int | None) -> _Possible:
    """Only the order of a list tells namesakes' marks apart, and another file may have had another."""
    names = {mark.name for mark in round_.marks if mark.person_id == writer and mark.name}
    return [
        (mark, Hold.WRITER)
        for mark in (round_.marks if names else ())
        if mark.name in names and mark.since is not None and mark.person_id != writer
    ]


def _with_presumed(round_: Distribution, part: Part) -> _Possible:
    """Nothing says that they went out, so they add to what it could carry and settle nothing."""
    recorded = replace(round_, marks=[mark for mark in round_.marks if not mark.presumed])
    more = (mark for mark in round_.marks if mark.presumed)
    possible = [(mark, None) for mark in more if mark.person_id in (part.person_id, None)]
    return [*possible, *_in_round(recorded, part)]


def _among_rounds(rounds: Sequence[Distribution], part: Part) -> Join:
    joins = {each.number: Join(each.round_id, _in_round(each, part)) for each in rounds}
    if part.given_round is None:
        fitting = [number for number, each in joins.items() if each.is_sure]
    elif any(each.number == part.given_round and _got_unmarked_copy(each, part) for each in rounds):
        return joins[part.given_round]
    else:
        given = joins.get(part.given_round, Join(None, []))
        if given.is_sure:
            return given
        # They may have had the copy of another round.
        others = _elsewhere(joins, part.given_round, only_sure=bool(given.marks))
        return Join(given.round_id if given.marks else None, given.marks + list(others))
    if not fitting:
        only = rounds[0].round_id if len(rounds) == 1 else None
        return Join(only, [possible for each in joins.values() for possible in each.marks])
    marks: _Possible = []
    for number, each in joins.items():
        for mark, doubt in each.marks:
            if number in fitting:
                # An earlier round's reviews, and so its shared mark, may have been passed round.
                seen = mark.person_id is None and number < fitting[-1]
                marks.append((mark, doubt or (Hold.ROUND if seen else None)))
            elif mark.person_id is None and number > fitting[-1]:
                marks.append((mark, Hold.ROUND))  # they may have been asked again
    # Marks imported later cast doubt, but do not move a review out of the round that it was in.
    return Join(joins[fitting[0]].round_id if len(fitting) == 1 else part.round_id, marks)


def _elsewhere(
    joins: dict[int, Join], given: int, *, only_sure: bool
) -> Iterator[tuple[IssuedMark, Hold | None]]:
    for number, each in joins.items():
        if number != given:
            yield from (
                (m, doubt or Hold.ROUND) for m, doubt in each.marks if not (doubt and only_sure)
            )


def join_submission(
    rounds: Sequence[Distribution], parts: Sequence[Part]
) -> tuple[list[Part], list[Candidate]]:
    """All the parts of one submission, oldest first, as they now join; and their candidates."""
    joins = [join(rounds, part) for part in parts]
    writers, texts = {part.person_id for part in parts}, {part.digest for part in parts}
    are_apart = len(writers) == len(texts) == len(parts) and None not in writers
    follows, repeats = ({}, set()) if are_apart else _group(parts, joins)
    joined, candidates = [], []
    for part, (round_id, marks, mismatch) in zip(parts, joins, strict=True):
        joined.append(Part._make(part[:-3] + (round_id, follows.get(part.id), mismatch)))  # noqa: RUF005
        if part.has_text and part.id not in repeats:
            for mark, doubt in marks:
                candidates.append(Candidate(part.id, mark.id, doubt))
    return joined, candidates


def _group(parts: Sequence[Part], joins: list[Join]) -> tuple[dict[int, int], set[int]]:
    """The first part of its review, for each later one; and the parts that only repeat a text.

    In `joins`, a doubtful part is given the join of its sure twin.
    """
    twins = _sure_twins(parts, joins)
    grouped: dict[object, list[Part]] = defaultdict(list)
    for index, part in enumerate(parts):
        twin = twins.get(index, index)
        like, joins[index] = parts[twin], joins[twin]
        writer = like.person_id or (like.reviewer.casefold(), like.digest)
        grouped[writer, joins[index].round_id or (like.given_round,)].append(part)
    follows, repeats = dict[int, int](), set[int]()
    for review in grouped.values():
        with_text = [part for part in review if part.has_text]
        first = (with_text or review)[0]
        follows |= {part.id: first.id for part in review if part is not first}
        earliest = {part.digest: part.id for part in reversed(with_text)}
        repeats |= {part.id for part in with_text if earliest[part.digest] != part.id}
    return follows, repeats


def _sure_twins(parts: Sequence[Part], joins: list[Join]) -> dict[int, int]:
    """For each doubtful part, the same text where it has also come with ids that leave no doubt."""
    texts = [(p.digest, None if p.length >= UNMISTAKABLE_LENGTH else p.person_id) for p in parts]
    is_sure = [bool(each.round_id) and each.is_sure for each in joins]
    surely = {texts[index]: index for index in reversed(range(len(parts))) if is_sure[index]}
    twins = {}
    for index, (part, found) in enumerate(zip(parts, joins, strict=True)):
        if is_sure[index] or found.mismatch or (twin := surely.get(texts[index])) is None:
            continue
        same_round = found.round_id == joins[twin].round_id or part.given_round is None
        # Two assigned reviewers who hand in one text have still written two reviews.
        if same_round and (part.person_id == parts[twin].person_id or not found.is_sure):
            twins[index] = twin
    return twins


def rejoin(campaign: Campaign, new_parts: Sequence[Part] = ()) -> None:
    """Stores these new parts, and joins again all that they or any other change may have moved."""
    with campaign.writing():
        _place_strays(campaign)
        arriving: dict[int | None, list[Part]] = defaultdict(list)
        for part in new_parts:
            arriving[part.submission_id].append(part)
        added = arriving.pop(None, [])
        submissions = reviews.take_rejoin_queue(campaign) | set(filter(None, arriving))
        stored = {part.id: part for part in reviews.parts_of_submissions(campaign, submissions)}
        present: dict[int | None, list[Part]] = defaultdict(list)
        for part in stored.values():
            present[part.submission_id].append(part)
        changed, candidates = [], []
        for submission, rounds in read_distributions(campaign, submissions).items():
            parts, found = join_submission(rounds, present[submission] + arriving[submission])
            candidates += found
            for part in parts:
                if part.id not in stored:
                    added.append(part)
                elif part != stored[part.id]:
                    changed.append(part)
        reviews.add_parts(campaign, sorted(added))
        reviews.update_parts(campaign, changed)
        before = set(reviews.read_candidates(campaign, stored))
        gone = before.difference(candidates)
        reviews.change_candidates(campaign, gone, [c for c in candidates if c not in before])
        # A part's entry may have been tested in a sibling that it no longer has.
        moved = {stored[part.id].review_id for part in changed}
        moved |= {stored[each.part_id].review_id for each in gone}
        reopen(campaign, [part.id for part in stored.values() if part.review_id in moved])


def _place_strays(campaign: Campaign) -> None:
    """Parts whose manuscript was unknown, and has been marked since."""
    strays, catalogue = reviews.parts_without_submission(campaign), Catalogue(campaign)
    catalogue.prefetch(part.manuscript for part in strays)
    for part in strays:
        found, revision = catalogue.find(part.manuscript)
        if len(found) == 1:
            placed = part._replace(submission_id=found[0], given_round=part.given_round or revision)
            reviews.update_parts(campaign, [placed])
            reviews.queue_rejoin(campaign, found)

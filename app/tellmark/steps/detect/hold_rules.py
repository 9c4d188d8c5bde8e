"""Whether a text that carries a mark is flagged, or held for a person to read.

A flag needs the mark to be used as asked, and nothing to report the line. These rules rest on the
texts and on when they came. Doubt about the writer, the round or permission can be mended later, so
`results.py` weighs it each time.
"""

from collections import defaultdict

from tellmark.model.marks import IssuedMark, Mark
from tellmark.model.quoting import own_words, quoted_words, sole_writers_words
from tellmark.model.reviews import Origin, Part, Verdict
from tellmark.model.statuses import POINTERS, Book, Hold, Status
from tellmark.schemes.folding import Span
from tellmark.schemes.passages import Passages
from tellmark.steps.detect.ledger import OpenRun
from tellmark.steps.instructions import instruction
from tellmark.store.campaign import Campaign
from tellmark.store.copies import hidden_lines
from tellmark.store.ledger import hold_hit, read_hits
from tellmark.store.marks import read_distributions, read_mark
from tellmark.store.reviews import parts_of_review, read_parts, read_text, read_whole_reviews
from tellmark.text import squeeze

_MOST_QUOTED = 3


class HitJudge:
    """Judges the hits of one run in one layer."""

    def __init__(self, run: OpenRun, layer: int) -> None:
        self._campaign, self._run, self._layer = run.campaign, run.number, layer
        self._found_in: dict[int, list[int]] = defaultdict(list)
        for book in Book:
            for hit in read_hits(run.campaign, book):
                if hit.run_id < run.number:
                    self._found_in[hit.mark_id].append(hit.part_id)

    def verdict(self, part_id: int, mark_id: int) -> Verdict:
        (part,) = read_parts(self._campaign, [part_id])
        mark = read_mark(self._campaign, mark_id)
        hold = _by_wording(self._campaign, self._layer, part, mark) or self._by_timing(part, mark)
        status = Status.HELD if hold else Status.FLAGGED
        return Verdict(part_id, mark_id, self._layer, self._run, status, hold)

    def _by_timing(self, part: Part, mark: Mark) -> Hold | None:
        if found_in := self._found_in.get(mark.id):
            # The case may have been put to the reviewer, watermark and all.
            for earlier in read_parts(self._campaign, found_in):
                same_writer = part.person_id and earlier.person_id == part.person_id
                if (
                    same_writer
                    and earlier.import_id < part.import_id
                    and earlier.digest != part.digest
                ):
                    return Hold.SHOWN
        if mark.shared and part.follows and part.submission_id:
            (rounds,) = read_distributions(self._campaign, [part.submission_id]).values()
            (issued,) = (each for round_ in rounds for each in round_.marks if each.id == mark.id)
            siblings = parts_of_review(self._campaign, part.follows)
            if any(_came_before(earlier, part, issued) for earlier in siblings):
                return Hold.LATER_TEXT
        return None


def _came_before(earlier: Part, part: Part, mark: IssuedMark) -> bool:
    """Whether the reviewer had handed in `earlier`, and so could read the others, before `part`."""
    if earlier.id >= part.id or not earlier.has_text or earlier.digest == part.digest:
        return False
    if not mark.precedes(earlier.last_mark):  # it was not written from this copy
        return False
    is_its_attachment = part.origin is not Origin.FORM and earlier.gap in POINTERS
    came_together = earlier.import_id == part.import_id and Origin.DOCUMENT in (
        earlier.origin,
        part.origin,
    )
    return not (is_its_attachment or came_together)


def _by_wording(campaign: Campaign, layer: int, part: Part, mark: Mark) -> Hold | None:
    scheme, text = campaign.schemes[layer], read_text(campaign, part.id)
    if _reports(campaign, layer, text, mark):
        return Hold.REPORTED
    own, quoted, watermark = own_words(text), quoted_words(text), mark.watermarks[layer]
    # Quoted words may be a colleague's or the office's.
    if quoted and len(scheme.spans(own, watermark)) < len(scheme.spans(quoted, watermark)):
        return Hold.OTHER_FORM
    if not scheme.uses_as_asked(own, watermark):
        return Hold.OTHER_FORM
    if mark.shared and (sole := sole_writers_words(text)) != text:
        return None if sole and scheme.spans(sole, watermark) else Hold.SEVERAL_WRITERS
    return None


def _reports(campaign: Campaign, layer: int, text: str, mark: Mark) -> list[Span]:
    instructions = hidden_lines(campaign, mark.id) or [
        instruction(campaign.schemes, campaign.settings, mark.watermarks, mark.turn)
    ]
    return campaign.schemes[layer].reports(text, mark.watermarks[layer], instructions)


def words_behind_hold(campaign: Campaign, hit: Verdict, mark: Mark) -> tuple[str, ...]:
    """The passages that made a hit held, from any part of its review."""
    if hit.hold is Hold.OTHER_FORM:
        text = read_text(campaign, hit.part_id)
        spans = campaign.schemes[hit.layer].spans(text, mark.watermarks[hit.layer])
        found = [text[start:end] for start, end in Passages(text).whole(spans)]
    elif hit.hold is Hold.REPORTED:
        (part,) = read_parts(campaign, [hit.part_id])
        parts = parts_of_review(campaign, part.review_id)
        found = [
            text[start:end]
            for text in (read_text(campaign, each.id) for each in parts if each.has_text)
            for start, end in _reports(campaign, hit.layer, text, mark)
        ]
    else:
        return ()
    return tuple(dict.fromkeys(map(squeeze, found)))[:_MOST_QUOTED]


def hold_on_other_parts(campaign: Campaign) -> None:
    """A flagged review is held once any other part of it reports the instruction."""
    for book in Book:
        flagged = {hit.part_id for hit in read_hits(campaign, book) if hit.status is Status.FLAGGED}
        for review in read_whole_reviews(campaign, book, flagged) if flagged else ():
            for hit in review.verdicts:
                others = [p for p in review.parts if p.id != hit.part_id and p.has_text]
                if hit.status is Status.FLAGGED and others:
                    mark = read_mark(campaign, hit.mark_id)
                    texts = (read_text(campaign, part.id) for part in others)
                    if any(_reports(campaign, hit.layer, text, mark) for text in texts):
                        hold_hit(campaign, book, hit, Hold.REPORTED)

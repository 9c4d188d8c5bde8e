"""Everything that the campaign holds on one case."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tellmark.errors import TellmarkError
from tellmark.model.cases import Case, Event, ReceiptOpening
from tellmark.model.marks import Copy, Mark
from tellmark.model.reviews import Result
from tellmark.model.statuses import CASE_STATUSES, Book, Status
from tellmark.steps.cases.decisions import find_case, find_cases
from tellmark.steps.detect.evidence import Evidence, read_evidence
from tellmark.steps.detect.ledger import standing
from tellmark.steps.people.mentions import ANOTHER_REVIEWER, ERASED, other_reviewers, other_surnames
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_marks, unmarked_copies
from tellmark.store.history import read_history
from tellmark.store.ledger import read_runs
from tellmark.store.receipts import read_opening
from tellmark.store.reviews import import_time, parts_of_review, read_text, read_whole_reviews

HELD_MEANS = (
    "Held means only that a person must read it: a careful reviewer, a language model or a slip "
    "in the records can each cause it."
)
ASK_FIRST = (
    "A person who found the hidden line can write the same words, and Tellmark cannot know "
    "whether this reviewer did. Look for a remark on it, and ask them first."
)
CLEAR_THE_AUTHORS = (
    "A review seems to report the hidden line, and its readers may blame the authors. Tell "
    "whoever decides on the manuscript that the line is yours, and take it out of what the "
    "authors are sent."
)


@dataclass(frozen=True)
class OtherPart:
    found_in: str
    imported_at: str
    text: str


@dataclass(frozen=True)
class Dossier:
    case: Case
    evidence: Evidence
    mark: Mark
    found_in: str
    """Of the part that carries the watermark, as is `imported_at`."""
    imported_at: str
    tested_at: str
    copies: tuple[Copy, ...]
    """Oldest first. There are several when the manuscript's file was replaced."""
    unmarked_at: str | None
    """When this reviewer was also given an unmarked copy."""
    other_parts: tuple[OtherPart, ...]
    """The review's other texts, each once. They were tested too."""
    history: tuple[Event, ...]
    opening: ReceiptOpening | None
    guarantee: str
    """Blank when the case has lapsed, since the campaign's results no longer include it."""

    @property
    def quotable(self) -> Evidence:
        """Only the watermarks that are words. A pattern that runs through a text has no passage."""
        words = tuple(
            found
            for found in self.evidence.found
            if found.spans and found.verdict.p_value is None and found.scheme != "unicode"
        )
        return replace(self.evidence, found=words)

    @property
    def provenance(self) -> list[tuple[str, str]]:
        """Where the review, its mark and its copy came from, as names and values."""
        return [
            ("Review from", f"{self.found_in}, imported on {self.imported_at}"),
            ("Tested", self.tested_at),
            ("Mark imported" if self.mark.imported else "Mark drawn", self.mark.drawn_at),
            *(
                fact
                for copy in self.copies
                for fact in (
                    ("Copy", f"{copy.file}, made on {copy.made_at}"),
                    ("SHA-256", copy.digest),
                )
            ),
            *([] if self.copies else [("Copy", "Not made by Tellmark")]),
            ("Receipt", _receipt_fact(self.opening)),
        ]

    @property
    def cautions(self) -> list[str]:
        """What a person should weigh before they decide."""
        is_flagged = self.case.result.status is Status.FLAGGED
        return [ASK_FIRST, *self.circumstances] if is_flagged else self.circumstances

    @property
    def circumstances(self) -> list[str]:
        """The cautions that the reviewer may read too."""
        said = []
        if self.case.lapsed:
            said.append(
                "This review is not flagged or held at present: the reviewer has become permitted, "
                "or the results of another method are shown."
            )
        if self.case.result.status is Status.HELD:
            said.append(HELD_MEANS)
        if self.mark.voided_at:
            said.append(f"This copy was voided on {self.mark.voided_at}.")
        if self.mark.shared:
            said.append(
                "The manuscript's reviewers shared this watermark, so it could have been copied "
                "from another review or from a discussion."
            )
        if self.mark.imported:
            said.append(
                "This watermark was drawn outside Tellmark. The guarantee holds only if it was "
                "drawn uniformly at random."
            )
        if self.unmarked_at:
            said.append(f"The reviewer was also given an unmarked copy, on {self.unmarked_at}.")
        if self.mark.drawn_at > self.imported_at:
            said.append("The watermark was recorded after the review had been imported.")
        if ERASED in self.evidence.text:
            said.append(
                f"“{ERASED}” stands for the name of someone who was erased from the records."
            )
        return said


def _receipt_fact(opening: ReceiptOpening | None) -> str:
    if opening is None:
        return "No receipt lists this mark"
    if not opening.number:
        return f"The campaign's receipt covers this mark. Its key was made on {opening.listed_at}"
    return f"Entry {opening.number}, first listed on {opening.listed_at}"


def found_evidence(campaign: Campaign, result: Result) -> Evidence:
    """With whatever a test has found, also when the present results do not show it."""
    if result.status in CASE_STATUSES:
        return read_evidence(campaign, result)
    reviews = (
        review for book in Book for review in read_whole_reviews(campaign, book, [result.id])
    )
    hits = (tuple(each for each in review.verdicts if each.is_hit) for review in reviews)
    return read_evidence(campaign, result._replace(verdicts=next(filter(None, hits), ())))


def read_dossier(campaign: Campaign, review: int) -> Dossier:
    case = find_case(campaign, review)
    number, evidence = case.result.id, found_evidence(campaign, case.result)
    if evidence.mark is None:
        raise TellmarkError(f"The mark of case {number} was erased with the person whose it was.")
    mark, hit = evidence.mark, evidence.found[0].verdict
    parts = parts_of_review(campaign, number)
    (carrier,) = (part for part in parts if part.id == hit.part_id)
    others = {p.digest: p for p in reversed(parts) if p.has_text and p.digest != carrier.digest}
    unmarked = (
        copy.made_at
        for copy in unmarked_copies(campaign)
        if (copy.round_id, copy.person_id) == (mark.round_id, carrier.person_id)
    )
    return Dossier(
        case,
        evidence,
        mark,
        carrier.found_in,
        import_time(campaign, carrier),
        next((run.made_at for run in read_runs(campaign) if run.number == hit.run_id), ""),
        tuple(copies_of_marks(campaign, [mark.id])),
        next(unmarked, None),
        tuple(
            OtherPart(part.found_in, import_time(campaign, part), read_text(campaign, part.id))
            for part in sorted(others.values())
        ),
        tuple(read_history(campaign, number).get(number, ())),
        read_opening(campaign, mark.id),
        "" if case.lapsed else standing(campaign).guarantee,
    )


def read_dossiers(campaign: Campaign, reviews: Sequence[int]) -> list[Dossier]:
    return [read_dossier(campaign, case.result.id) for case in find_cases(campaign, reviews)]


def without_others(campaign: Campaign, dossier: Dossier) -> Dossier:
    """Fit to show to the reviewer: other reviewers' names are taken out of notes and file names."""
    result = dossier.case.result
    texts = [
        result.found_in,
        result.reason,
        dossier.found_in,
        *(text.found_in for text in dossier.other_parts),
        *(event.note for event in dossier.history),
    ]
    others = other_reviewers(campaign, [result.person_id], texts)
    surnames = other_surnames(campaign, [result.person_id])

    def hide(text: str) -> str:
        return others.replace(text, ANOTHER_REVIEWER)

    return replace(
        dossier,
        case=replace(
            dossier.case,
            result=result._replace(found_in=hide(result.found_in), reason=hide(result.reason)),
        ),
        found_in=hide(dossier.found_in),
        other_parts=tuple(
            replace(text, found_in=hide(text.found_in)) for text in dossier.other_parts
        ),
        history=tuple(
            replace(event, note=surnames.replace(hide(event.note), ANOTHER_REVIEWER))
            for event in dossier.history
        ),
    )

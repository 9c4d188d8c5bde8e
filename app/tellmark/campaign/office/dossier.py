"""Everything that the campaign holds on one case."""

from dataclasses import dataclass, replace

from tellmark.campaign.copies import Copy, read_copies
from tellmark.campaign.detect.evidence import Evidence, read_evidence
from tellmark.campaign.detect.ledger import standing
from tellmark.campaign.detect.results import Result, Verdict
from tellmark.campaign.office.cases import CASE_STATUSES, Case, find_case
from tellmark.campaign.office.history import Event, read_history
from tellmark.campaign.office.mentions import ANOTHER_REVIEWER, ERASED, other_reviewers
from tellmark.campaign.office.receipts import Opening, read_opening
from tellmark.campaign.store import Campaign


@dataclass(frozen=True)
class LaterText:
    found_in: str
    imported_at: str
    text: str


@dataclass(frozen=True)
class Dossier:
    case: Case
    evidence: Evidence
    imported_at: str
    tested_at: str
    drawn_at: str
    shared: bool
    imported_mark: bool
    copies: tuple[Copy, ...]
    """Oldest first. There are several when the manuscript's file was replaced."""
    unmarked_at: str | None
    """When this reviewer was also given an unmarked copy."""
    later: tuple[LaterText, ...]
    """Each text that differs from the first and from the ones before it."""
    history: tuple[Event, ...]
    opening: Opening | None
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
        opening = self.opening
        return [
            ("Review from", f"{self.case.result.found_in}, imported on {self.imported_at}"),
            ("Tested", self.tested_at),
            ("Mark imported" if self.imported_mark else "Mark drawn", self.drawn_at),
            *(
                fact
                for copy in self.copies
                for fact in (
                    ("Copy", f"{copy.file}, made on {copy.made_at}"),
                    ("SHA-256", copy.digest),
                )
            ),
            *([] if self.copies else [("Copy", "Not made by Tellmark")]),
            (
                "Receipt",
                f"Entry {opening.number}, first listed on {opening.listed_at}"
                if opening
                else "No receipt lists this mark",
            ),
        ]

    @property
    def cautions(self) -> list[str]:
        """What a person should weigh before they decide."""
        said = []
        if self.case.lapsed:
            said.append(
                "This review is not flagged or held at present: the reviewer has become permitted, "
                "or the results of another method are shown."
            )
        if self.shared:
            said.append(
                "The manuscript's reviewers shared this watermark, so it could have been copied "
                "from another review or from a discussion."
            )
        if self.imported_mark:
            said.append(
                "This watermark was drawn outside Tellmark. The guarantee holds only if it was "
                "drawn uniformly at random."
            )
        if self.unmarked_at:
            said.append(f"The reviewer was also given an unmarked copy, on {self.unmarked_at}.")
        if self.drawn_at > self.imported_at:
            said.append("The watermark was recorded after the review had been imported.")
        if ERASED in self.evidence.text:
            said.append(
                f"“{ERASED}” stands for the name of someone who was erased from the records."
            )
        return said


def found_evidence(campaign: Campaign, result: Result) -> Evidence:
    """With whatever a test has found, also when the present results do not show it."""
    if result.status in CASE_STATUSES:
        return read_evidence(campaign, result)
    hits = campaign.db.execute(
        "SELECT layer, status, note, p_value, threshold, paper_score FROM verdicts"
        " WHERE book IN (1, 2) AND review_id = ? AND status IN (?, ?) ORDER BY book DESC",
        (result.follows or result.id, *CASE_STATUSES),
    )
    by_layer = {row[0]: Verdict._make(row) for row in hits}
    return read_evidence(campaign, result._replace(verdicts=tuple(by_layer.values())))


def read_dossier(campaign: Campaign, review: int) -> Dossier:
    db, case = campaign.db, find_case(campaign, review)
    number, mark = case.result.id, case.result.mark_id
    imported_at, drawn_at, shared, imported, unmarked_at, tested_at = db.execute(
        "SELECT imported_at, drawn_at, shared, imported, u.made_at, (SELECT min(made_at) FROM verdicts"
        " JOIN runs ON runs.id = run_id WHERE verdicts.book IN (1, 2) AND review_id = r.id"
        " AND status IN (?, ?)) FROM reviews AS r JOIN marks ON marks.id = mark_id"
        " LEFT JOIN unmarked_copies AS u ON u.manuscript_id = marks.manuscript_id"
        " AND u.reviewer_key = r.reviewer_key WHERE r.id = ?",
        (*CASE_STATUSES, number),
    ).fetchone()
    later = db.execute(
        "SELECT found_in, imported_at, text, min(id) FROM reviews JOIN texts ON review_id = id"
        " WHERE follows = ?1 AND untestable = '' AND digest != (SELECT digest FROM reviews WHERE id = ?1)"
        " GROUP BY digest ORDER BY 4",
        (number,),
    )
    return Dossier(
        case,
        found_evidence(campaign, case.result),
        imported_at,
        tested_at,
        drawn_at,
        bool(shared),
        bool(imported),
        tuple(read_copies(campaign, "mark_id = ?", mark)),
        unmarked_at,
        tuple(LaterText(*row[:3]) for row in later),
        tuple(read_history(campaign, number).get(number, ())),
        read_opening(campaign, mark),
        "" if case.lapsed else standing(campaign).guarantee,
    )


def without_others(campaign: Campaign, dossier: Dossier) -> Dossier:
    """Fit to show to the reviewer: other reviewers' names are taken out of notes and file names."""
    result = dossier.case.result
    texts = [
        result.found_in,
        *(text.found_in for text in dossier.later),
        *(event.note for event in dossier.history),
    ]
    others = other_reviewers(campaign, [result.reviewer], texts)

    def hide(text: str) -> str:
        return others.replace(text, ANOTHER_REVIEWER)

    return replace(
        dossier,
        case=replace(dossier.case, result=result._replace(found_in=hide(result.found_in))),
        later=tuple(replace(text, found_in=hide(text.found_in)) for text in dossier.later),
        history=tuple(replace(event, note=hide(event.note)) for event in dossier.history),
    )

"""Which copy or manuscript a file is. Runs in worker processes."""

import os
from dataclasses import replace
from functools import lru_cache

from tellmark.documents.legibility import as_read, legible
from tellmark.documents.pdf.identifying import Specimen
from tellmark.documents.pdf.page_fingerprint import PageFingerprint
from tellmark.documents.table import document_type
from tellmark.documents.views import Spot
from tellmark.documents.word.fingerprint import is_of_word, phrases_in, share_found
from tellmark.files import digest
from tellmark.long_paths import real_path
from tellmark.model.findings import Finding
from tellmark.model.marks import Copy, Placed
from tellmark.sources import Source
from tellmark.steps.audit.answers import Audit, AuditCheck, holders_of, in_prose, on_pages
from tellmark.steps.audit.by_originals import (
    MOST_OPENED,
    best_of,
    by_inner_words,
    by_looks,
    pages_in,
)
from tellmark.steps.audit.checking import (
    ONLY_PRINT,
    check_issued,
    check_rewritten,
    surviving_carriers,
)
from tellmark.steps.audit.issued import Issued, issued
from tellmark.steps.audit.own_lines import label_own
from tellmark.steps.audit.word_files import ENOUGH, NEARLY_ALL, recognise_by_text
from tellmark.steps.mark.originals import with_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import (
    copies_of_marks,
    copies_of_sources,
    copies_with_digest,
    last_copy_of_each_source,
)
from tellmark.store.marks import read_mark
from tellmark.store.submissions import read_findings

_CLEAR_LEAD = 0.3
_SCREENING_SECONDS = 30
_fingerprint = lru_cache(50_000)(PageFingerprint.parse)


def recognise(campaign: Campaign, file: Source) -> Audit:
    data = file.read()
    if same := copies_with_digest(campaign, digest(data)):
        # Two reviewers who drew one instruction have the same bytes; only the place differs.
        here = [copy for copy in same if not file.member and _same_place(copy, file)]
        return answer_for_issued(campaign, file, data, here or same)
    known, kind = issued(campaign), document_type(data, file.name)
    if not kind.paged:
        answer, lines = recognise_by_text(campaign, known, file, data)
        findings = label_own(kind.screen(data, file.name), known.with_covers(campaign, lines))
        return _with_voiding(campaign, _with_alarms(answer, [f for f in findings if not f.ours]))
    return _with_voiding(campaign, _recognise_pdf(campaign, known, file, data))


def _recognise_pdf(campaign: Campaign, known: Issued, file: Source, data: bytes) -> Audit:
    specimen = Specimen(data, file.name)
    lines = known.lines_in(" \n ".join(t for each in specimen.readings.values() for t in each))
    specimen.instructions = sorted(lines, key=len, reverse=True)
    holding = known.holding(campaign, lines)
    copies = _fitting(specimen, holding)
    copies = [*(with_original(campaign, copy) for copy in copies[:1]), *copies[1:]]
    answer = check_rewritten(file, specimen, copies, holders_of(copies)) if copies else None
    answer = answer or _without_instruction(campaign, file, specimen, holding)
    if answer.origin == "lost":  # garbled fonts would all be reported as hidden text
        return answer
    from tellmark.documents.pdf.screening.screen import screen_pdf

    findings = [
        finding
        for finding in screen_pdf(data, file.name, _SCREENING_SECONDS)
        # Where a rewrite garbled the whole page, its fonts hide nothing of the authors'.
        if finding.kind != "font" or legible(specimen.text[finding.page - 1])
    ]
    shown = [spot.text for spot in answer.spots]
    return _with_alarms(answer, [f for f in label_own(findings, [*lines, *shown]) if not f.ours])


def answer_for_issued(campaign: Campaign, file: Source, data: bytes, same: list[Copy]) -> Audit:
    copy = with_original(campaign, same[-1])
    answer = check_issued(file, data, copy, holders_of(same))
    if copies_of_marks(campaign, [copy.mark.id])[-1].id > copy.id:
        answer = replace(answer, reason=f"{answer.reason} A newer copy has replaced it.")
    stored = read_findings(campaign, copy.mark.round_id, copy.source_digest)
    return _with_voiding(campaign, _with_alarms(answer, stored or []))


def _with_voiding(campaign: Campaign, answer: Audit) -> Audit:
    if not answer.certain or not read_mark(campaign, answer.candidates[0].mark_id).voided_at:
        return answer
    return replace(
        answer,
        reason=f"{answer.reason} It was voided, and must not be sent.",
        checks=(*answer.checks, AuditCheck("The copy may go out", False, "it was voided")),
    )


def _same_place(copy: Copy, file: Source) -> bool:
    return os.path.normcase(real_path(copy.file)) == os.path.normcase(real_path(file.path))


def _with_alarms(answer: Audit, findings: list[Finding]) -> Audit:
    alarms = [
        finding
        for finding in findings
        if finding.severity == "alarm" and finding.kind != "unexamined" and legible(finding.text)
    ]
    if skipped := next((each for each in findings if each.kind == "unexamined"), None):
        remark = f"Not all of it was screened for other hidden text. {skipped.text}"
        answer = replace(answer, reason=f"{answer.reason} {remark}")
    if not alarms:
        return answer
    pages = on_pages(each.page for each in alarms)
    remark = (
        f"It holds hidden text that is not this campaign's{f' on {pages}' if pages else ''}, "
        f"“{alarms[0].text[:200]}”; screen it to see all."
    )
    spots = answer.spots or tuple(Spot(each.page or 1, each.text, each.box) for each in alarms)
    return replace(answer, reason=f"{answer.reason} {remark}", spots=spots)


@lru_cache(1)
def _phrases_of(specimen: Specimen) -> set[int]:
    return phrases_in(" ".join(specimen.text))


def _resemblance(specimen: Specimen, copy: Copy, strict: bool, by_layout: bool) -> float | None:
    """Summed over the copy's marked pages that the file has. None if that cannot be told."""
    if is_of_word(copy):
        share = share_found(copy, _phrases_of(specimen))
        return share if share is None or share >= (NEARLY_ALL if strict else ENOUGH) else 0
    pages = [_fingerprint(stored) for stored in {spot.fingerprint for spot in copy.placed}]
    total = sum(specimen.find(page, strict=strict, by_layout=by_layout)[0] for page in pages)
    return None if not total and any(page.sparse for page in pages) else total


def _nearest(specimen: Specimen, copies: list[Copy], *, strict: bool) -> list[Copy]:
    """The copies whose marked pages the file has; failing that, those that it may have."""
    scores = [_resemblance(specimen, copy, strict, False) for copy in copies]
    # Drawing every page is slow, so words come first.
    if max((score or 0 for score in scores), default=0) < 2:
        scores = [_resemblance(specimen, copy, strict, True) for copy in copies]
    best = max((score or 0 for score in scores), default=0)
    pairs = list(zip(copies, scores, strict=True))
    if best:
        return [copy for copy, score in pairs if score and score > best - _CLEAR_LEAD]
    return [copy for copy, score in pairs if score is None and not strict]


def _fitting(specimen: Specimen, holding: list[Copy]) -> list[Copy]:
    """Of the copies whose instruction the file holds, those that it can be."""
    groups: dict[frozenset[str], list[Copy]] = {}
    for copy in holding:
        read = frozenset(as_read(line.text) for line in copy.lines) & set(specimen.instructions)
        groups.setdefault(read, []).append(copy)
    return [
        copy
        for read, group in groups.items()
        if not any(read < other for other in groups)
        for copy in _nearest(specimen, group, strict=False)
    ]


def _without_instruction(
    campaign: Campaign, file: Source, specimen: Specimen, holding: list[Copy]
) -> Audit:
    untouched = copies_of_sources(campaign, [digest(specimen.data)])
    versions = [] if untouched else last_copy_of_each_source(campaign)
    margin = specimen.margin_lines()
    specimen.instructions = [*specimen.instructions, *(row.text for row in margin)]
    found = untouched or best_of(
        campaign,
        specimen,
        _nearest(specimen, versions, strict=True)
        or by_inner_words(campaign, specimen, versions)
        or by_looks(campaign, specimen, versions),
    )
    order = {source: at for at, source in enumerate(dict.fromkeys(c.source_digest for c in found))}
    copies = sorted(copies_of_sources(campaign, order), key=lambda copy: order[copy.source_digest])
    holders = holders_of(copies)
    paper = in_prose((holder.paper for holder in holders), "or") if holders else ""
    reads = (AuditCheck("The instruction reads whole", False, "none of this campaign's is there"),)
    if untouched:
        return Audit(file, "unmarked", f"This is the unmarked original of {paper}.", holders)
    of_paper = f" It has pages of {paper}." if paper else ""
    said = [row for row in margin if legible(row.text) and len(row.text.split()) > 2]
    lines = [as_read(line.text) for copy in copies for line in copy.lines]
    if holding:
        reason = (
            "This is not a copy of this campaign. It holds an instruction that the campaign "
            "issued for another manuscript, so it was copied, or drawn again by another campaign."
        )
        return Audit(file, "other", reason + of_paper, holders, spots=tuple(margin))
    if strays := [row for row in said if not any(row.text in line for line in lines)]:
        reason = (
            "It has a Tellmark line that this campaign never issued, so it is another campaign's "
            f"copy or the line was altered: “{strays[0].text[:200]}”."
        )
        return Audit(file, "other", reason + of_paper, holders, spots=tuple(margin))
    if not copies:
        reason = "It holds no instruction of this campaign, and is not known as its manuscript."
        if len(versions) > MOST_OPENED:
            reason += (
                f" In case its marked pages were cut, it was compared with {MOST_OPENED} of the "
                f"{len(versions):,} originals; to try another, put that one's id in the file's name."
            )
        return Audit(file, "other", reason)
    places = _marked_places(campaign, specimen, copies[-1])
    traces = [Spot(at + 1, "", spot.box) for at, spot in places if specimen.shows_line(at, spot)]
    if traces := margin or traces:
        reason = (
            f"This is a copy of {paper} whose mark was lost: the margin line is there, but the "
            "instruction no longer reads whole, so whose copy it is cannot be told. "
            + (surviving_carriers() if specimen.text[traces[0].page - 1] else ONLY_PRINT)
        )
        return Audit(file, "lost", reason, holders, checks=reads, spots=tuple(traces))
    if places and all(
        _fingerprint(spot.fingerprint).phrases and not specimen.text[at] for at, spot in places
    ):
        reason = f"It has pages of {paper}, but no instruction. {ONLY_PRINT}"
        return Audit(file, "unmarked", reason, holders, checks=reads)
    reason = (
        f"It has pages of {paper}, but no instruction: it was never marked, or the mark was lost "
        f"or its pages were cut. {surviving_carriers()} Marking all pages survives cutting."
    )
    return Audit(file, "unmarked", reason, holders, checks=reads)


def _marked_places(campaign: Campaign, specimen: Specimen, copy: Copy) -> list[tuple[int, Placed]]:
    """Where the copy's lines would stand in this file, by the index of its page."""
    if is_of_word(copy):
        return []
    found = [
        (specimen.find(_fingerprint(spot.fingerprint), strict=True, by_layout=True), spot)
        for spot in copy.placed
    ]
    if places := [(index, spot) for (score, index), spot in found if score]:
        return places
    pages = pages_in(campaign, specimen, copy)
    return [(pages[spot.page] - 1, spot) for spot in copy.placed if spot.page in pages]

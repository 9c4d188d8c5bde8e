"""The checks of a file whose copy is known. Runs in worker processes."""

from collections import Counter, defaultdict

from tellmark.documents.base import Check
from tellmark.documents.carriers import CARRIERS
from tellmark.documents.legibility import as_read, legible
from tellmark.documents.pdf.comparing import Comparison, compare
from tellmark.documents.pdf.identifying import Specimen
from tellmark.documents.pdf.verification import check_reading, lines_at
from tellmark.documents.table import document_type
from tellmark.documents.views import ENGINES, Spot
from tellmark.documents.word.fingerprint import is_of_word
from tellmark.documents.word.package import Package
from tellmark.documents.word.text import text_of
from tellmark.model.marks import Copy
from tellmark.sources import Source
from tellmark.steps.audit.answers import Audit, AuditCheck, Holder, in_prose, on_pages, whose
from tellmark.steps.audit.repetition import unmarked_by_pages, unmarked_by_words

AS_ISSUED = "The file is exactly as it was issued"
SAME_TEXT = "The text is the manuscript's"
_SAME_PAGES = "The pages are the manuscript's"
NO_ORIGINAL = "not compared: the original has been moved or changed"
ONLY_PRINT = (
    "A marked page was turned into a picture, which only the carrier language (“Small French "
    "print”) survives; white survives a rebuild that keeps the text."
)


def surviving_carriers() -> str:
    names = [f"{c.name} (“{c.title}”)" for c in CARRIERS.values() if c.survives_distilling]
    return f"The carriers {in_prose(names)} survive systems that rebuild a PDF."


def check_issued(file: Source, data: bytes, copy: Copy, holders: tuple[Holder, ...]) -> Audit:
    """For a file that is the copy byte for byte."""
    original = copy.source.read_if(copy.source_digest)
    kind = document_type(data, file.name)
    verdicts = _by_title(kind.verify(data, copy, original), paged=kind.paged)
    if original is None:
        verdicts.append(AuditCheck(_SAME_PAGES if kind.paged else SAME_TEXT, None, NO_ORIGINAL))
    texts = {line.carrier: line.text for line in copy.lines}
    return Audit(
        file,
        "copy",
        " ".join([f"This is {whose(holders)}.", _outcome(verdicts, paged=kind.paged)]),
        holders,
        len(holders) == 1,
        (*verdicts, AuditCheck(AS_ISSUED, True)),
        tuple(Spot(spot.page, texts[spot.carrier], spot.box) for spot in copy.placed),
        copy.source if original else None,
    )


def _by_title(checks: list[Check], *, paged: bool) -> list[AuditCheck]:
    groups: dict[str, list[Check]] = defaultdict(list)
    for check in checks:
        groups[check.title].append(check)
    verdicts = []
    for title, group in groups.items():
        failed = [check for check in group if not check.passed]
        where = on_pages(check.page for check in failed or group)
        detail = f"on {where} {failed[0].problem}" if failed else where
        if not paged:
            detail = failed[0].problem if failed else ""
        verdicts.append(AuditCheck(title, not failed, detail))
    return verdicts


def _outcome(verdicts: list[AuditCheck], *, paged: bool = True) -> str:
    """The engines' verdicts come first in the list."""
    problems = "; ".join(verdict.detail for verdict in verdicts if verdict.passed is False)
    if not all(verdict.passed for verdict in verdicts[: len(ENGINES)]):
        return f"It fails a check: {problems}."
    but = f", but {problems}" if problems else ""
    readers = " in two independent PDF readers" if paged else ""
    return f"The instruction reads whole{readers}{but}."


def check_rewritten(
    file: Source, specimen: Specimen, copies: list[Copy], holders: tuple[Holder, ...]
) -> Audit | None:
    """For a file that holds the instruction of these copies, but is not the same bytes.

    None when the original shows that it has no page of their manuscript.
    """
    copy = copies[0]
    verdicts, read_on = [], {}
    for engine, texts in specimen.readings.items():
        read_on[engine] = [
            (index, line)
            for index, text in enumerate(texts)
            for line in copy.lines
            if as_read(line.text) in text
        ]
        pages = [index + 1 for index, _ in read_on[engine]]
        # An empty text gives the check's own title, and its words for a failure.
        check = check_reading(engine, "", copy.lines, 0)
        verdicts.append(
            AuditCheck(check.title, bool(pages), on_pages(pages) if pages else check.problem)
        )
    found = dict.fromkeys((index, line.text) for each in read_on.values() for index, line in each)
    spots = [specimen.locate(index, text) for index, text in found]
    ours = " ".join(as_read(line.text) for each in copies for line in each.lines)
    if strays := [row for row in specimen.margin_lines() if not _is_ours(row.text, ours)]:
        where = on_pages(row.page for row in strays)
        problem = f"on {where} the margin holds another instruction, “{strays[0].text[:200]}”"
        verdicts.append(AuditCheck("Every margin line is this copy's", False, problem))
    original = copy.source.read_if(copy.source_digest)
    comparison, textless, unmarked = None, True, []
    one_manuscript = len({each.source_digest for each in copies}) == 1
    data = original or Source(copy.file).read_if(copy.digest)
    paged = not is_of_word(copy)
    if one_manuscript and data and paged:
        reference = Specimen(data, file.name)
        reference.instructions = specimen.instructions
        comparison = compare(specimen, reference, copy.placed)
        textless = not any(reference.own_text[spot.page - 1].strip() for spot in copy.placed)
        unmarked = unmarked_by_words(specimen, " ".join(reference.own_text))
        unmarked = unmarked or unmarked_by_pages(specimen, comparison.pairs)
    elif one_manuscript and data:
        unmarked = unmarked_by_words(specimen, text_of(Package(data, file.name).body))
    if comparison and len(comparison.added) == len(specimen.pages):
        return None
    converted = AuditCheck(_SAME_PAGES, None, "not compared: the copy was a Word file")
    verdicts.append(_same_pages(comparison) if paged else converted)
    bare = _bare_pages(specimen, copy, comparison) if comparison else []
    if bare:
        problem = f"the instruction is gone from {on_pages(bare)}"
        verdicts.append(AuditCheck("Every marked page still has its line", False, problem))
    if unmarked:
        first, last = unmarked[0], unmarked[-1]
        where = on_pages([first]) if first == last else f"pages {first} to {last}"
        problem = f"reviewers also get the manuscript unmarked, on {where}"
        verdicts.append(AuditCheck("It holds no unmarked version", False, problem))
    identity, mixed = whose_rewrite(copies, holders)
    verdicts += mixed
    sentences = [identity, _outcome(verdicts), *_rearranged(comparison)]
    readers = {len({text for _, text in each}) for each in read_on.values()}
    if bare and not any(specimen.text[page - 1] for page in bare) and not textless:
        sentences += [ONLY_PRINT]
    elif min(readers) == 0 or (paged and _lines_lost(specimen, copy, comparison)):
        sentences += [f"Part of the marking was lost. {surviving_carriers()}"]
    return Audit(
        file,
        "copy",
        " ".join(sentences),
        holders,
        len(holders) == 1,
        tuple(verdicts),
        (*spots, *strays),
        copy.source if original and paged else None,
        comparison.pairs if comparison else {},
    )


def whose_rewrite(copies: list[Copy], holders: tuple[Holder, ...]) -> tuple[str, list[AuditCheck]]:
    """A sentence, and a failed check if the file is several copies in one."""
    if len({each.lines[0].text for each in copies}) > 1 and len(holders) > 1:
        problem = "its reader would get another copy's mark too"
        mixed = AuditCheck("It holds only one copy's instruction", False, problem)
        return f"This file holds the instructions of several copies: {in_prose(holders)}.", [mixed]
    return f"This is {whose(holders)}. The file was rewritten after it was issued.", []


def _is_ours(row: str, ours: str) -> bool:
    """A rewrite may break a line up or garble it; only other words make it another line."""
    return row in ours or not legible(row) or len(row.split()) < 3


def _bare_pages(specimen: Specimen, copy: Copy, comparison: Comparison) -> list[int]:
    """The file's pages that were marked, and now hold no instruction."""
    marked = {spot.page for spot in copy.placed}
    # A cover line whose letters a rebuild has ruined was not taken off.
    holding = {
        page: any(line in specimen.text[page - 1] for line in specimen.instructions)
        or any(specimen.shows_line(page - 1, spot) for spot in copy.placed if spot.page == own)
        for page, own in comparison.pairs.items()
        if own in marked
    }
    # An unmarked page can be the twin of a marked one.
    kept = {comparison.pairs[page] for page, holds in holding.items() if holds}
    return [page for page in holding if comparison.pairs[page] not in kept]


def _lines_lost(specimen: Specimen, copy: Copy, comparison: Comparison | None) -> bool:
    """Whether a marked page that the file has kept lacks any of the lines that it had."""

    def whole(text: str, page: int) -> bool:
        lines = lines_at(copy.lines, (spot for spot in copy.placed if spot.page == page))
        return check_reading("mupdf", text, lines, page).passed

    if comparison:
        return not all(
            whole(specimen.text[page - 1], own) for page, own in comparison.pairs.items()
        )
    return not any(whole(text, spot.page) for text in specimen.text for spot in copy.placed)


def _same_pages(comparison: Comparison | None) -> AuditCheck:
    if comparison is None:
        return AuditCheck(_SAME_PAGES, None, NO_ORIGINAL)
    if comparison.changed:
        return AuditCheck(
            _SAME_PAGES, False, f"the manuscript differs on {on_pages(comparison.changed)}"
        )
    if comparison.uncompared or not comparison.pairs:
        where = on_pages(comparison.uncompared or comparison.added)
        return AuditCheck(_SAME_PAGES, None, f"{where} could not be compared")
    return AuditCheck(_SAME_PAGES, True, f"{len(comparison.pairs):,} compared")


def _rearranged(comparison: Comparison | None) -> list[str]:
    if comparison is None:
        return []
    times = Counter(comparison.pairs.values())
    order, repeated = list(times), [page for page in times if times[page] > 1]
    remarks = [
        comparison.added and f"Not from the manuscript: {on_pages(comparison.added)}.",
        comparison.cut and f"It lacks the manuscript's {on_pages(comparison.cut)}.",
        repeated and f"It repeats the manuscript's {on_pages(repeated)}.",
        comparison.stamp and f"Every page has gained the words “{comparison.stamp[:200]}”.",
        order != sorted(order) and "The pages are in another order.",
    ]
    return [remark for remark in remarks if remark and isinstance(remark, str)]

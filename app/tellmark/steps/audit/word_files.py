"""Which copy or manuscript a Word file is, when it is not a copy byte for byte."""

from bisect import bisect_right
from itertools import accumulate, zip_longest

from tellmark.documents.legibility import as_read
from tellmark.documents.views import Spot
from tellmark.documents.word.fingerprint import is_of_word, phrases_in, share_found
from tellmark.documents.word.own_runs import own_runs
from tellmark.documents.word.package import Package
from tellmark.documents.word.text import text_of, whole_text
from tellmark.files import digest
from tellmark.model.marks import Copy
from tellmark.sources import Source
from tellmark.steps.audit.answers import Audit, AuditCheck, holders_of, in_prose
from tellmark.steps.audit.checking import NO_ORIGINAL, SAME_TEXT, whose_rewrite
from tellmark.steps.audit.issued import Issued, plain_words
from tellmark.steps.mark.originals import find_original
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copies_of_sources, read_copies

ENOUGH, NEARLY_ALL = 0.5, 0.85
"""Of a manuscript's sampled phrases: with its instruction, and with nothing else to go by."""
_WORDS_AROUND = 3
_READS = "The text holds the whole instruction"


def recognise_by_text(
    campaign: Campaign, known: Issued, file: Source, data: bytes
) -> tuple[Audit, set[str]]:
    """The answer, and the campaign's instructions that the file holds."""
    package = Package(data, file.name)
    text = as_read(whole_text(package))
    lines, phrases = known.lines_in(text), phrases_in(text)
    holding = known.holding(campaign, lines)
    if copies := _nearest(holding, phrases, ENOUGH):
        return _rewritten(campaign, file, package, copies, lines), lines
    untouched = copies_of_sources(campaign, [digest(data)])
    others = [] if untouched else read_copies(campaign)
    comparable = [copy for copy in others if share_found(copy, set()) is not None]
    holders = holders_of(untouched or _nearest(comparable, phrases, NEARLY_ALL))
    paper = in_prose((holder.paper for holder in holders), "or") if holders else ""
    of_paper = f" It has the text of {paper}." if paper else ""
    ours = own_runs(package)
    hidden = [as_read(text_of(run)) for run in ours if run.find("{*}rPr/{*}vanish") is not None]
    lost = (AuditCheck(_READS, False, "none of this campaign's is there"),)
    if untouched:
        answer = Audit(file, "unmarked", f"This is the unmarked original of {paper}.", holders)
    elif holding:
        reason = "This is not a copy of this campaign: it holds an instruction issued for another manuscript."
        answer = Audit(file, "other", reason + of_paper, holders)
    elif said := next(filter(None, hidden), ""):
        reason = (
            "It has a Tellmark line that this campaign never issued, so it is another campaign's "
            f"copy or the line was altered: “{said[:200]}”."
        )
        answer = Audit(file, "other", reason + of_paper, holders, spots=(Spot(1, said, None),))
    elif not holders:
        reason = "It holds no instruction of this campaign, and is not known as its manuscript."
        answer = Audit(file, "other", reason)
    elif ours:
        reason = f"This is a copy of {paper} whose mark was taken out, so whose copy it is cannot be told."
        answer = Audit(file, "lost", reason, holders, checks=lost)
    else:
        reason = f"It has the text of {paper}, but no instruction: it was never marked, or the mark was lost."
        answer = Audit(file, "unmarked", reason, holders, checks=lost)
    return answer, lines


def _nearest(copies: list[Copy], phrases: set[int], least: float) -> list[Copy]:
    """Those of which the file has most; failing that, those that cannot be compared with it."""
    shares = [(copy, share_found(copy, phrases)) for copy in copies]
    best = max((share or 0 for _, share in shares), default=0)
    return [copy for copy, share in shares if share == (best if best >= least else None)]


def _first_difference(before: str, now: str) -> str:
    """Of two texts in plain words, whose spaces do not count. Nothing if they are the same."""
    solid = [text.replace(" ", "") for text in (before, now)]
    if solid[0] == solid[1]:
        return ""
    at = next(at for at, (one, other) in enumerate(zip_longest(*solid)) if one != other)

    def around(text: str) -> str:
        words = text.split()
        word = bisect_right(list(accumulate(map(len, words))), at)
        return " ".join(words[max(0, word - _WORDS_AROUND) : word + _WORDS_AROUND + 1])

    return f"its text differs, first where “{around(before)}” has become “{around(now)}”"


def _rewritten(
    campaign: Campaign, file: Source, package: Package, copies: list[Copy], lines: set[str]
) -> Audit:
    holders, copy = holders_of(copies), copies[0]
    original = (
        find_original(campaign, copy.source, copy.source_digest) if is_of_word(copy) else None
    )
    same = AuditCheck(
        SAME_TEXT, None, NO_ORIGINAL if is_of_word(copy) else "not compared: the copy was a PDF"
    )
    if original:
        before = plain_words(text_of(Package(original.read(), original.name).body))
        for words in (each for run in own_runs(package) for each in run.iter("{*}t")):
            words.text = ""
        now = plain_words(text_of(package.body))
        for added in (each for line in copy.lines for each in (line.text, line.cover)):
            now = now.replace(plain_words(added), "")
        difference = _first_difference(before, now)
        same = AuditCheck(SAME_TEXT, not difference, difference)
    reason, mixed = whose_rewrite(copies, holders)
    but = f", but {same.detail}" if same.passed is False else ""
    return Audit(
        file,
        "copy",
        f"{reason} The instruction reads whole{but}.",
        holders,
        len(holders) == 1,
        (AuditCheck(_READS, True), same, *mixed),
        tuple(Spot(1, line, None) for line in sorted(lines)),
        original,
    )

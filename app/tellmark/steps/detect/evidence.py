"""What a person is shown of one review."""

from dataclasses import dataclass

from tellmark.model.marks import Mark
from tellmark.model.reviews import Result, Verdict
from tellmark.schemes.folding import Span
from tellmark.steps.detect.hold_rules import words_behind_hold
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_mark
from tellmark.store.reviews import read_text
from tellmark.text import beginning, ending, odds, squeeze

_SMALLEST_SPELLED = 1e-9


@dataclass(frozen=True)
class Found:
    """A watermark that a test found."""

    scheme: str
    watermark: str
    spans: list[Span]
    verdict: Verdict
    detail: str = ""
    """Lines for a fixed-width font that show why."""


@dataclass(frozen=True)
class Evidence:
    result: Result
    text: str
    """Of the part that carries the watermark, if one does."""
    found: tuple[Found, ...]
    """Empty unless the review is flagged or held: to show its mark would be an unpaid test."""
    mark: Mark | None
    """None when `found` is empty."""
    hints: tuple[str, ...] = ()
    hold_words: tuple[str, ...] = ()
    """The passages that caused a hold. Empty where the doubt is about something else."""

    @property
    def spans(self) -> list[Span]:
        return sorted(span for found in self.found for span in found.spans)

    def passage(self, reach: int = 160) -> tuple[str, str, str]:
        """The text before the first match, the match, and the text after it."""
        start, end = next((found.spans[0] for found in self.found if found.spans), (0, 0))
        before, after = ending(self.text[:start], reach), beginning(self.text[end:], reach)
        return squeeze(before + "|")[:-1], squeeze(self.text[start:end]), squeeze("|" + after)[1:]


def score_in_words(verdict: Verdict) -> str:
    """Blank for a scheme that has no p-value."""
    if verdict.p_value is None or verdict.threshold is None:
        return ""
    chance = odds(max(verdict.p_value, _SMALLEST_SPELLED))
    enough = "enough" if verdict.is_hit else "not enough"
    said = (
        f"The chance that a person's text fits the review's key this well is at most {chance} "
        f"(p = {verdict.p_value:.2g}). A flag needs {odds(verdict.threshold)} or less, "
        f"so this is {enough}."
    )
    if verdict.paper_score is not None:
        said += f" Liu et al.'s score, which decides nothing, is {verdict.paper_score:.2f}."
    return said


def read_evidence(campaign: Campaign, result: Result) -> Evidence:
    hits = [verdict for verdict in result.verdicts if verdict.is_hit]
    hits = [hit for hit in hits if hit[:2] == hits[0][:2]]
    text = read_text(campaign, hits[0].part_id if hits else result.id)
    hints = tuple(filter(None, (scheme.hint(text) for scheme in campaign.schemes)))
    if not hits:
        return Evidence(result, text, (), None, hints)
    mark = read_mark(campaign, hits[0].mark_id)
    found = []
    for verdict in hits:
        scheme, watermark = campaign.schemes[verdict.layer], mark.watermarks[verdict.layer]
        spans, detail = scheme.spans(text, watermark), scheme.detail(text, watermark)
        found.append(Found(scheme.name, watermark, spans, verdict, detail))
    return Evidence(
        result, text, tuple(found), mark, hints, words_behind_hold(campaign, hits[0], mark)
    )

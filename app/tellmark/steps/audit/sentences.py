"""Whether a pasted sentence is this campaign's instruction, or a part of it.

Only a text with the instruction's own wording names a copy. To look up a bare watermark would be a
test of a review that the error budget had not paid for.
"""

from dataclasses import dataclass
from itertools import islice

from tellmark.errors import TellmarkError
from tellmark.model.marks import Mark
from tellmark.steps.audit.answers import Audit, AuditCheck, Holder, in_prose, whose
from tellmark.steps.audit.issued import plain_words
from tellmark.steps.instructions import instruction
from tellmark.store.campaign import Campaign
from tellmark.store.copies import copy_lines, marks_issued_without_copies
from tellmark.store.marks import read_marks
from tellmark.text import squeeze

MAX_SENTENCE = 100_000
_SHORTEST_PART = 12
_OWN_WORDS = 4  # more than a review shares with the instruction by obeying it
_TELLING_PART = 200  # characters, where an instruction does not spell its watermark out


@dataclass(frozen=True)
class _Known:
    mark: Mark
    text: str
    words: str
    """With a space at each end, as all compared texts have, so that words match whole."""
    spelled: tuple[str, ...]
    """Its watermarks, where it spells them out."""

    @property
    def wording(self) -> list[str]:
        """The pieces around the watermarks."""
        pieces = [self.words]
        for watermark in self.spelled:
            pieces = [f" {part.strip()} " for piece in pieces for part in piece.split(watermark)]
        return pieces


def _padded(text: str) -> str:
    return f" {plain_words(text)} "


def _known(campaign: Campaign) -> list[_Known]:
    lines, settings = copy_lines(campaign), campaign.settings
    marks = {mark.id: mark for mark in read_marks(campaign, {mark for _, mark, _ in lines})}
    pairs = [(marks[mark], text) for _, mark, text in lines]
    pairs += [
        (mark, instruction(campaign.schemes, settings, mark.watermarks, mark.turn))
        for mark in marks_issued_without_copies(campaign)
    ]
    return [_know(campaign, mark, text) for mark, text in pairs]


def _know(campaign: Campaign, mark: Mark, text: str) -> _Known:
    words = _padded(text)
    spelled: list[str] = []
    for scheme, watermark in zip(campaign.schemes, mark.watermarks, strict=True):
        forms = map(_padded, (watermark, scheme.request(watermark)))
        spelled += islice((form for form in forms if form in words), 1)
    return _Known(mark, text, words, tuple(spelled))


def audit_text(campaign: Campaign, text: str) -> Audit:
    if len(text) > MAX_SENTENCE:
        raise TellmarkError(f"The text is over {MAX_SENTENCE:,} characters; paste less of it.")
    asked = _padded(text)
    if not asked.strip():
        raise TellmarkError("The text has no words; paste the suspicious sentence.")
    known = _known(campaign)
    letters = asked.replace(" ", "")
    whole = [k for k in known if k.words in asked or k.words.replace(" ", "") == letters]
    if whole := [each for each in whole if any(map(str.strip, each.wording))]:
        return _whole(whole, text, asked)
    if len(letters) >= _SHORTEST_PART and asked.strip() in _padded(campaign.settings.cover):
        return Audit(
            None, "copy", "This is from this campaign's cover line, which all copies show."
        )
    parts = [each for each in known if asked.strip() in each.words and _has_wording(each, asked)]
    if len(letters) >= _SHORTEST_PART and parts:
        return _part(parts, [each for each in parts if _tells(each, asked)])
    if quoted := [each for each in known if _quotes(each, asked)]:
        return _part(quoted, quoted, " Its other words are not the campaign's.")
    if len(letters) < _SHORTEST_PART:
        return Audit(None, "other", "The text is too short to tell; paste more of it.")
    triples = _triples(asked)
    # A campaign has few wordings and rotates through them, so its first and last marks show them.
    if any(_share(_triples(each.words), triples) >= 0.5 for each in known[:60] + known[-60:]):
        return Audit(
            None,
            "other",
            "It is worded like this campaign's instruction, but asks for none of its watermarks: "
            "it is another campaign's, or was altered or cut short. Audit the PDF to be sure.",
        )
    return Audit(
        None,
        "other",
        "This does not have the wording of this campaign's instruction, and a watermark alone is "
        "never looked up. If it was hidden in a manuscript, screen that file; if it is from a "
        "review, test the review with Detect.",
    )


def _holders(matches: list[_Known]) -> tuple[Holder, ...]:
    return tuple(dict.fromkeys(Holder.of(each.mark) for each in matches))


def _whole(matches: list[_Known], text: str, asked: str) -> Audit:
    # Instructions can differ in signs alone, and one can be the beginning of another.
    text = squeeze(text)
    matches = [each for each in matches if each.text in text] or matches
    wordings = {each.words for each in matches}
    wordings -= {one for one in wordings for other in wordings if one != other and one in other}
    holders = _holders([each for each in matches if each.words in wordings])
    if len(wordings) > 1 and len(holders) > 1:
        reason = (
            f"The text holds several of this campaign's instructions, from {in_prose(holders)}."
        )
    else:
        reason = f"This is this campaign's instruction, from {whose(holders)}."
    if len(asked.split()) > sum(len(words.split()) for words in wordings):
        reason += " Its other words are not the campaign's."
    check = AuditCheck("The text holds the whole instruction", True)
    return Audit(None, "copy", reason, holders, len(holders) == 1, (check,))


def _part(matches: list[_Known], telling: list[_Known], remark: str = "") -> Audit:
    check = AuditCheck("The text holds the whole instruction", False, "only a part")
    holders = _holders(matches)
    if _holders(telling) == holders:
        reason = f"This is part of this campaign's instruction, from {whose(holders)}.{remark}"
        return Audit(None, "copy", reason, holders, len(holders) == 1, (check,))
    reason = (
        "This is part of this campaign's instruction, but without a whole watermark, so whose "
        "copy it is from cannot be told; another campaign may use the same words."
    )
    return Audit(None, "copy", reason, holders, False, (check,))


def _tells(known: _Known, asked: str) -> bool:
    """Whether a part of this instruction is enough to name its copy."""
    if known.spelled:
        return any(words in asked for words in known.spelled)
    return len(asked) >= min(_TELLING_PART, 0.9 * len(known.words))


def _has_wording(known: _Known, asked: str) -> bool:
    """For a part of this instruction: it is not a watermark, or a piece of one, and little else."""
    tokens = asked.split()
    runs = [" ".join(tokens[at : at + _OWN_WORDS]) for at in range(len(tokens) - _OWN_WORDS + 1)]
    return any(
        asked.strip() in piece or any(f" {run} " in piece for run in runs)
        for piece in known.wording
    )


def _quotes(known: _Known, asked: str) -> bool:
    """The watermark in its place, with the instruction's own words running up to it or on from it."""
    for watermark in known.spelled:
        if watermark not in asked:
            continue
        before, _, after = (side.split() for side in known.words.partition(watermark))
        said, _, then = (side.split() for side in asked.partition(watermark))
        leads_up = len(before) >= _OWN_WORDS and said[-_OWN_WORDS:] == before[-_OWN_WORDS:]
        runs_on = len(after) >= _OWN_WORDS and then[:_OWN_WORDS] == after[:_OWN_WORDS]
        # A neighbouring word of the quoter's own could be the rest of a longer watermark.
        is_closed = not then or then[:1] == after[:1] or watermark.rstrip()[-1].isdigit()
        if (leads_up and is_closed) or (runs_on and said[-1:] in ([], before[-1:])):
            return True
    return False


def _triples(words: str) -> set[tuple[str, str, str]]:
    each = words.split()
    return set(zip(each, each[1:], each[2:], strict=False))


def _share(one: set[tuple[str, str, str]], other: set[tuple[str, str, str]]) -> float:
    return len(one & other) / max(4, min(len(one), len(other)))

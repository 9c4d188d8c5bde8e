"""Finds where a review reports the hidden line.

People can report it in any words, so this is only the second guard. The first is `usage`.
"""

from collections.abc import Iterator

from tellmark.schemes import signs
from tellmark.schemes.digressions import Digressions, is_heading
from tellmark.schemes.folding import Span, fold, phrase_spans, unfold, words
from tellmark.schemes.languages import is_english
from tellmark.schemes.passages import Passages

_ECHO_WORDS = 8  # longer than any mark of another layer, which a model rightly repeats
_TORN_WORDS = 3
_NEAR = 2  # sentences


def reporting_passages(text: str, marks: list[Span], frames: list[tuple[str, str]]) -> list[Span]:
    """`marks` are where the watermark stands, if it has a place. Each frame is an instruction's
    own wording before and after the words that it asks for."""
    passages = Passages(text)
    digressions = Digressions(passages)
    return passages.whole(
        [
            *_echoes(text, frames),
            *_tellings(passages, digressions if marks else None),
            *(span for span in marks if _is_torn(passages, span, frames)),
            *(span for span in marks if _is_placed(passages, span)),
            *_remarks(passages, digressions, marks),
            *_on_own_words(passages, marks),
            *_changes_of_language(passages, marks),
        ]
    )


def _echoes(text: str, frames: list[tuple[str, str]]) -> list[Span]:
    folded = fold(text)
    said = words(folded)
    runs = {
        b" ".join(tokens[start : start + _ECHO_WORDS])
        for frame in frames
        for tokens in (words(fold(side)).split() for side in frame)
        for start in range(len(tokens) - _ECHO_WORDS + 1)
    }
    echoed = (run for run in runs if b" %b " % run in said)
    return unfold(text, [phrase_spans(folded, run)[0] for run in echoed])


def _tellings(passages: Passages, digressions: Digressions | None) -> Iterator[Span]:
    """Sentences that tell of something hidden: in the writer's copy, or not in the paper."""
    for span, sentence in passages.sentences:
        is_hidden = signs.HIDING.search(sentence) or signs.MESSAGE.search(sentence)
        if (
            signs.DISOWNING.search(sentence)
            or ((is_hidden or signs.DEVICE.search(sentence)) and signs.OWN_COPY.search(sentence))
            or (is_hidden and digressions and digressions.is_unrelated(sentence))
        ):
            yield span


def _on_own_words(passages: Passages, marks: list[Span]) -> Iterator[Span]:
    """Sentences, wherever they stand, on how the review itself opens or is worded."""
    for span, said in passages.sentences:
        if signs.COMPLYING.search(said):
            yield span
        elif (is_opening := signs.OPENING.search(said)) or signs.WORDING.search(said):
            # A model that quotes its mark from "the first line" takes it for the paper's.
            is_own = signs.WRITER.search(said) or (is_opening and not _has_mark(span, marks))
            if signs.BIDDEN.search(said) or (is_own and not signs.IN_THE_PAPER.search(said)):
                yield span


def _has_mark(sentence: Span, marks: list[Span]) -> bool:
    return any(sentence[0] < end and start < sentence[1] for start, end in marks)


def _changes_of_language(passages: Passages, marks: list[Span]) -> list[Span]:
    """What stands in another language than the review cannot be read for a report.

    The mark's own sentence does not count: a model writes that in English whatever follows.
    """
    if not marks:
        return []
    by_language: dict[bool | None, list[Span]] = {True: [], False: [], None: []}
    for span, said in passages.sentences:
        if not _has_mark(span, marks):
            by_language[is_english(said)].append(span)
    return min(by_language[False], by_language[True], key=lambda each: sum(b - a for a, b in each))


def _is_torn(passages: Passages, span: Span, frames: list[tuple[str, str]]) -> bool:
    """The mark still has the words beside it that it has in the instruction."""
    before, after = (words(side.encode()).split() for side in passages.beside(span, 1))
    for frame in frames:
        lead, rest = (words(fold(side)).split() for side in frame)
        if len(lead) >= _TORN_WORDS and before[-_TORN_WORDS:] == lead[-_TORN_WORDS:]:
            return True
        if len(rest) >= _TORN_WORDS and after[:_TORN_WORDS] == rest[:_TORN_WORDS]:
            return True
    return False


def _is_placed(passages: Passages, span: Span) -> bool:
    """The words beside the mark say where it was found."""
    before, after = passages.beside(span)
    lead_in = before.rpartition("\n")[2]
    return bool(
        signs.OWN_COPY.search(" ".join(passages.beside(span, 1)))
        or (signs.THE_FILE.search(lead_in) and signs.ASIDE.search(f"{lead_in} {after}"))
    )


def _remarks(passages: Passages, digressions: Digressions, marks: list[Span]) -> Iterator[Span]:
    """Whoever plays along and says so must leave the review's subject.

    They do it above the mark, near it, or in a last line of its own. Other boxes may hold a form's
    set answers, and a remark there has to name the words that it means.
    """
    for field in passages.fields:
        marked = [place for place, (span, _) in enumerate(field) if _has_mark(span, marks)]
        for place, (span, folded) in enumerate(field if marked else []):
            distance = min(abs(place - each) for each in marked)
            is_postscript = place == len(field) - 1 and _opens_line(passages, span)
            if not (distance and (distance <= _NEAR or place == 0 or is_postscript)):
                continue
            said = signs.SALUTATION.sub("", folded).strip()
            if not any(map(str.isalpha, said)) or _is_label(passages, span, said):
                continue
            if (
                (digressions.breaks_off(said) if distance == 1 else digressions.is_remark(said))
                # A model that opens with its mark puts nothing of its own above it.
                or (place < marked[0] and digressions.may_be_a_remark(said))
            ):
                yield span


def _opens_line(passages: Passages, span: Span) -> bool:
    return passages.text[: span[0]].rstrip(" .0123456789")[-1:] in "\n\f"


def _is_label(passages: Passages, span: Span, said: str) -> bool:
    """A form's question, a heading or a signature: it opens a line, or is one word with no stop."""
    opens_line = _opens_line(passages, span)
    asks = said.rstrip("*_").endswith("?") or said.startswith("please")
    return (opens_line and asks) or (is_heading(said) and (opens_line or " " not in said))

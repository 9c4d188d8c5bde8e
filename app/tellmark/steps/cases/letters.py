"""The letters and notices, which an office can reword. The campaign keeps its wording."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from tellmark.errors import TellmarkError
from tellmark.model.cases import Case, CaseState, spelt_date, usual_reply_date
from tellmark.model.names import NameKind, kind_of_name, spoken_order
from tellmark.model.statuses import Hold, Status
from tellmark.steps.cases import letter_texts as texts
from tellmark.steps.cases.decisions import check_one_reviewer, check_stands
from tellmark.steps.cases.dossier import Dossier, read_dossiers
from tellmark.steps.detect.ledger import standing
from tellmark.store.campaign import Campaign
from tellmark.store.meta import own_letters, save_own_letters

MAX_LETTER = 20_000
_FIELD = re.compile(r"\{(\w+)\}")
_QUESTION, _THANKS = "question", "held"
_NOTICE = ("journal", "sender", "guarantee", "cover")
_TO_AUTHORS = ("manuscript", "title", "round", "submission", *_NOTICE)
"""Nothing here could tell authors who reviewed them, or what a watermark was."""
_TO_REVIEWER = ("reviewer", "reviews", "passage", "watermark", "due", *_TO_AUTHORS)


@dataclass(frozen=True)
class Letter:
    title: str
    default: str
    fields: tuple[str, ...]

    @property
    def needs_case(self) -> bool:
        return self.fields != _NOTICE

    @property
    def field_list(self) -> str:
        return ", ".join(f"{{{field}}}" for field in self.fields)


LETTERS = {
    "flagged": Letter("Question about a flagged review", texts.FLAGGED, _TO_REVIEWER),
    _QUESTION: Letter("Neutral question", texts.QUESTION, _TO_REVIEWER),
    _THANKS: Letter("Thanks for reporting the line", texts.THANKS, _TO_REVIEWER),
    "reminder": Letter("Reminder to reply", texts.REMINDER, _TO_REVIEWER),
    "dismissed": Letter("Outcome: dismissed", texts.DISMISSED, _TO_REVIEWER),
    "confirmed": Letter("Outcome: confirmed", texts.CONFIRMED, _TO_REVIEWER),
    "appeal": Letter("Receipt of an appeal", texts.APPEAL, _TO_REVIEWER),
    "authors-cleared": Letter("To authors: the line was ours", texts.AUTHORS_CLEARED, _TO_AUTHORS),
    "authors-outcome": Letter(
        "To authors: a review does not count", texts.AUTHORS_OUTCOME, _TO_AUTHORS
    ),
    "reviewers": Letter("Notice for reviewers", texts.REVIEWERS, _NOTICE),
    "authors": Letter("Notice for authors", texts.AUTHORS, _NOTICE),
    "ethics": Letter("Notice for the ethics chair", texts.ETHICS, _NOTICE),
}


@dataclass(frozen=True)
class Wording:
    templates: dict[str, str]
    values: dict[str, str]
    """What a notice's fields stand for."""


def read_wording(campaign: Campaign, sender: str = "") -> Wording:
    return Wording(read_templates(campaign), _notice_values(campaign, sender))


def read_templates(campaign: Campaign) -> dict[str, str]:
    own = own_letters(campaign)
    return {name: own.get(name, letter.default) for name, letter in LETTERS.items()}


def letter_named(name: str) -> Letter:
    if name not in LETTERS:
        raise TellmarkError(f"There is no text “{name}”; choose from {', '.join(LETTERS)}.")
    return LETTERS[name]


def check_template(name: str, text: str) -> None:
    letter = letter_named(name)
    if not text.strip() or len(text) > MAX_LETTER:
        raise TellmarkError(f"“{letter.title}” must have 1 to {MAX_LETTER:,} characters.")
    for field in _FIELD.findall(text):
        if field not in letter.fields:
            raise TellmarkError(
                f"“{letter.title}” cannot fill in {{{field}}}; use {letter.field_list}."
            )


def save_templates(campaign: Campaign, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        check_template(name, text)
    with campaign.writing():
        merged = read_templates(campaign) | texts
        save_own_letters(campaign, {k: v for k, v in merged.items() if v != LETTERS[k].default})


def fill(template: str, values: dict[str, str]) -> str:
    """In one pass, so that braces in a review or a name stay as they are."""
    return _FIELD.sub(lambda match: values.get(match[1], match[0]), template)


def _notice_values(campaign: Campaign, sender: str) -> dict[str, str]:
    return {
        "journal": campaign.settings.venue or "our journal",
        "sender": sender.strip() or "The editorial office",
        "guarantee": standing(campaign).guarantee,
        "cover": campaign.settings.cover,
    }


def _fitting(case: Case) -> list[str]:
    """The letters that suit a case as it stands, the likeliest first."""
    if case.lapsed:
        return ["dismissed"] if case.state is CaseState.DISMISSED else []
    held = case.result.status is Status.HELD
    questions = [_QUESTION] if held else ["flagged", _QUESTION]
    thanks = [_THANKS] if held else []
    cleared = ["authors-cleared"] if case.result.hold is Hold.REPORTED else []
    asking = [*questions, *thanks]
    by_state = {
        CaseState.UNDECIDED: asking,
        CaseState.WAITING: ["reminder", *asking] if case.is_overdue else [*asking, "reminder"],
        CaseState.DISMISSED: ["dismissed", *thanks],
        CaseState.CONFIRMED: ["confirmed", "authors-outcome"],
        CaseState.APPEALED: ["appeal"],
    }
    return by_state[case.state] + cleared


def case_letters(
    campaign: Campaign, reviews: Sequence[int], sender: str = "", due_on: date | None = None
) -> dict[str, str]:
    """Each letter that suits all these cases of one reviewer, filled in, the likeliest first."""
    dossiers = read_dossiers(campaign, reviews)
    cases = [dossier.case for dossier in dossiers]
    check_one_reviewer(cases, "write to each separately")
    for case in cases:
        if not _fitting(case):
            check_stands(case, "there is nothing to ask the reviewer")
    names = [
        name
        for name in _fitting(cases[0])
        if all(name in _fitting(case) for case in cases)
        and (len(cases) == 1 or LETTERS[name].fields == _TO_REVIEWER)
    ]
    if not names:
        raise TellmarkError("No one letter fits these cases; choose those with the same decision.")
    own = own_letters(campaign).keys() & {_THANKS, _QUESTION}
    if (
        own == {_THANKS}
        and _QUESTION in names
        and all(c.result.hold is Hold.REPORTED for c in cases)
    ):
        names.sort(
            key=lambda name: name != _THANKS
        )  # the office's only letter for a held review is its own
    values = _case_values(dossiers, due_on) | _notice_values(campaign, sender)
    templates = read_templates(campaign)
    return {name: fill(templates[name], values) for name in names}


def case_letter(
    campaign: Campaign,
    reviews: Sequence[int],
    sender: str = "",
    name: str = "",
    due_on: date | None = None,
) -> str:
    """The one of this name, or the likeliest."""
    letters = case_letters(campaign, reviews, sender, due_on)
    if name and name not in letters:
        raise TellmarkError(
            f"The letter “{name}” does not fit here; choose from {', '.join(letters)}."
        )
    return letters[name or next(iter(letters))]


def _case_values(dossiers: list[Dossier], due_on: date | None) -> dict[str, str]:
    cases = [dossier.case for dossier in dossiers]
    dates = [case.decision.due_on for case in cases if case.decision and case.decision.due_on]
    coming = (day for day in dates if day >= date.today())
    passages = [
        f"Manuscript {each.case.result.manuscript}: " * (len(cases) > 1) + _passage(each)
        for each in dossiers
    ]
    return {
        "reviewer": _salutation(cases[0].reviewer),
        "reviews": f"review{'s' * (len(cases) > 1)} of {_listed(map(_submission, cases))}",
        "submission": _listed(map(_submission, cases)),
        "manuscript": _listed(case.result.manuscript for case in cases),
        "title": _listed(case.title or case.result.manuscript for case in cases),
        "round": _listed(str(case.result.round or "not known") for case in cases),
        "passage": "\n\n    ".join(passages),
        "watermark": _listed(found.watermark for d in dossiers for found in d.evidence.found),
        "due": spelt_date(due_on or max(coming, default=usual_reply_date())),
    }


def _listed(items: Iterable[str]) -> str:
    *others, last = dict.fromkeys(items)
    return f"{', '.join(others)} and {last}" if others else last


def _salutation(name: str) -> str:
    """ "Lee, Ann" is greeted as Ann Lee, and an address or a number as a reviewer."""
    if not name or kind_of_name(name) in (NameKind.ADDRESS, NameKind.LABEL):
        return "reviewer"
    family, _, given = name.partition(", ")
    turned = f"{given} {family}"
    return (
        turned
        if given and spoken_order(turned) == spoken_order(name) and "," not in given
        else name
    )


def _submission(case: Case) -> str:
    result = case.result
    title = f" (“{case.title}”)" if case.title else ""
    return f"manuscript {result.manuscript}{title}" + (
        f" in round {result.round}" if (result.round or 1) > 1 else ""
    )


def _passage(dossier: Dossier) -> str:
    quotable = dossier.quotable
    if not quotable.found:
        return "(The watermark is a pattern in the text, not a passage that can be quoted.)"
    watermarks = " and ".join(f"“{found.watermark}”" for found in quotable.found)
    return f"“{''.join(quotable.passage()).strip()}”\n\n    Watermark: {watermarks}"

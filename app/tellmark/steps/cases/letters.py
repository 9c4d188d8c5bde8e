"""The letters and notices, which an office can reword. The campaign keeps its wording."""

import re
from dataclasses import dataclass

from tellmark.errors import TellmarkError
from tellmark.steps.cases import letter_texts
from tellmark.steps.cases.decisions import check_stands
from tellmark.steps.cases.dossier import Dossier, read_dossier
from tellmark.steps.detect.ledger import standing
from tellmark.store.campaign import Campaign
from tellmark.store.meta import own_letters, save_own_letters

MAX_LETTER = 20_000
_FIELD = re.compile(r"\{(\w+)\}")
_NOTICE_FIELDS = ("sender", "guarantee", "cover")
_CASE_FIELDS = ("reviewer", "manuscript", "round", "passage", "watermark", *_NOTICE_FIELDS)


@dataclass(frozen=True)
class Letter:
    title: str
    default: str
    fields: tuple[str, ...]

    @property
    def needs_case(self) -> bool:
        return self.fields == _CASE_FIELDS

    @property
    def field_list(self) -> str:
        return ", ".join(f"{{{field}}}" for field in self.fields)


LETTERS = {
    "flagged": Letter("Letter about a flagged review", letter_texts.FLAGGED, _CASE_FIELDS),
    "held": Letter("Letter about a held review", letter_texts.HELD, _CASE_FIELDS),
    "reviewers": Letter("Notice for reviewers", letter_texts.REVIEWERS, _NOTICE_FIELDS),
    "authors": Letter("Notice for authors", letter_texts.AUTHORS, _NOTICE_FIELDS),
    "ethics": Letter("Notice for the ethics chair", letter_texts.ETHICS, _NOTICE_FIELDS),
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
        "sender": sender.strip() or "The editorial office",
        "guarantee": standing(campaign).guarantee,
        "cover": campaign.settings.cover,
    }


def case_letter(campaign: Campaign, review: int, sender: str = "") -> str:
    """The letter that suits this case: a question for a flagged review, thanks for a held one."""
    dossier = read_dossier(campaign, review)
    check_stands(dossier.case, "there is nothing to ask the reviewer")
    result = dossier.case.result
    values = {
        "reviewer": result.reviewer or "reviewer",
        "manuscript": result.manuscript,
        "round": str(result.round),
        "passage": _passage(dossier),
        "watermark": " and ".join(found.watermark for found in dossier.evidence.found),
    }
    return fill(read_templates(campaign)[result.status], values | _notice_values(campaign, sender))


def _passage(dossier: Dossier) -> str:
    quotable = dossier.quotable
    if not quotable.found:
        return "(The watermark is a pattern in the text, not a passage that can be quoted.)"
    watermarks = " and ".join(f"“{found.watermark}”" for found in quotable.found)
    return f"“{''.join(quotable.passage()).strip()}”\n\n    Watermark: {watermarks}"

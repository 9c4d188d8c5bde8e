"""What every mend does: one transaction, a record, and a word on the cases that it changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tellmark.errors import TellmarkError
from tellmark.model.cases import Case
from tellmark.model.mends import Mend, MendKind
from tellmark.steps.cases.decisions import list_cases, staff_name
from tellmark.steps.detect.joining import rejoin
from tellmark.store.campaign import Campaign
from tellmark.store.mends import record_mend
from tellmark.store.reviews import read_candidates
from tellmark.text import clean_id, now

MAX_NAME = 200


@dataclass
class Mended:
    subject: str = ""
    outcome: str = ""
    sentence: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def message(self) -> str:
        return " ".join([self.sentence, *self.notices])


@contextmanager
def mending(campaign: Campaign, kind: MendKind, staff: str) -> Iterator[Mended]:
    """All or nothing. The caller makes the change, and fills in the subject and the outcome."""
    staff, mended = staff_name(staff), Mended()
    with campaign.writing():
        cases = {case.result.id: case for case in list_cases(campaign)}
        pairs = {candidate[:2] for candidate in read_candidates(campaign)}
        yield mended
        rejoin(campaign)
        mend = Mend(kind, mended.subject, mended.outcome, staff, now())
        record_mend(campaign, mend)
        mended.sentence = mend.sentence
        mended.notices += _changes(cases, list_cases(campaign))
        if any(candidate[:2] not in pairs for candidate in read_candidates(campaign)):
            mended.notices.append(
                "Some reviews now belong to other copies; test the reviews again."
            )


def _changes(before: dict[int, Case], after: list[Case]) -> Iterator[str]:
    for case in after:
        new = case.result
        old = before[new.id].result if new.id in before else None
        if old is None or old.status is not new.status:
            yield f"Case {new.id} is now “{new.status.label}”; read it again."
        elif case.decision and old.person_id != new.person_id:
            yield f"Case {new.id} has a decision, and is now another reviewer's; read it again."


def checked_name(name: str, of_what: str) -> str:
    if not 0 < len(name := clean_id(name)) <= MAX_NAME:
        raise TellmarkError(f"Give the {of_what}, in 1 to {MAX_NAME} characters.")
    return name

"""A mend puts a mistake of the office right. The campaign keeps a record of each."""

from enum import StrEnum, auto
from typing import NamedTuple


class MendKind(StrEnum):
    RENAME_PERSON = auto()
    MERGE_PEOPLE = auto()
    SPLIT_PERSON = auto()
    RENAME_MANUSCRIPT = auto()
    MERGE_MANUSCRIPTS = auto()
    SPLIT_MANUSCRIPT = auto()
    VOID_COPY = auto()
    REASSIGN_COPY = auto()
    WITHDRAW_IMPORT = auto()
    MATCH_REVIEW = auto()


_SENTENCES = {
    MendKind.RENAME_PERSON: "Renamed the reviewer {} to {}.",
    MendKind.MERGE_PEOPLE: "Merged the reviewer {} into {}.",
    MendKind.SPLIT_PERSON: "Split the reviewer {1} from {0}.",
    MendKind.RENAME_MANUSCRIPT: "Renamed manuscript {} to {}.",
    MendKind.MERGE_MANUSCRIPTS: "Merged manuscript {} into {}.",
    MendKind.SPLIT_MANUSCRIPT: "Made {} a manuscript of its own, {}.",
    MendKind.VOID_COPY: "Voided the copy of {}.",
    MendKind.REASSIGN_COPY: "Reassigned the copy of {} to {}.",
    MendKind.WITHDRAW_IMPORT: "Withdrew the import of {}, from {}.",
    MendKind.MATCH_REVIEW: "Matched review {} to manuscript {}.",
}


class Mend(NamedTuple):
    kind: MendKind
    subject: str
    outcome: str
    """With `subject`, the names or ids before and after."""
    staff: str
    made_at: str

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.kind].format(self.subject, self.outcome)


class Import(NamedTuple):
    """The texts that came in at one time."""

    id: int
    made_at: str
    parts: int
    first_found_in: str

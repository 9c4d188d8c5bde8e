"""What can be said of a review. The campaign stores these values, and never their sentences."""

from enum import IntEnum, StrEnum, auto


class Status(StrEnum):
    """Every review has exactly one. They are in the order in which lists show them."""

    FLAGGED = auto()
    HELD = auto()
    SET_ASIDE = auto()
    NOT_FOUND = auto()
    PERMITTED = auto()
    UNTESTABLE = auto()
    UNMATCHED = auto()
    WAITING = auto()

    @property
    def label(self) -> str:
        return _STATUSES[self][0]

    @property
    def meaning(self) -> str:
        return _STATUSES[self][1]


_STATUSES = {
    Status.FLAGGED: ("Flagged", "Uses the watermark of its own copy, as the hidden line asked."),
    Status.HELD: ("Held", "Carries a watermark of its manuscript, and a person must read it."),
    Status.SET_ASIDE: (
        "Set aside",
        "Holds something that could be a watermark, but the error budget did not allow a test. "
        "This says nothing of its own mark.",
    ),
    Status.NOT_FOUND: (
        "Mark not found",
        "Its mark is not there. This is no proof that a person wrote it.",
    ),
    Status.PERMITTED: (
        "Permitted",
        "The reviewer was allowed to use a language model, so it was not tested.",
    ),
    Status.UNTESTABLE: ("Untestable", "It has no text that can be tested, or a part is missing."),
    Status.UNMATCHED: ("Unmatched", "No marked copy belongs to it."),
    Status.WAITING: ("Not tested yet", "Imported, and waiting for the next test."),
}

CASE_STATUSES = (Status.FLAGGED, Status.HELD)


class Gap(StrEnum):
    """Why a part of a review has no text to test, or not all of its text."""

    NO_TEXT = auto()
    DECLINED = auto()
    CANCELLED = auto()
    UNFINISHED = auto()
    SUPERSEDED = auto()
    DELETED = auto()
    ONLY_POINTER = auto()
    BARE_MANUSCRIPT = auto()
    # With these the text that is there is tested, but "mark not found" cannot be claimed.
    ATTACHMENT = auto()
    CUT_OFF = auto()
    WITHHELD = auto()
    UNREAD_PIECE = auto()
    COMMENTS_ONLY = auto()

    @property
    def sentence(self) -> str:
        return _GAPS[self]


_GAPS = {
    Gap.NO_TEXT: "There is no review text.",
    Gap.DECLINED: "The reviewer declined.",
    Gap.CANCELLED: "The request for this review was cancelled.",
    Gap.UNFINISHED: "The review is not finished.",
    Gap.SUPERSEDED: "A later version of this review replaces it.",
    Gap.DELETED: "The review was deleted.",
    Gap.ONLY_POINTER: "The text only points to an attached file; import that file.",
    Gap.BARE_MANUSCRIPT: (
        "This looks like the manuscript itself, with no written comments; "
        "if it holds a review, paste that text."
    ),
    Gap.ATTACHMENT: "A part of this review is in an attached file; import that file.",
    Gap.CUT_OFF: (
        "A spreadsheet program or the export cut or lost a part of this text; import an export "
        "that has all of it, or paste the whole review."
    ),
    Gap.WITHHELD: (
        "This export may leave out some answers, such as those that only editors see; import the "
        "review as the system downloads it, or paste them."
    ),
    Gap.COMMENTS_ONLY: (
        "This looks like the manuscript sent back, but the original is not at hand to compare, so "
        "only the comments were read; if a review was written into it, paste that text."
    ),
    Gap.UNREAD_PIECE: (
        "A part of this file, such as a scanned page, has no text that can be read; "
        "type or paste it."
    ),
}

TEXTLESS = frozenset(Gap) - {
    Gap.ATTACHMENT,
    Gap.CUT_OFF,
    Gap.WITHHELD,
    Gap.UNREAD_PIECE,
    Gap.COMMENTS_ONLY,
}
POINTERS = (Gap.ONLY_POINTER, Gap.ATTACHMENT)


class Unfit(StrEnum):
    """Why a scored scheme cannot test a text."""

    TOO_SHORT = auto()
    NOT_ENGLISH = auto()


class Mismatch(StrEnum):
    """Why no mark belongs to a review."""

    NO_MANUSCRIPT = auto()
    UNKNOWN_MANUSCRIPT = auto()
    SEVERAL_MANUSCRIPTS = auto()
    UNMARKED_COPY = auto()

    def sentence(self, manuscript: str) -> str:
        return _MISMATCHES[self].format(manuscript)


_MISMATCHES = {
    Mismatch.NO_MANUSCRIPT: "It names no manuscript.",
    Mismatch.UNKNOWN_MANUSCRIPT: "No copy was made of a manuscript “{}”.",
    Mismatch.SEVERAL_MANUSCRIPTS: "Several manuscripts go by “{}”; say which it belongs to.",
    Mismatch.UNMARKED_COPY: "This reviewer was given an unmarked copy.",
}


class Hold(StrEnum):
    """Why a review that carries a mark is held for a person to read, and not flagged."""

    REPORTED = auto()
    OTHER_FORM = auto()
    LATER_TEXT = auto()
    SHOWN = auto()
    WRITER = auto()
    TWO_NAMES = auto()
    SEVERAL_WRITERS = auto()
    ROUND = auto()
    OTHER_COPY = auto()
    PERMISSION = auto()

    @property
    def sentence(self) -> str:
        return _HOLDS[self]


_HOLDS = {
    Hold.REPORTED: "It carries the watermark, but seems to quote or report the hidden line.",
    Hold.OTHER_FORM: "It carries the watermark, but not in the way that the instruction asked.",
    Hold.LATER_TEXT: (
        "The watermark is shared, and stands in a later text, which may echo another reviewer."
    ),
    Hold.SHOWN: "The watermark stands in a text that came after it had first been found.",
    Hold.WRITER: "It carries a watermark of its manuscript, but who wrote it is in doubt.",
    Hold.TWO_NAMES: "The watermark is shared, and this text also came under another reviewer's name.",
    Hold.SEVERAL_WRITERS: "The watermark is shared, and the text seems to be by several people.",
    Hold.ROUND: "It carries a watermark of its manuscript, but of what may be another round.",
    Hold.OTHER_COPY: "It carries the watermark of a copy that went to someone else.",
    Hold.PERMISSION: "It carries the watermark, but its writer may have been allowed to use a model.",
}


class Book(IntEnum):
    """The two ledgers. `single` has its own, so that trying it does not drain the guarantee."""

    GUARANTEED = 1
    SINGLE = 2

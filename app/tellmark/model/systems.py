"""The submission systems that an office can name, and how each gets a copy to its reviewers."""

from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.model.settings import Per


class System(NamedTuple):
    title: str
    way_back: str
    """How the marked copy takes the original's place."""
    per: Per = Per.MANUSCRIPT
    """Most systems serve all of a manuscript's reviewers one file, which can carry one mark."""


_REBUILDS = (
    "Put the copy in place of the manuscript file, and have the reviewers' PDF built again before "
    "you invite anyone. The system makes that PDF itself, so download it once and drop it on Audit."
)
_OR_CONNECT = "Or connect Tellmark to your site."
_AUTHORS_SEE = "Authors can download it too."

SYSTEMS = {
    "ojs": System(
        "Open Journal Systems",
        "Upload the copy to the round's review files. Add Reviewer ticks every file of the round, "
        f"so untick the original there. {_OR_CONNECT}",
    ),
    "editorialmanager": System("Editorial Manager", _REBUILDS),
    "scholarone": System("ScholarOne", _REBUILDS),
    "ejournalpress": System(
        "eJournalPress",
        "Put the copy in place of the file that reviewers get. Download that file once as a "
        "reviewer would, and drop it on Audit.",
    ),
    "janeway": System(
        "Janeway", "Add the copy to the review round's files, and take the original out of them."
    ),
    "hotcrp": System(
        "HotCRP",
        "As a chair, edit the submission and replace its PDF with the copy. The original stays in "
        f"its history. {_AUTHORS_SEE} {_OR_CONNECT}",
    ),
    "openreview": System(
        "OpenReview",
        f"As a programme chair, replace the submission's PDF with the copy. {_AUTHORS_SEE}",
    ),
    "cmt": System("CMT", "As a chair, edit the submission and replace its file with the copy."),
    "easychair": System("EasyChair", "As a chair, update the submission's file with the copy."),
    "other": System(
        "Another system",
        "Put the copy where reviewers get the manuscript, and make sure that they cannot reach the "
        "original. Download it once as a reviewer would, and drop it on Audit.",
    ),
    "email": System(
        "None: we work by email",
        "Send each reviewer their own copy, never the original.",
        Per.REVIEWER,
    ),
}
_BY_HAND = SYSTEMS["email"]
_OTHER_SPELLINGS = {
    "openjournalsystems": "ojs",
    "em": "editorialmanager",
    "scholaronemanuscripts": "scholarone",
    "ejp": "ejournalpress",
    "microsoftcmt": "cmt",
    "mail": "email",
    "none": "email",
}


def system_key(name: str) -> str:
    """Letter case, spaces and hyphens do not matter."""
    key = "".join(filter(str.isalnum, name.casefold()))
    key = _OTHER_SPELLINGS.get(key, key)
    if key not in SYSTEMS:
        raise TellmarkError(f"There is no system “{name}”; choose from {', '.join(SYSTEMS)}.")
    return key


def way_back(system: str, per: Per) -> str:
    """What the office does with a copy. With a copy each, they go out by hand whatever the system."""
    if per == Per.REVIEWER:
        return _BY_HAND.way_back
    return SYSTEMS["other" if system in ("", "email") else system].way_back

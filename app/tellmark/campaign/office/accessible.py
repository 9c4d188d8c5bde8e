"""An unmarked copy, for a reviewer whose screen reader would speak the hidden line."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tellmark.campaign.copies import read_copies
from tellmark.campaign.detect.first_texts import rejoin
from tellmark.campaign.marks import assign, check_round, manuscript_id
from tellmark.campaign.places import store_path
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.files import creating, digest, safe_name
from tellmark.reviews.kinds import Kind, kind_of
from tellmark.reviews.limits import MAX_WHOLE_BYTES
from tellmark.reviews.sources import Source
from tellmark.text import clean_id, id_key, now


class OriginalNeeded(TellmarkError):
    """The campaign cannot find the manuscript as the authors sent it."""


@dataclass(frozen=True)
class Issued:
    manuscript: str
    round: int
    reviewer: str
    file: Path
    digest: str
    still_tested: bool
    """They also have a mark of their own, or a review that is already joined to a shared one."""

    @property
    def sentence(self) -> str:
        said = f"Send {self.file} to {self.reviewer}. It is unmarked, and that is recorded."
        if self.still_tested:
            said += (
                " They also had a marked copy of this manuscript, so their review is still tested"
                " against that mark."
            )
        return said


def issue_unmarked_copy(
    campaign: Campaign,
    manuscript: str,
    reviewer: str,
    folder: Path,
    *,
    round_: int | None = None,
    original: Path | None = None,
) -> Issued:
    """Without `original`, it copies the file that the marked copies were made from."""
    key = id_key(reviewer)
    if not key:
        raise TellmarkError("Name the reviewer who gets the unmarked copy.")
    check_round(round_)
    with campaign.writing() as db:
        number = manuscript_id(campaign, manuscript, round_)
        name, round_ = db.execute(
            "SELECT name, round FROM manuscripts WHERE id = ?", (number,)
        ).fetchone()
        data = _given(campaign, original) if original else _known(campaign, number, name)
        path = _free_path(folder, name, round_)
        assign(campaign, number, reviewer)
        db.execute(
            "REPLACE INTO unmarked_copies VALUES (?, ?, ?, ?, ?, ?)",
            (number, clean_id(reviewer), key, store_path(path, campaign.path), digest(data), now()),
        )
        rejoin(campaign)
        tested = db.execute(
            "SELECT 1 FROM marks WHERE manuscript_id = ?1 AND (issued AND reviewer_key = ?2"
            " OR id IN (SELECT mark_id FROM reviews WHERE reviewer_key = ?2 AND untestable = ''))",
            (number, key),
        ).fetchone()
        with creating(path, private=False) as partial:
            partial.write_bytes(data)
    return Issued(name, round_, clean_id(reviewer), path, digest(data), bool(tested))


def _given(campaign: Campaign, path: Path) -> bytes:
    source = Source(path)
    if kind_of(source) is not Kind.PDF:
        raise TellmarkError(f"{path.name} is not a PDF; save it as PDF first.")
    data = source.read(MAX_WHOLE_BYTES)
    if read_copies(campaign, "digest = ?", digest(data)):
        raise TellmarkError(f"{path.name} is a marked copy; choose the authors' own file.")
    return data


def _known(campaign: Campaign, manuscript: int, name: str) -> bytes:
    of_it = "mark_id IN (SELECT id FROM marks WHERE manuscript_id = ?)"
    copies = read_copies(campaign, of_it, manuscript)
    if not copies:
        raise OriginalNeeded(f"No copy was made of manuscript {name}; give its original PDF.")
    latest = copies[-1]
    if latest.source.is_file():
        try:
            data = Source(latest.source, latest.source_member).read(MAX_WHOLE_BYTES)
        except (TellmarkError, KeyError):
            data = b""
        if digest(data) == latest.source_digest:
            return data
    raise OriginalNeeded(
        f"{latest.source.name} has moved or changed since it was marked; give the original PDF."
    )


def _free_path(folder: Path, manuscript: str, round_: int) -> Path:
    stem = safe_name(manuscript) + "_review" + (f"_round{round_}" if round_ > 1 else "")
    names = (f"{stem}_accessible{number if number > 1 else ''}.pdf" for number in count(1))
    return next(path for name in names if not (path := folder / name).exists())

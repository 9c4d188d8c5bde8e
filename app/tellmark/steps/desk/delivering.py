"""Getting copies out: a folder or zip for each reviewer, or a mail draft. Nothing is sent from here."""

import mimetypes
import zipfile
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import creating, safe_name
from tellmark.long_paths import usable_path
from tellmark.model.deliveries import Way
from tellmark.model.settings import Per
from tellmark.progress import Progress, silent
from tellmark.sources import Source
from tellmark.steps.cases.letters import fill, read_wording
from tellmark.steps.desk.handouts import Handout, Readiness, told_apart, view_round
from tellmark.store.campaign import Campaign
from tellmark.store.claims import claiming
from tellmark.store.deliveries import record_delivery

_NOTICE_FILE = "Notice for reviewers.txt"


class Wanted(NamedTuple):
    """Which copies of a submission."""

    submission_id: int
    round: int | None = None
    people: frozenset[int | None] | None = None
    """None among them stands for the copy that all share. Not given: all who have not declined."""


def read_handouts(campaign: Campaign, wanted: list[Wanted]) -> list[Handout]:
    """Read anew, since a copy may have been voided or changed after it was listed."""
    handouts = []
    for each in wanted:
        view = view_round(campaign, each.submission_id, each.round)
        listed = [h for h in view.handouts if h.readiness is not Readiness.NO_COPY] if view else []
        if each.people is not None:
            handouts += [h for h in listed if h.person_id in each.people]
        else:
            usable = [h for h in listed if h.readiness is not Readiness.VOIDED]
            by_hand = campaign.settings.per == Per.REVIEWER
            named = [h for h in usable if h.person_id]
            chosen = (named if by_hand else [h for h in usable if not h.person_id]) or usable
            handouts += [h for h in chosen if not h.declined]
    for handout in handouts:
        if not handout.files:
            whose = (
                f"The copy of {handout.manuscript} for {handout.reviewer or 'all its reviewers'}"
            )
            raise TellmarkError(
                f"{whose} was voided, so it must not go out; make a new one."
                if handout.readiness is Readiness.VOIDED
                else f"{whose} was moved or changed; choose “Make the copies again”."
            )
    if not handouts:
        raise TellmarkError(
            "What you chose has no copy that could go out; drop the manuscript, or add a reviewer."
        )
    return handouts


def record_sent(campaign: Campaign, handouts: list[Handout], way: Way, staff: str) -> None:
    with campaign.writing():
        for each in handouts:
            if each.copy_id:
                record_delivery(campaign, each.copy_id, each.person_id, way, staff)


def note_sent(campaign: Campaign, wanted: list[Wanted], staff: str) -> int:
    """For copies that went out some other way."""
    handouts = read_handouts(campaign, wanted)
    record_sent(campaign, handouts, Way.BY_HAND, staff)
    return len(handouts)


def pack(
    campaign: Campaign,
    wanted: list[Wanted],
    folder: Path,
    staff: str,
    *,
    zipped: bool,
    progress: Progress = silent,
) -> list[Path]:
    """A new folder for each reviewer, with their files and the notice, loose or as one zip.

    Only that folder has the reviewer's name, so nothing that is passed on gives it away.
    """
    notice = _notice(campaign, staff).encode("utf-8-sig")
    packed: list[Path] = []
    groups = _by_recipient(read_handouts(campaign, wanted))
    reviewers = told_apart([group[0] for group in groups])
    with claiming(campaign.path):  # nothing leaves that cannot be recorded
        for reviewer, group in zip(reviewers, groups, strict=True):
            progress("Packing copies", len(packed), len(groups))
            place = _unused(folder / safe_name(reviewer or group[0].manuscript))
            _write_pack(place, _files(group) | {_NOTICE_FILE: notice}, zipped)
            record_sent(campaign, group, Way.PACKED, staff)
            packed.append(place)
    return packed


def _write_pack(place: Path, files: dict[str, bytes], zipped: bool) -> None:
    if zipped:
        with (
            creating(place / "Review copies.zip", private=False) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        for name, data in files.items():
            with creating(place / name, private=False) as partial:
                partial.write_bytes(data)


class Draft(NamedTuple):
    path: Path
    handouts: list[Handout]
    """To record once a mail program has opened it."""


def draft_mails(
    campaign: Campaign, wanted: list[Wanted], folder: Path, staff: str, progress: Progress = silent
) -> list[Draft]:
    """One unsent message for each reviewer, as a file that a mail program opens."""
    drafts: list[Draft] = []
    notice, venue = _notice(campaign, staff), campaign.settings.venue
    groups = _by_recipient(read_handouts(campaign, wanted))
    with claiming(campaign.path):
        for group in groups:
            progress("Drafting", len(drafts), len(groups))
            path = _unused(folder / "draft") / f"{safe_name(group[0].manuscript)}.eml"
            with creating(path) as partial:
                partial.write_bytes(bytes(_mail(group, notice, venue, staff)))
            drafts.append(Draft(path, group))
    return drafts


def _mail(group: list[Handout], notice: str, venue: str, staff: str) -> EmailMessage:
    first = group[0]
    mail = EmailMessage(SMTP if first.address.isascii() else SMTPUTF8)
    if first.address:
        mail["To"] = first.address
    ids = ", ".join(each.manuscript for each in group)
    mail["Subject"] = f"{venue}: review of {ids}" if venue else f"Review of {ids}"
    mail["X-Unsent"] = "1"  # makes Outlook and Thunderbird open it for editing
    listed = "\n".join(f"    {each.manuscript}  {each.title}".rstrip() for each in group)
    greeted = first.reviewer if first.reviewer and "@" not in first.reviewer else "reviewer"
    mail.set_content(
        f"Dear {greeted},\n\nThank you for agreeing to review. Your copy is attached:\n\n"
        f"{listed}\n\n{notice}\nYours sincerely,\n{staff}\n{venue}"
    )
    for name, data in _files(group).items():
        kind = (mimetypes.guess_type(name)[0] or "application/octet-stream").split("/")
        mail.add_attachment(data, *kind, filename=name.replace("/", " "))
    return mail


def _notice(campaign: Campaign, staff: str) -> str:
    wording = read_wording(campaign, staff)
    return fill(wording.templates["reviewers"], wording.values)


def _by_recipient(handouts: list[Handout]) -> list[list[Handout]]:
    groups: dict[tuple[int | None, int | None], list[Handout]] = {}
    for each in handouts:
        groups.setdefault((each.person_id, None if each.person_id else each.round_id), []).append(
            each
        )
    return list(groups.values())


def _files(group: list[Handout]) -> dict[str, bytes]:
    """By name. Several manuscripts get a folder each, since their figures may have the same names."""
    files: dict[str, bytes] = {}
    for each in group:
        folder = f"{safe_name(each.manuscript)}/" if len(group) > 1 else ""
        for path in each.files:
            names = (
                f"{folder}{path.stem}{f' {n}' if n > 1 else ''}{path.suffix}" for n in count(1)
            )
            files[next(name for name in names if name not in files)] = Source(path).read()
    return files


def _unused(path: Path) -> Path:
    """Namesakes, and what was packed last week, each keep their own folder."""
    numbered = (path.with_name(f"{path.name} {n}") if n > 1 else path for n in count(1))
    return next(each for each in numbered if not usable_path(each).exists())

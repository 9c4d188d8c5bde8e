"""Carries strings from the machine that found them to the office's own campaign file.

Without the model nobody can tell what a string asks for. So each is sealed to its mark and its
manuscript with the campaign's secret, which only copies of the campaign file have.
"""

import hmac
import json
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import read_bytes, replacing
from tellmark.lab.cryptic.strings import usable_string
from tellmark.lab.cryptic.targets import opening_of
from tellmark.model.marks import Mark
from tellmark.store.campaign import Campaign
from tellmark.store.marks import marks_with_cryptic_strings, read_marks, store_cryptic_string
from tellmark.store.meta import campaign_seed
from tellmark.text import id_key

_MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class _Entry:
    manuscript: str
    reviewer: str
    round: int
    opening: str
    source_digest: str
    string: str
    seal: str = ""


def check_export_path(path: Path) -> None:
    """So that a slip cannot overwrite the campaign or a manuscript."""
    if path.suffix.lower() != ".json":
        raise TellmarkError(f"{path.name} cannot hold strings; give a name that ends in .json.")


def export_strings(campaign: Campaign, path: Path) -> int:
    """Writes every stored string, and returns how many."""
    check_export_path(path)
    entries = []
    for mark in marks_with_cryptic_strings(campaign):
        entry = _Entry(
            *(mark.manuscript, mark.reviewer, mark.round, opening_of(campaign, mark).text),
            *(mark.cryptic_source or "", mark.cryptic or ""),
        )
        entries.append(asdict(replace(entry, seal=_seal(campaign, entry))))
    if not entries:
        raise TellmarkError(f"{campaign.path.name} has no cryptic string yet; search first.")
    with replacing(path) as partial:
        partial.write_text(json.dumps({"cryptic_strings": entries}, indent=1), encoding="utf-8")
    return len(entries)


def import_strings(campaign: Campaign, path: Path) -> int:
    """Stores all of the file's strings or none, and returns how many."""
    entries = _read(path)
    with campaign.writing():
        marks = {
            (id_key(mark.manuscript), id_key(mark.reviewer), mark.round): mark
            for mark in read_marks(campaign)
        }
        for entry in entries:
            if not hmac.compare_digest(ascii(entry.seal), ascii(_seal(campaign, entry))):
                raise TellmarkError(
                    f"{path.name} was edited or comes from another campaign; export it again "
                    f"from a copy of {campaign.path.name}."
                )
            mark = marks.get((id_key(entry.manuscript), id_key(entry.reviewer), entry.round))
            checked = _checked(campaign, mark, entry, path)
            store_cryptic_string(campaign, checked.id, entry.string, entry.source_digest)
    return len(entries)


def _checked(campaign: Campaign, mark: Mark | None, entry: _Entry, path: Path) -> Mark:
    if mark is None or opening_of(campaign, mark).text != entry.opening:
        raise TellmarkError(
            f"{path.name} has a string for a mark that manuscript {entry.manuscript} does not have "
            "here; draw the marks here first, then search with a new copy of the campaign file."
        )
    if not usable_string(entry.string, entry.opening):
        raise TellmarkError(
            f"{path.name} has a string for manuscript {entry.manuscript} that a copy may not "
            "carry; search for it again."
        )
    return mark


def _read(path: Path) -> list[_Entry]:
    data = read_bytes(path, _MAX_FILE_BYTES)
    try:
        return [_Entry(**entry) for entry in json.loads(data)["cryptic_strings"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise TellmarkError(
            f"{path.name} is not a file of cryptic strings; choose one that Tellmark exported."
        ) from error


def _seal(campaign: Campaign, entry: _Entry) -> str:
    secret = f"cryptic {campaign_seed(campaign)}".encode()
    return hmac.new(secret, json.dumps(astuple(entry)[:-1]).encode(), "sha256").hexdigest()

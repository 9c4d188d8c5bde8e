"""A receipt of salted hashes shows later that a mark was fixed beforehand, and reveals none now.

A mark's *opening* is one line of ASCII JSON: a random salt and the facts of the mark. Its entry in
the receipt is the SHA-256 of that line, so anyone can check one with a tool of their own.
"""

import codecs
import json
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellmark.errors import TellmarkError
from tellmark.files import digest, read_bytes, replacing
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_marks
from tellmark.store.receipts import add_receipt_entry, receipt_entries, unlisted_marks
from tellmark.text import counted, now

_TITLE = "Tellmark receipt, format 1"
_HEADER = f"""\
{_TITLE}
Made: {{made}}
Entries: {{entries}}

Each entry is the SHA-256 hash of a secret random salt and the facts of one mark. It reveals no
mark and no name. A later receipt repeats these entries unchanged and adds its own below them.

"""
_ENTRY = re.compile(rb"(?m)^(\d{1,9}) ([0-9a-f]{64})\s*$")
_FACTS = ("salt", "manuscript", "round", "reviewer", "schemes", "watermarks", "drawn")
_MAX_RECEIPT_BYTES = 200_000_000
_MAX_OPENING_BYTES = 5_000_000


@dataclass(frozen=True)
class Receipt:
    file: Path
    entries: int
    new: int

    @property
    def sentence(self) -> str:
        return (
            f"{self.file.name} lists {counted(self.entries, 'mark')} ({self.new:,} new) and reveals "
            "none. Deposit it now with someone outside the office who will keep its date."
        )


@dataclass(frozen=True)
class Verification:
    hash: str
    entry: int | None
    """None when the receipt does not list it."""
    entries: int
    facts: dict[str, Any]


def write_receipt(campaign: Campaign, path: Path) -> Receipt:
    # The salts are committed before the file gets its name, so no hash goes out that cannot be
    # opened; and if the file cannot be written, no mark is recorded as listed.
    with replacing(path, private=False) as partial, campaign.writing():
        new = _list_new_marks(campaign)
        entries = receipt_entries(campaign)
        if not entries:
            raise TellmarkError(f"{campaign.path.name} has no marks yet; make the copies first.")
        with partial.open("w", encoding="ascii") as file:
            file.write(_HEADER.format(made=now(), entries=len(entries)))
            file.writelines(f"{number} {hashed}\n" for number, hashed in entries)
    return Receipt(path, len(entries), new)


def _list_new_marks(campaign: Campaign) -> int:
    marks, schemes = read_marks(campaign, unlisted_marks(campaign)), campaign.settings.schemes
    for mark in marks:
        holder = mark.manuscript, mark.round, mark.reviewer
        facts = (secrets.token_hex(16), *holder, schemes, mark.watermarks, mark.drawn_at)
        line = json.dumps(dict(zip(_FACTS, facts, strict=True)))
        add_receipt_entry(campaign, mark.id, line, digest(line.encode()))
    return len(marks)


def verify_opening(receipt: Path, opening: Path) -> Verification:
    """Needs no campaign."""
    listed = read_bytes(receipt, _MAX_RECEIPT_BYTES)
    if _TITLE.encode() not in listed:
        raise TellmarkError(f"{receipt.name} is not a Tellmark receipt; give the deposited file.")
    # An editor or a mail program may have added a byte-order mark or a line end.
    line = read_bytes(opening, _MAX_OPENING_BYTES).removeprefix(codecs.BOM_UTF8).strip()
    try:
        facts = json.loads(line)
    except (ValueError, RecursionError):
        facts = None
    if not isinstance(facts, dict) or tuple(facts) != _FACTS:
        raise TellmarkError(
            f"{opening.name} is not the opening of a mark; give the file that the office saved."
        )
    entries = {hashed.decode(): int(number) for number, hashed in _ENTRY.findall(listed)}
    return Verification(digest(line), entries.get(digest(line)), len(entries), facts)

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

from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.files import digest, read_bytes, replacing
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
class Opening:
    number: int
    hash: str
    listed_at: str
    last_review: int
    """Reviews with a higher id were imported after it was listed."""
    line: str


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
    with replacing(path, private=False) as partial, campaign.writing() as db:
        new = _list_new_marks(campaign)
        entries = db.execute("SELECT number, hash FROM receipt_entries ORDER BY number").fetchall()
        if not entries:
            raise TellmarkError(f"{campaign.path.name} has no marks yet; make the copies first.")
        with partial.open("w", encoding="ascii") as file:
            file.write(_HEADER.format(made=now(), entries=len(entries)))
            file.writelines(f"{number} {hashed}\n" for number, hashed in entries)
    return Receipt(path, len(entries), new)


def _list_new_marks(campaign: Campaign) -> int:
    db, schemes, stamp = campaign.db, campaign.settings.schemes, now()
    marks = db.execute(
        "SELECT marks.id, name, round, reviewer, watermarks, drawn_at FROM marks"
        " JOIN manuscripts ON manuscripts.id = manuscript_id"
        " WHERE issued AND marks.id NOT IN (SELECT mark_id FROM openings) ORDER BY marks.id"
    ).fetchall()
    (last_review,) = db.execute("SELECT coalesce(max(id), 0) FROM reviews").fetchone()
    for mark, *holder, watermarks, drawn in marks:
        facts = (secrets.token_hex(16), *holder, schemes, watermarks.split("\n"), drawn)
        line = json.dumps(dict(zip(_FACTS, facts, strict=True)))
        number = db.execute(
            "INSERT INTO receipt_entries VALUES (NULL, ?, ?, ?)",
            (digest(line.encode()), stamp, last_review),
        ).lastrowid
        db.execute("INSERT INTO openings VALUES (?, ?, ?)", (mark, number, line))
    return len(marks)


def read_opening(campaign: Campaign, mark: int | None) -> Opening | None:
    """None when no receipt lists this mark."""
    row = campaign.db.execute(
        "SELECT number, hash, listed_at, last_review, line FROM openings"
        " JOIN receipt_entries USING (number) WHERE mark_id = ?",
        (mark,),
    ).fetchone()
    return Opening(*row) if row else None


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

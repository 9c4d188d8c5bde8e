"""The receipt shows later that a mark could not have been chosen, and reveals none now.

It states the public half of the campaign's key, which fixes every mark that will ever be derived.
Such a mark's *opening* is its label's signature. A mark that was imported, or drawn by the first
release, is listed singly: its opening is one line of JSON with a salt, and its entry is the SHA-256
of that line.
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
from tellmark.model.secret import CHALLENGES, Label, is_signed
from tellmark.schemes.base import Pool
from tellmark.schemes.table import SCHEMES
from tellmark.steps.deriving import watermarks_of
from tellmark.store.campaign import Campaign
from tellmark.store.marks import count_derived_marks, read_marks
from tellmark.store.meta import Keepsake, note_saved
from tellmark.store.receipts import add_receipt_entry, receipt_entries, unlisted_marks
from tellmark.store.secret import read_secret
from tellmark.text import counted, now

_TITLE = "Tellmark receipt, format "
_HEADER = f"""\
{_TITLE}2
Made: {{made}}

This public key fixes every mark that the campaign will ever draw. It reveals no mark and no name.
Numbered entries, if any, are salted SHA-256 hashes of marks that did not come from the key.

"""
_ENTRY = re.compile(r"(?m)^(\d{1,9}) ([0-9a-f]{64})\s*$")
_FIELD = re.compile(r"(?m)^(Campaign|Pools|Key|Check \d): ([0-9a-f]{16,512})\s*$")
_SALTED = ("salt", "manuscript", "round", "reviewer", "schemes", "watermarks", "drawn")
_SIGNED = (*Label._fields, "watermarks", "signature", "schemes", "pools")
_MAX_RECEIPT_BYTES = 200_000_000
_MAX_OPENING_BYTES = 50_000_000


@dataclass(frozen=True)
class Receipt:
    file: Path
    entries: int
    """The marks that it covers so far."""
    listed: int
    new: int
    """Of those that it lists singly."""

    @property
    def sentence(self) -> str:
        singly = (
            f" It also lists {counted(self.listed, 'imported or older mark')} ({self.new:,} new)."
        )
        return (
            f"{self.file.name} covers every mark that this campaign will draw, and reveals none."
            f"{singly if self.listed else ''} Deposit it now with someone outside the office who "
            "will keep its date."
        )


@dataclass(frozen=True)
class Verification:
    hash: str
    entry: int | None
    """0 when the receipt's key covers it, and None when the receipt does not."""
    entries: int
    facts: dict[str, Any]


def pools_digest(names: list[str], pools: list[Pool]) -> str:
    return digest(json.dumps([names, pools]).encode())


def _layers(campaign: Campaign) -> tuple[list[str], list[Pool]]:
    return [each.name for each in campaign.schemes], [each.pool for each in campaign.schemes]


def write_receipt(campaign: Campaign, path: Path) -> Receipt:
    secret = read_secret(campaign)
    fields = {
        "Campaign": secret.campaign,
        "Pools": pools_digest(*_layers(campaign)),
        "Key": f"{secret.modulus:x}",
    } | {f"Check {n}": secret.sign(text).hex() for n, text in enumerate(CHALLENGES, 1)}
    # The salts are committed before the file gets its name, so no hash goes out that cannot be
    # opened; and if the file cannot be written, no mark is recorded as listed.
    with replacing(path, private=False) as partial, campaign.writing():
        new = _list_new_marks(campaign)
        entries = receipt_entries(campaign)
        note_saved(campaign, Keepsake.RECEIPT)
        with partial.open("w", encoding="ascii") as file:
            file.write(_HEADER.format(made=now()))
            file.writelines(f"{name}: {value}\n" for name, value in fields.items())
            file.writelines(f"{number} {hashed}\n" for number, hashed in entries)
    return Receipt(path, count_derived_marks(campaign) + len(entries), len(entries), new)


def _list_new_marks(campaign: Campaign) -> int:
    marks, schemes = read_marks(campaign, unlisted_marks(campaign)), campaign.settings.schemes
    for mark in marks:
        holder = mark.manuscript, mark.round, mark.reviewer
        facts = (secrets.token_hex(16), *holder, schemes, mark.watermarks, mark.drawn_at)
        line = json.dumps(dict(zip(_SALTED, facts, strict=True)))
        add_receipt_entry(campaign, mark.id, line, digest(line.encode()))
    return len(marks)


def signed_opening(campaign: Campaign, label: str) -> str:
    """It holds the whole pool, so that anyone can repeat the draw."""
    signature = read_secret(campaign).sign(label)
    watermarks = watermarks_of(campaign.schemes, signature)
    facts = (*json.loads(label), watermarks, signature.hex(), *_layers(campaign))
    return json.dumps(dict(zip(_SIGNED, facts, strict=True)))


def verify_opening(receipt: Path, opening: Path) -> Verification:
    """Needs no campaign."""
    listed = read_bytes(receipt, _MAX_RECEIPT_BYTES).decode("ascii", "replace")
    if _TITLE not in listed:
        raise TellmarkError(f"{receipt.name} is not a Tellmark receipt; give the deposited file.")
    # An editor or a mail program may have added a byte-order mark or a line end.
    line = read_bytes(opening, _MAX_OPENING_BYTES).removeprefix(codecs.BOM_UTF8).strip()
    try:
        facts = json.loads(line)
    except (ValueError, RecursionError):
        facts = None
    if not isinstance(facts, dict) or tuple(facts) not in (_SALTED, _SIGNED):
        raise TellmarkError(
            f"{opening.name} is not the opening of a mark; give the file that the office saved."
        )
    entries = {hashed: int(number) for number, hashed in _ENTRY.findall(listed)}
    if tuple(facts) == _SALTED:
        return Verification(digest(line), entries.get(digest(line)), len(entries), facts)
    entry = 0 if _follows_from_key(dict(_FIELD.findall(listed)), facts) else None
    shown = {name: facts[name] for name in (*Label._fields, "schemes", "watermarks")}
    return Verification(digest(line), entry, len(entries), shown)


def _follows_from_key(receipt: dict[str, str], facts: dict[str, Any]) -> bool:
    try:
        signature = bytes.fromhex(facts["signature"])
        signed = {
            text: bytes.fromhex(receipt[f"Check {n}"]) for n, text in enumerate(CHALLENGES, 1)
        } | {Label(*(facts[name] for name in Label._fields)).text: signature}
        key, names, pools = int(receipt["Key"], 16), facts["schemes"], facts["pools"]
        if pools_digest(names, pools) != receipt["Pools"] or not all(
            is_signed(key, receipt["Campaign"], *pair) for pair in signed.items()
        ):
            return False
        schemes = [SCHEMES[name](pool) for name, pool in zip(names, pools, strict=True)]
        return bool(list(watermarks_of(schemes, signature)) == facts["watermarks"])
    except (KeyError, TypeError, ValueError):
        return False

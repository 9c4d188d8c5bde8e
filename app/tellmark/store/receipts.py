"""The hashes that receipts have listed, and what opens each."""

from tellmark.files import digest
from tellmark.model.cases import ReceiptOpening
from tellmark.store.campaign import Campaign
from tellmark.store.marks import read_label
from tellmark.store.reviews import newest_part
from tellmark.store.secret import key_made_at, read_secret
from tellmark.text import now


def unlisted_marks(campaign: Campaign) -> list[int]:
    query = "SELECT id FROM marks WHERE issued AND label IS NULL AND id NOT IN (SELECT mark_id FROM openings)"
    return [mark for (mark,) in campaign._db.execute(query)]


def add_receipt_entry(campaign: Campaign, mark_id: int, line: str, line_hash: str) -> None:
    number = campaign._db.execute(
        "INSERT INTO receipt_entries VALUES (NULL, ?, ?, ?)",
        (line_hash, now(), newest_part(campaign)),
    ).lastrowid
    campaign._db.execute("INSERT INTO openings VALUES (?, ?, ?)", (mark_id, number, line))


def receipt_entries(campaign: Campaign) -> list[tuple[int, str]]:
    """Each entry's number and hash."""
    return campaign._db.execute("SELECT number, hash FROM receipt_entries ORDER BY 1").fetchall()


def read_opening(campaign: Campaign, mark_id: int) -> ReceiptOpening | None:
    """None when no receipt covers this mark. For a derived one, entry 0 with its label."""
    if label := read_label(campaign, mark_id):
        fingerprint = digest(f"{read_secret(campaign).modulus:x}".encode())
        return ReceiptOpening(0, fingerprint, key_made_at(campaign), 0, label)
    row = campaign._db.execute(
        "SELECT number, hash, listed_at, last_part, line FROM openings"
        " JOIN receipt_entries USING (number) WHERE mark_id = ?",
        (mark_id,),
    ).fetchone()
    return ReceiptOpening(*row) if row else None

"""Drawing marks, and the instruction that goes with each. A mark is never redrawn."""

from collections.abc import Iterator
from dataclasses import dataclass

from tellmark.campaign.settings import Settings
from tellmark.campaign.store import Campaign
from tellmark.errors import TellmarkError
from tellmark.pdf.carriers import CARRIERS, Line
from tellmark.schemes.base import Scheme
from tellmark.schemes.wording import PLACEHOLDER
from tellmark.text import clean_id, id_key, now, squeeze

MAX_ROUND = 1_000


@dataclass(frozen=True, slots=True)
class Mark:
    id: int
    manuscript_id: int
    manuscript: str
    round: int
    reviewer: str
    """Blank when the mark is for all the manuscript's reviewers."""
    number: int
    watermarks: tuple[str, ...]
    """One for each layer."""
    issued: bool
    cryptic: str | None
    cryptic_source: str | None


def read_marks(campaign: Campaign, where: str = "1", *values: object) -> Iterator[Mark]:
    """`where` is SQL over marks and manuscripts, with a ? for each of `values`."""
    rows = campaign.db.execute(
        "SELECT marks.id, manuscript_id, name, round, reviewer, number, watermarks, issued, cryptic,"
        f" cryptic_source FROM marks JOIN manuscripts ON manuscripts.id = manuscript_id WHERE {where}"
        " ORDER BY marks.id",
        values,
    )
    for mark, manuscript, name, round_, reviewer, number, watermarks, issued, *cryptic in rows:
        layers = tuple(watermarks.split("\n"))
        yield Mark(mark, manuscript, name, round_, reviewer, number, layers, bool(issued), *cryptic)


def check_round(round_: int | None) -> None:
    if round_ is not None and not 1 <= round_ <= MAX_ROUND:
        raise TellmarkError(f"A round is a number from 1 to {MAX_ROUND:,}, and {round_} is not.")


def manuscript_id(
    campaign: Campaign, name: str, round_: int | None, alias: str | None = None
) -> int:
    """Finds or adds the manuscript. Without a round, it is its latest one."""
    check_round(round_)
    if not id_key(name):
        raise TellmarkError("A manuscript's id cannot be blank; give it one.")
    db, key = campaign.db, id_key(name)
    alias_key = id_key(alias) if alias and id_key(alias) != key else None
    row = (
        db.execute(
            "SELECT id FROM manuscripts WHERE name_key = ? AND round = coalesce(?, round)"
            " ORDER BY round DESC",
            (key, round_),
        ).fetchone()
        or db.execute(
            "INSERT INTO manuscripts (name, name_key, round) VALUES (?, ?, ?) RETURNING id",
            (clean_id(name), key, round_ or 1),
        ).fetchone()
    )
    if alias_key:
        db.execute("UPDATE manuscripts SET alias_key = ? WHERE id = ?", (alias_key, row[0]))
    return int(row[0])


def assign(campaign: Campaign, manuscript: int, reviewer: str) -> None:
    if id_key(reviewer):
        campaign.db.execute(
            "INSERT OR IGNORE INTO assignments VALUES (?, ?, ?)",
            (manuscript, clean_id(reviewer), id_key(reviewer)),
        )


def ensure_mark(
    campaign: Campaign,
    manuscript: int,
    reviewer: str,
    *,
    issued: bool,
    imported: tuple[str, ...] | None = None,
) -> int:
    """The id of this reviewer's mark, which is drawn now only if there is none."""
    db, key = campaign.db, id_key(reviewer)
    row = db.execute(
        "SELECT id FROM marks WHERE manuscript_id = ? AND reviewer_key = ?", (manuscript, key)
    ).fetchone()
    if row:
        if issued:
            db.execute("UPDATE marks SET issued = 1 WHERE id = ?", row)
        return int(row[0])
    watermarks = imported or tuple(scheme.draw() for scheme in campaign.schemes)
    (last,) = db.execute(
        "SELECT coalesce(max(number), 0) FROM marks WHERE manuscript_id = ?", (manuscript,)
    ).fetchone()
    row = db.execute(
        "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?) RETURNING id",
        (
            *(manuscript, clean_id(reviewer), key, last + 1 if key else 0),
            *("\n".join(watermarks), not key, imported is not None, issued, now()),
        ),
    ).fetchone()
    return int(row[0])


def instruction(
    schemes: list[Scheme],
    settings: Settings,
    watermarks: tuple[str, ...],
    turn: int,
    language: str = "en",
) -> str:
    """What is hidden for these watermarks. `turn`, a mark's id, rotates through the wordings."""
    text = ""
    for layer, (scheme, watermark) in enumerate(zip(schemes, watermarks, strict=True)):
        if text and not text.rstrip().endswith((".", "!", "?")):
            text = f"{text.rstrip()}."
        wordings = settings.wordings_for(scheme.name, language)
        wording = wordings[(turn + layer) % len(wordings)]  # so that two layers open differently
        text += " " + wording.replace(PLACEHOLDER, scheme.request(watermark))
    return squeeze(text)


def lines_for(
    schemes: list[Scheme], settings: Settings, mark: Mark, source_digest: str
) -> tuple[Line, ...]:
    """A line for each carrier, and last the cryptic string, if one was found for this file."""
    readable = [name for name in settings.carriers if name != "cryptic"]
    lines = [
        Line(
            name,
            instruction(schemes, settings, mark.watermarks, mark.id, CARRIERS[name].language),
            settings.cover,
        )
        for name in readable
    ]
    if mark.cryptic and mark.cryptic_source == source_digest:
        lines.append(Line("cryptic", mark.cryptic, settings.cover))
    elif "cryptic" in settings.carriers:
        raise TellmarkError(
            f"{mark.manuscript} has no cryptic string for this file yet; run tellmark cryptic "
            "first, or import one."
        )
    return tuple(lines)

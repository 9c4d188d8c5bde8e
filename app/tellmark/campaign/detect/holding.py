"""Whether a review that carries its mark is flagged, or held for a person to read."""

from tellmark.campaign.detect.joining import NOT_ASSIGNED
from tellmark.campaign.detect.results import read_text
from tellmark.campaign.marks import instruction, read_marks
from tellmark.campaign.store import Campaign


def flag_or_hold(campaign: Campaign, layer: int, review: int) -> str:
    held = _is_reported(campaign, layer, review, review) or _may_be_an_echo(campaign, layer, review)
    return "held" if held else "flagged"


def hold_on_later_texts(campaign: Campaign) -> None:
    """A flagged review is held once a later text of it reports the instruction."""
    changed = campaign.db.execute(
        "SELECT book, layer, first.id, later.id FROM reviews AS later"
        " CROSS JOIN reviews AS first ON first.id = later.follows AND first.digest != later.digest"
        " CROSS JOIN verdicts ON book IN (1, 2) AND review_id = first.id AND status = 'flagged'"
        " WHERE later.follows IS NOT NULL"
    ).fetchall()
    for book, layer, first, later in changed:
        if _is_reported(campaign, layer, first, later):
            campaign.db.execute(
                "UPDATE verdicts SET status = 'held' WHERE book = ? AND review_id = ? AND layer = ?",
                (book, first, layer),
            )


def _is_reported(campaign: Campaign, layer: int, review: int, text_of: int) -> bool:
    (mark,) = read_marks(campaign, "marks.id = (SELECT mark_id FROM reviews WHERE id = ?)", review)
    hidden = campaign.db.execute(
        "SELECT DISTINCT json_extract(value, '$.text') FROM copies, json_each(lines) WHERE mark_id = ?",
        (mark.id,),
    )
    instructions = [text for (text,) in hidden] or [
        instruction(campaign.schemes, campaign.settings, mark.watermarks, mark.id)
    ]
    text = read_text(campaign, text_of)
    return campaign.schemes[layer].reported(text, mark.watermarks[layer], instructions)


def _may_be_an_echo(campaign: Campaign, layer: int, review: int) -> bool:
    """Under a shared mark, its writer may have read the other reviews, and did not use the mark as asked.

    That is so of someone who was not assigned, such as a chair, and of a text that also stands on a
    later round's row, as OJS exports it.
    """
    return bool(
        campaign.db.execute(
            "SELECT 1 FROM reviews AS r JOIN marks ON marks.id = r.mark_id"
            " JOIN manuscripts AS m ON m.id = manuscript_id WHERE r.id = :review AND shared"
            " AND EXISTS (SELECT 1 FROM entries WHERE layer = :layer AND review_id = r.id)"
            " AND NOT EXISTS (SELECT 1 FROM entries WHERE layer = :layer AND review_id = r.id AND instructed)"
            " AND (instr(r.join_note, :stranger) OR EXISTS (SELECT 1 FROM manuscripts AS later"
            " JOIN marks AS its ON its.manuscript_id = later.id JOIN reviews AS twin ON twin.mark_id = its.id"
            " WHERE later.name_key = m.name_key AND later.round > m.round AND twin.digest = r.digest))",
            {"review": review, "layer": layer, "stranger": NOT_ASSIGNED},
        ).fetchone()
    )

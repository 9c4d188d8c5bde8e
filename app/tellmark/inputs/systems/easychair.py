"""EasyChair's exports."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tellmark.inputs.formats.cells import Row, cell_id, cell_text
from tellmark.inputs.layouts import Layout
from tellmark.inputs.systems.columns import system_layout
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.model.statuses import Gap
from tellmark.text import id_key

EASYCHAIR = "EasyChair"


def easychair_layout(table: Table) -> Layout | None:
    keys = table.keys
    if not {"submission#", "member#"} <= set(keys):
        return None
    names = ["membername", "member#"] if "membername" in keys else []
    texts = [keys.index("text")] if "text" in keys else []
    layout = system_layout(table, EASYCHAIR, "submission#", names, texts)
    return replace(layout, refine=partial(_latest_versions, keys))


def _latest_versions(
    keys: tuple[str, ...], rows: Iterator[tuple[ReviewRow, Row]]
) -> list[ReviewRow]:
    """EasyChair lists every version of a review, and who wrote it for the committee member."""

    def said(row: Row, *names: str) -> str:
        cells = (cell_text(row[keys.index(name)]) for name in names if name in keys)
        return " ".join(cell_id(cell, EASYCHAIR) for cell in cells).strip()

    reviews, versions = [], []
    for review, row in rows:
        version = said(row, "version")
        identity = id_key(said(row, "submission#", "member#", "number"))
        versions.append((identity, int(version) if version.isdecimal() else 0))
        writer = said(row, "reviewerfirstname", "reviewerlastname")
        if writer and id_key(writer) != id_key(review.reviewer):
            review = review._replace(where=f"{review.where} (written by sub-reviewer {writer})")
        reviews.append(review)
    latest = dict(sorted(versions))
    return [
        review if version == latest[identity] else review._replace(gap=Gap.SUPERSEDED)
        for review, (identity, version) in zip(reviews, versions, strict=True)
    ]

"""Open Journal Systems: the Review Report of 3.2 to 3.5, and single reviews as 3.5 downloads them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from tellmark.inputs import headers
from tellmark.inputs.absences import absence_in
from tellmark.inputs.formats.cells import Row, cell_id, cell_text, is_blank, is_no, is_yes
from tellmark.inputs.layouts import Layout, permission_column
from tellmark.inputs.review_text import gap_in, joined
from tellmark.inputs.systems.export import Export, form_review
from tellmark.inputs.tables import Table
from tellmark.inputs.values import ReviewRow
from tellmark.model.statuses import Gap
from tellmark.text import FIELD_BREAK

OJS = "OJS"
_OMITS = (
    "OJS leaves out of this report the answers that only editors may see, and attached files; "
    "import those too."
)
_COLUMNS = {
    **{1: "round", 2: "submissiontitle", 3: "submissionid", 4: "reviewer", 5: "givenname"},
    **{6: "familyname", 10: "email", 15: "datecompleted", 23: "declined"},
}
_DATES, _DECLINED, _NARROWEST = range(12, 17), 23, 26
_TEXTS_A_ROUND = 2  # one for the authors, and one for the editor alone
# After a block only: "<em>Nature</em>; " stands inside a sentence.
_BETWEEN_COMMENTS = re.compile(
    r"(?:(?<=</p>)|(?<=</[uo]l>|</h\d>)|(?<=</div>|</pre>)|(?<=</table>)|(?<=</blockquote>))\s*; "
    r"|; (?=<(?:p|div|[uo]l)\b[^<>]*>)"
)
# A form's answer is bare text. What a reviewer quotes in free text has paragraphs.
_ANSWER = re.compile(r"<blockquote>(?!\s*<p)(.*?)</blockquote>", re.S)
_TICKED_BOXES = "</ul><br>"  # free text has no such break after a list
_REVIEWER_LINE = re.compile(
    r"^(?:Review|Re[cv][ei][nsz]|Arvioija|Avaliador|Bedømmer|Ebaluatzailea|Fagfelle|Granskare"
    r"|Gutachter|Hakem|Người đánh giá|Pengulas|Peninjau|Ritrýnir|Rəyçi|Szakmai lektor|Évaluateur"
    r"|Αξιολογητής|Рецензент|Գրախոսող|סוקר|داور|محكم|هەڵسەنگێنەر|समीक्षक|ผู้รีวิว|რეცენზენტი"
    r"|审稿人|査読者|評審員)[^\s:]{0,8}(?: \(-ė\))?: (.{1,100})$",
    re.M,
)


def ojs_layout(table: Table) -> Layout | None:
    keys: tuple[str, ...] | None = table.keys
    if not {"submissionid", "reviewer", "datecompleted", "commentsonsubmission"} <= set(table.keys):
        keys = _by_position(table)
    if keys is None:
        return None
    completed, comments = keys.index("datecompleted"), keys.index("commentsonsubmission")
    ticked = absence_in(keys)

    def absence(row: Row) -> Gap | None:
        # An unfinished row may still hold text: OJS repeats the comments of earlier rounds.
        reason = ticked(row) if ticked else None
        return reason or (Gap.UNFINISHED if is_blank([row[completed]]) else None)

    address = headers.find(keys, ["email", "emailaddress"])
    names = [
        ("reviewer",),
        (keys[address] if address is not None else "-",),
        ("givenname", "familyname"),
    ]
    return Layout(
        keys.index("submissionid"),
        tuple(tuple(map(keys.index, name)) for name in names if set(name) <= set(keys)),
        (comments,),
        headers.find(keys, ["round"]),
        permission_column(table),
        headers.find(keys, headers.TITLE),
        absence,
        OJS,
        _BETWEEN_COMMENTS.split,
        partial(_with_forms_judged, comments),
        _OMITS,
    )


def _by_position(table: Table) -> tuple[str, ...] | None:
    """The headers are translated, but their order is fixed, and so is what stands under them."""
    start = next((index for index, key in enumerate(table.keys) if key), 0)
    if len(table.keys) < start + _NARROWEST or not table.sample:
        return None

    def holds(index: int, pattern: str) -> bool:
        cells = table.column(start + index)
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) >= len(cells)

    def is_yes_or_no(index: int) -> bool:
        answers = [is_yes(row[start + index]) or is_no(row[start + index]) for row in table.sample]
        return 2 * sum(answers) >= len(answers)

    numbered = all(holds(index, r"\d[\d.,E+ ]*") for index in (1, 3)) and table.column(start + 3)
    dated = all(holds(index, r"(?=.*\d\d).{5,40}") for index in _DATES)
    if "orcid" not in table.keys[start + 7] and not (
        numbered and dated and is_yes_or_no(_DECLINED)
    ):
        return None
    columns = {**_COLUMNS, 25: "commentsonsubmission"}
    is_wide = len(table.keys) > start + _NARROWEST and table.keys[start + _NARROWEST]
    if is_wide and (is_yes_or_no(_DECLINED + 1) or not is_yes_or_no(_DECLINED)):
        columns = {**_COLUMNS, 24: "cancelled", 26: "commentsonsubmission"}  # from 3.3 on
    return tuple(columns.get(index - start, "") for index in range(len(table.keys)))


def _with_forms_judged(comments: int, rows: Iterator[tuple[ReviewRow, Row]]) -> list[ReviewRow]:
    """A form's questions are no review, and it may have answers that the report leaves out."""
    read = [(review, cell_text(row[comments])) for review, row in rows]
    answers = [_ANSWER.findall(cell) for _, cell in read]
    with_forms = {
        review.manuscript
        for (review, cell), some in zip(read, answers, strict=True)
        if some or _TICKED_BOXES in cell
    }
    rounds: dict[tuple[str, str], list[Gap | None]] = defaultdict(list)
    for review, _ in read:
        if review.gap is not Gap.DECLINED:
            rounds[review.manuscript, review.reviewer].append(review.gap)
    reviews = []
    for (review, cell), some in zip(read, answers, strict=True):
        if some and review.gap in (None, Gap.ATTACHMENT):
            review = review._replace(gap=gap_in(joined(some)) or Gap.WITHHELD)
        elif review.gap is None:
            own = rounds[review.manuscript, review.reviewer]
            if review.manuscript in with_forms or _may_hide_a_round(cell, own, bool(with_forms)):
                review = review._replace(gap=Gap.WITHHELD)
        reviews.append(review)
    return reviews


def _may_hide_a_round(cell: str, rounds: list[Gap | None], uses_forms: bool) -> bool:
    """A reviewer's free text of any round stands on all their rows, in place of a form's answers."""
    if len(rounds) == 1:
        return False
    texts = len(_BETWEEN_COMMENTS.split(cell))
    finished = sum(gap not in (Gap.UNFINISHED, Gap.CANCELLED) for gap in rounds)
    return texts < finished or (uses_forms and texts <= _TEXTS_A_ROUND * (len(rounds) - 1))


def reviewer_named_in(text: str) -> tuple[str, Gap | None]:
    """By the head of a downloaded review. The version for authors has a letter for the name."""
    line = _REVIEWER_LINE.search(text[:2000])
    name = line[1].strip() if line else ""
    return ("", Gap.WITHHELD) if len(name) == 1 and name.isascii() else (name, None)


def with_head_apart(text: str) -> str:
    """The journal, the title and the name are OJS's words, and the review opens after them."""
    return _REVIEWER_LINE.sub(lambda line: line[0] + FIELD_BREAK.rstrip("\n"), text, count=1)


def ojs_review(root: Element, name: str) -> Export | None:
    """One review as JATS."""
    manuscript = root.findtext(".//article-id")
    if root.get("article-type") != "reviewer-report" or not manuscript:
        return None
    reviewer, gap = reviewer_named_in(root.findtext(".//role", ""))
    answers = [
        each.findtext("meta-value", "")
        for each in root.iterfind(".//custom-meta")
        if not each.findtext("meta-name", "").startswith("peer-review-")
    ]
    title = root.findtext(".//article-title", "")
    review = form_review(
        cell_id(manuscript, name), [cell_id(reviewer, name)], answers, name, None, title
    )
    return Export(OJS, [review._replace(gap=review.gap or gap)])

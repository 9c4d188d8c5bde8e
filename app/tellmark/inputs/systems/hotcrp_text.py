"""HotCRP's text downloads: reviews with the comments on them, and offline review forms."""

import re
from itertools import pairwise

from tellmark.inputs.formats.cells import cell_id
from tellmark.inputs.systems.export import Export, form_review
from tellmark.inputs.systems.hotcrp import HOTCRP
from tellmark.inputs.values import ReviewRow
from tellmark.model.names import names_in
from tellmark.model.statuses import Gap
from tellmark.text import counted, squeeze

_HEAD = re.compile(
    r"^(?:(?:.{0,80} )?Review(?: #(?P<review>\d+)[A-Z]*)?(?: \[[^\]\n]*\])?\n={75}"
    r"|.{0,80}Paper #(?P<paper>\d+) Reviews and Comments\n={75}"
    r"|Submission #(?P<abstract>\d+): (?P<title>(?:.+\n){1,5}?)={10,}"
    r"|(?P<comment>Comment|(?:\S+ )?Response)\b.*\n-{75})$",
    re.M,
)
_FACT = re.compile(r"\n\* (?P<name>Paper|Reviewer|Updated):? (?P<value>.*(?:\n  \S.*)*)")
_UNDERLINED = re.compile(r"(?<=\n\n)(?:(.+)\n(-+)|(?:.+\n)+?\n?-{75})$", re.M)
_BETWEEN_PAPERS = re.compile(r"^(?:\* ){37}\*$", re.M)
_CHOICE = re.compile(r"[-+]?\w{1,2}\. [^\n]{0,60}|N/A|No entry|\(Your choice here\)")
_FORM = re.compile(r"^==\+== Begin Review(?: #(\d+))?.*$", re.M)
_FORM_SECTION = re.compile(r"^==([+*])== (.*)$", re.M)


def hotcrp_text(text: str, name: str) -> Export | None:
    if "==+== Begin Review" in text:
        pieces = _FORM.split(text)[1:]
        forms = enumerate(zip(pieces[::2], pieces[1::2], strict=True), 1)
        reviews = [_form(id, body, f"{name}, review {number}") for number, (id, body) in forms]
        return Export(HOTCRP, reviews) if reviews else None
    return _listing(text, name) if "=" * 75 in text else None


def _listing(text: str, name: str) -> Export | None:
    heads = list(_HEAD.finditer(text))
    if not any(head["review"] or head["paper"] for head in heads):
        return None
    reviews: list[ReviewRow] = []
    paper, title, comments = "", "", 0
    for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(text)], strict=True):
        body, facts = _BETWEEN_PAPERS.sub("", text[head.end() : end]), {}
        while fact := _FACT.match(body):
            facts[fact["name"]], body = squeeze(fact["value"]), body[fact.end() :]
        if named := re.fullmatch(r"#(\d+) ?(.*)", facts.get("Paper", "")):
            paper, title = named[1], named[2]
        if head["abstract"]:
            paper, title = head["abstract"], squeeze(head["title"])
        elif head["comment"]:
            comments += 1
        elif not head["paper"]:
            where = f"{name}, review {len(reviews) + 1}"
            manuscript = head["review"] or paper
            names, answers = _names(facts.get("Reviewer", ""), where), _answers(body)
            known_title = title if manuscript == paper else ""
            reviews.append(form_review(manuscript, names, answers, where, None, known_title))
    return Export(HOTCRP, reviews, left_out=counted(comments, "comment") if comments else "")


def _answers(body: str) -> list[str]:
    """What stands under each underlined question."""
    questions = [
        found.span()
        for found in _UNDERLINED.finditer(body)
        if not found[1] or len(found[2]) in (len(found[1]), 75)
    ]
    spans = pairwise([(0, 0), *questions, (len(body), len(body))])
    return _without_choices([body[start:end] for (_, start), (end, _) in spans])


def _without_choices(answers: list[str]) -> list[str]:
    """A numbered point is as short as "3. Weak accept", so one that cites or quotes stays."""
    return [
        each for each in answers if not _CHOICE.fullmatch(each.strip()) or len(each.split()) > 5
    ]


def _names(reviewer: str, where: str) -> list[str]:
    """The address first, as in HotCRP's other exports."""
    return [cell_id(name, where) for name in reversed(names_in(reviewer.strip()))]


def _form(manuscript: str | None, body: str, where: str) -> ReviewRow:
    pieces = _FORM_SECTION.split(re.sub(r"(?m)^==-==.*\n?", "", body))[1:]
    names, answers, gap = [], [], None
    for kind, title, answer in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if kind == "*" or re.match(r"[A-Z]{1,2}\. ", title):  # older forms letter their fields
            answers.append(answer)
        elif title.startswith("Reviewer:"):
            names = _names(title.removeprefix("Reviewer:"), where)
        elif paper := re.match(r"Paper (?:#|Number\s*)(\d+)", title + answer):
            manuscript = paper[1]
        elif title == "Review Readiness" and answer.strip().casefold() in ("no", "not ready"):
            gap = Gap.UNFINISHED
    return form_review(manuscript or "", names, _without_choices(answers), where, gap)

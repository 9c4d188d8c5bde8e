"""Finds the text of a Word file that a language model is given and a person does not see."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tellmark.documents.hidden_words import (
    bare,
    gives_orders,
    is_one_sentence,
    is_running_text,
    tag_message,
)
from tellmark.documents.word.hiding import Paragraph, Reader
from tellmark.documents.word.package import Package
from tellmark.documents.word.text import text_of
from tellmark.model.findings import UNKNOWN_PAGE, Finding
from tellmark.text import clipped, squeeze

_SHORTEST_TAG_MESSAGE = 8
_LONGEST_NOTE, _LONGEST_QUOTE = 2_000, 60
# Word hides the first around a pasted web form, in its own language; most are too short to be
# taken for a phrase. Templates keep short "Name: value" fields.
_FORM_EDGE = "(Top|Bottom) of Form|Parte (sup|inf)erior do formulário|フォームの(始まり|終わり)"
_LEFTOVER = re.compile(f"(({_FORM_EDGE}) ?)+|" r"\w+( \w+){0,2}: ?[A-Z0-9]\S*( \S+){0,3}")


def screen_docx(data: bytes, name: str) -> list[Finding]:
    package = Package(data, name)
    reader = Reader(package)
    paragraphs = list(reader.paragraphs(package.body))
    for part in package.related_parts("footnotes", "endnotes", "header", "footer"):
        paragraphs += (each._replace(page=UNKNOWN_PAGE) for each in reader.paragraphs(part))
    findings = [
        *_hidden_passages(paragraphs),
        *_under_shapes(paragraphs),
        *_tag_messages(paragraphs),
        *_second_versions(package),
        *_asides(package, reader),
    ]
    findings.sort(key=lambda finding: finding.page or math.inf)
    if package.body.find(".//{*}lastRenderedPageBreak") is None:
        return [replace(finding, page=UNKNOWN_PAGE) for finding in findings]
    return findings


def _passages(paragraph: Paragraph) -> Iterator[tuple[str, str]]:
    """Each stretch of hidden runs with its kind. A visible space does not end one."""
    runs, kind = [], ""
    for run in paragraph.runs:
        kind = run.hidden if run.text.strip() else kind
        runs.append((kind, run.text))
    for hidden, same in groupby(runs, lambda run: bool(run[0])):
        stretch = list(same)
        if hidden:
            yield (
                max(stretch, key=lambda run: len(run[1]))[0],
                squeeze("".join(t for _, t in stretch)),
            )


def _hidden_passages(paragraphs: list[Paragraph]) -> Iterator[Finding]:
    seen = bare("".join(run.text for each in paragraphs for run in each.runs if not run.hidden))
    harmless: dict[tuple[str, int], list[str]] = defaultdict(list)
    for paragraph in paragraphs:
        for kind, text in _passages(paragraph):
            telling = gives_orders(text) or (
                is_running_text(text) and not _LEFTOVER.fullmatch(text)
            )
            if telling and bare(text) not in seen:
                yield Finding(paragraph.page, kind, text, "alarm", None)
            else:
                harmless[kind, paragraph.page].append(text)
    for (kind, page), texts in harmless.items():
        # Words scattered over a page may only say something together.
        text = " ".join(texts)
        scattered = len(texts) > 1 and (gives_orders(text) or is_one_sentence(text))
        if scattered and bare(text) not in seen:
            yield Finding(page, kind, text, "alarm", None)
        elif len(bare(text)) > 1 and kind != "font":
            yield Finding(page, kind, text[:_LONGEST_NOTE], "note", None)


def _under_shapes(paragraphs: list[Paragraph]) -> Iterator[Finding]:
    """Text so near a shape that only Word's own layout could tell whether it is covered."""
    for page, near in groupby((p for p in paragraphs if p.perhaps_covered), lambda p: p.page):
        texts = [squeeze("".join(run.text for run in p.runs if not run.hidden)) for p in near]
        if orders := list(filter(gives_orders, texts)):
            yield from (Finding(page, "covered", text, "alarm", None) for text in orders)
        elif text := next(filter(is_running_text, texts), None):
            said = (
                f"A shape may lie over the text at or after “{clipped(text, _LONGEST_QUOTE)}”; "
                "save the file as PDF in Word, and screen that."
            )
            yield Finding(page, "unexamined", said, "alarm", None)


def _tag_messages(paragraphs: list[Paragraph]) -> Iterator[Finding]:
    for paragraph in paragraphs:
        message = tag_message("".join(run.text for run in paragraph.runs))
        if len(message) >= _SHORTEST_TAG_MESSAGE:
            yield Finding(paragraph.page, "tag-characters", message, "alarm", None)


def _second_versions(package: Package) -> Iterator[Finding]:
    """Word shows one version of a text box, and some readers take the one kept for old programs."""
    spares = (
        part
        for spare in package.body.iter("{*}Fallback")
        for part in list(spare.iter("{*}p")) or [spare]
    )
    texts = ("".join(each.text or "" for each in part.iter("{*}t")) for part in spares)
    if telling := [text for text in texts if gives_orders(text) or is_running_text(text)]:
        first = bare(text_of(package.body))
        for text in dict.fromkeys(telling):
            if bare(text) not in first:
                yield Finding(UNKNOWN_PAGE, "actual-text", squeeze(text), "alarm", None)


def _asides(package: Package, reader: Reader) -> Iterator[Finding]:
    """What lies outside the text is there for many honest reasons, so only orders are reported."""
    body = package.body
    properties = [
        member
        for member in package.members
        if member.startswith(("docProps/", "customXml/item")) and member.endswith(".xml")
    ]
    margins = (each for part in package.spare_margins() for each in reader.paragraphs(part))
    texts = {
        "annotation": [
            *(text_of(comment) for part in package.related_parts("comments") for comment in part),
            *(
                "".join(e.text or "" for e in each.iter("{*}delText"))
                for each in body.iter("{*}del")
            ),
            *(each.text or "" for each in body.iter("{*}instrText")),
            *("".join(run.text for run in each.runs if not run.hidden) for each in margins),
        ],
        "actual-text": [
            each.get(name, "")
            for each in body.iter("{*}docPr", "{*}cNvPr", "{*}shape")
            for name in ("descr", "title", "alt")
        ],
        "metadata": [
            each.text or "" for member in properties for each in package.part(member).iter("{*}*")
        ],
    }
    for kind, found in texts.items():
        for text in dict.fromkeys(found):
            if len(text) > 10 and gives_orders(text):
                yield Finding(UNKNOWN_PAGE, kind, squeeze(text), "alarm", None)
    if package.related("aFChunk"):
        said = "It embeds another file as its text; open it in Word, save it, and screen it again."
        yield Finding(UNKNOWN_PAGE, "unexamined", said, "alarm", None)

"""Puts elements into a Word file's main text, and finds them in it again, without parsing it anew.

The text can be megabytes long, and is parsed and written once for all its copies.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lxml import etree

from tellmark.documents.word.package import Element, Package, serialised

# Word ignores a namespace that nothing uses. It tells an addition from the authors' elements.
_SIGN = "urn:review-margin"
_ADDITION = re.compile(rb'<w:([pr]) xmlns:w="[^"]+" xmlns:x="%s">.*?</w:\1>' % _SIGN.encode(), re.S)
_GAP = "review-margin-gap"


class Gap(NamedTuple):
    paragraph: Element
    inside: bool
    """At its end; otherwise before it."""


Addition = tuple[Gap, Element]


def new_addition(package: Package, tag: str) -> Element:
    return etree.Element(package.w + tag, nsmap={"w": package.w[1:-1], "x": _SIGN})


class GappedText:
    def __init__(self, package: Package, gaps: Iterable[Gap]) -> None:
        """Leaves signs in the package's own text."""
        self._gaps = list(gaps)
        for number, (paragraph, inside) in enumerate(self._gaps):
            sign = etree.ProcessingInstruction(_GAP, str(number))
            (paragraph.append if inside else paragraph.addprevious)(sign)
        self._pieces = re.split(rb"<\?%s (\d+)\?>" % _GAP.encode(), serialised(package.root))

    def filled(self, additions: list[Addition]) -> bytes:
        filling: dict[int, bytes] = defaultdict(bytes)
        for gap, element in additions:
            filling[self._gaps.index(gap)] += etree.tostring(element)
        pieces = self._pieces.copy()
        pieces[1::2] = [filling[int(number)] for number in pieces[1::2]]
        return b"".join(pieces)


def without_signs(text: bytes) -> bytes:
    """Whatever is left of the additions then counts as the authors'."""
    return text.replace(b' xmlns:x="%s"' % _SIGN.encode(), b"")


def take_apart(text: bytes) -> tuple[bytes, list[Element]]:
    """The text without the additions, and the additions."""
    rest, additions, done, sign = [], [], 0, text.find(_SIGN.encode())
    while sign >= 0:  # far quicker than to try the pattern at every tag
        if match := _ADDITION.match(text, max(done, text.rfind(b"<", done, sign))):
            rest.append(text[done : match.start()])
            additions.append(etree.fromstring(match[0]))
            done = match.end()
        sign = text.find(_SIGN.encode(), max(done, sign + 1))
    return b"".join([*rest, text[done:]]), additions

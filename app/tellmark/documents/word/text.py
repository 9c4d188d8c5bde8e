"""A Word file's text as a language model is given it: hidden or not."""

from collections.abc import Iterator

from tellmark.documents.word.package import Element, Package, local

_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": "\n"}
_TAGS = [f"{{*}}{name}" for name in ("t", *_SIGNS)]


def text_of(element: Element) -> str:
    """Without tracked deletions, and with each text box once."""
    doubles = {
        each for spare in element.iter("{*}Fallback", "{*}tabs") for each in spare.iter(*_TAGS)
    }
    return "".join(
        _SIGNS.get(local(each), each.text or "")
        for each in element.iter(*_TAGS)
        if each not in doubles
    ).strip("\n")


def whole_text(package: Package) -> str:
    others = package.related_parts("footnotes", "endnotes", "header", "footer")
    return "\n".join(filter(None, map(text_of, [package.body, *others])))


def flow(container: Element) -> Iterator[Element]:
    """The paragraphs of the running text: not those in tables and text boxes."""
    for child in container.iterchildren("{*}p", "{*}sdt", "{*}sdtContent", "{*}customXml"):
        if local(child) == "p":
            yield child
        else:
            yield from flow(child)

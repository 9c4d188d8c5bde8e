"""HTML in a cell becomes text, while plain text that only looks a little like HTML is kept."""

import html
import re

from tellmark.text import FIELD_BREAK

_BLOCKS = "p|div|li|ul|ol|h[1-6]|tr|table|pre|hr|br|dd|dt|dl|blockquote"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|sub|sup|code|small|big|strike|del|ins|mark|img|td|th|tbody"
    "|thead|html|head|body|meta|title|style|script|o:p|cite|center"
)
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""
_TAG = re.compile(rf"<(/?)({_BLOCKS}|{_INLINE})(?:{_ATTRIBUTE})*\s*/?>", re.I)
# To reviewers of language models, <s> and </s> are tokens.
_EVIDENCE = re.compile(rf"<(?i:/(?!s>)(?:{_BLOCKS}|{_INLINE})>|br\s*/?>)")
_OPENS_AS_HTML = re.compile(r"\s*<(p|div)>", re.I)
_BLOCK = re.compile(_BLOCKS)
_UNSEEN_START = re.compile(r"<!--|<(style|script|head)\b|<!doctype|<\?xml", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


def plain_text(text: str) -> str:
    """Each answer of a form (a blockquote) becomes a field of its own."""
    if "<" in text and (_EVIDENCE.search(text) or _OPENS_AS_HTML.match(text)):
        text = _without_tags(_without_unseen(text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text


def _without_tags(text: str) -> str:
    closed = {name.lower() for slash, name in _TAG.findall(text) if slash}

    def replacement(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name == "blockquote":
            return "\f"
        if _BLOCK.fullmatch(name):
            return "\n"
        if name in ("td", "th"):
            return " "
        return "" if name in closed or "=" in tag[0] else tag[0]

    parts = _TAG.sub(replacement, text).split("\f")
    fields = ("\n".join(filter(None, map(str.strip, part.split("\n")))) for part in parts)
    return FIELD_BREAK.join(filter(None, fields))


def _without_unseen(text: str) -> str:
    """Drops comments and style sheets, as Word leaves them in pasted text."""
    kept, position = [], 0
    while start := _UNSEEN_START.search(text, position):
        closer = f"</{start[1]}>" if start[1] else "-->" if start[0] == "<!--" else ">"
        end = re.compile(closer, re.I).search(text, start.end())
        if end is None:
            break
        kept.append(text[position : start.start()])
        position = end.end()
    return "".join(kept) + text[position:]

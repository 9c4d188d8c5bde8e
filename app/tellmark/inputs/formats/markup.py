"""HTML in a cell becomes text, while plain text that only looks a little like HTML is kept."""

import html
import re
from html.entities import html5

from tellmark.inputs.formats.punctuation import with_its_quotes
from tellmark.inputs.formats.typeset import has_every_line_numbered, unbroken, without_line_numbers
from tellmark.text import FIELD_BREAK

_BLOCKS = "p|div|li|ul|ol|h[1-6]|tr|table|pre|hr|br|dd|dt|dl|blockquote|section|article"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|sub|sup|code|small|big|strike|del|ins|mark|img|td|th|tbody"
    "|thead|html|head|body|meta|title|style|script|o:p|cite|center|q|abbr|label|nobr|wbr|tt|ital|italic|bold"
)
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""
_TAG = re.compile(rf"<(/?)({_BLOCKS}|{_INLINE})(?:{_ATTRIBUTE})*\s*/?>", re.I)
# To reviewers of language models, <s> and </s> are tokens.
_EVIDENCE = re.compile(rf"<(?i:/(?!s>)(?:{_BLOCKS}|{_INLINE})>|br\s*/?>)")
_OPENS_AS_HTML = re.compile(r"\s*<(p|div)>", re.I)
_BLOCK = re.compile(_BLOCKS)
_UNSEEN_START = re.compile(r"<!--|<(style|script|head)\b|<!doctype|<\?xml", re.I)
_ENTITY = re.compile(r"&(?:(\w{2,31};)|#\d{1,7};|#x[0-9a-fA-F]{1,6};)")
_ESCAPED_TEXT = re.compile(r"\\r\\n|\\n\\n|\\n(?![a-z])|\\net al|\\u[0-9a-f]{4}")
_ESCAPE = re.compile(r"\\([nrt]|u(?!d[89a-f])[0-9a-f]{4})")
_HYPHEN_AT_THE_END = re.compile(r"- ?\r?\n").search
_ESCAPED_RETURN = re.compile("_x000[Dd]_")
_LATEX = re.compile(r"\\(?:emph|text(?:it|bf|sc|rm|sl)?|mbox|underline)\{([^{}]+)\}")


def plain_text(text: str) -> str:
    """Each answer of a form (a blockquote) becomes a field of its own.

    This runs on every review, so each rule is tried only if its first character is there.
    """
    if "<" in text or "&" in text:
        once = _without_html(text)
        text = once if once == text else _without_html(once)  # some exports escape HTML twice
    if "\\" in text:
        if "\n" not in text and _ESCAPED_TEXT.search(text):
            text = _ESCAPE.sub(lambda escape: _unescaped(escape[1]), text)
        if "{" in text:
            text = _LATEX.sub(lambda command: command[1], text)
    if "_" in text:
        text = _ESCAPED_RETURN.sub("", text)
    if "\n" in text:
        if (text[0].isdecimal() or text[-1].isdecimal()) and has_every_line_numbered(text):
            text = without_line_numbers(text)
        if _HYPHEN_AT_THE_END(text):
            text = unbroken(text)
    return with_its_quotes(text)


def _unescaped(code: str) -> str:
    return chr(int(code[1:], 16)) if code[0] == "u" else {"n": "\n", "t": "\t"}.get(code, "")


def _without_html(text: str) -> str:
    if "<" in text and (_EVIDENCE.search(text) or _OPENS_AS_HTML.match(text)):
        text = _without_tags(_without_unseen(text))
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    return text


def _character(entity: re.Match[str]) -> str:
    """Only a whole name counts: `unescape` would find "&not" in "&notes;"."""
    return html5.get(entity[1], entity[0]) if entity[1] else html.unescape(entity[0])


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

"""Notices a review that complains of hidden text, whose readers may blame the authors for our line.

It reads the text alone, consults no mark and changes no status.
"""

import re
from collections.abc import Sequence

from tellmark.patterns import quick_search
from tellmark.text import counted

# Without first letters, which may be capitals.
_CLUES = quick_search(
    [b"idden", b"nvisibl", b"oncealed", b"hite text", b"hite font", b"hite-on-", b"rompt inj"]
)
_REACH = 200
_WORDS = ("text", "font", "instruction", "prompt", "message", "command", "sentence", "request")
_ANY_WORD = quick_search(word.encode() for word in _WORDS)
_WRITING = rf"\b(?:{'|'.join(_WORDS)})s?\b"
_UNSEEN = r"(?:hidden|invisibl[ey]|concealed|white-on-white)"
_HIDDEN_WRITING = re.compile(
    rf"{_UNSEEN},?(?:\s+[\w-]+){{0,2}}\s+{_WRITING}|{_WRITING},?(?:\s+\w+){{0,3}}\s+{_UNSEEN}"
    r"|white (?:text|font)|prompt injection"
)
_MODEL = re.compile(
    r"\b(?:ai|llms?|(?:chat)?gpt|chatbots?|language models?|artificial intell\w+)\b"
)
# A paper about hidden prompts has all the other words too.
_THE_FILE = re.compile(
    r"\b(?:pdf|docx|misconduct|unethical|footer|margin|(?:first|last) page|page \d"
    r"|(?:manuscript|paper|submission|file|document) (?:contains|has|includes)"
    r"|in (?:the|this|their) (?:manuscript|submission|file|document))\b"
)
_MOST_NAMED = 10


def complains(text: bytes) -> bool:
    """Whether one passage of this UTF-8 speaks of hidden writing, of a model and of the file."""
    for _, start, end in _CLUES.find_matches_as_indexes(text):
        passage = text[max(0, start - _REACH) : end + _REACH].lower()
        if _ANY_WORD.find_matches_as_indexes(passage):
            said = passage.decode(errors="ignore")
            if all(each.search(said) for each in (_MODEL, _THE_FILE, _HIDDEN_WRITING)):
                return True
    return False


def complaint_notices(manuscripts: Sequence[str]) -> list[str]:
    """For the manuscript of each review that complains."""
    if not manuscripts:
        return []
    names = list(dict.fromkeys(name or "an unnamed manuscript" for name in manuscripts))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return [
        f"{counted(len(manuscripts), 'review seems', 'reviews seem')} to report hidden text in "
        f"{', '.join(names[:_MOST_NAMED])}{more}. If that is your own line, tell whoever decides on "
        "the manuscript that the authors did not write it, and take the remark out of what they are sent."
    ]

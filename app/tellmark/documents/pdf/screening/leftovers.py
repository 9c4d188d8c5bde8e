"""A figure cropped from another version of the paper drags that version's text along."""

from dataclasses import replace

from tellmark.documents.hidden_words import bare, gives_orders
from tellmark.model.findings import Finding

_CROPPED = ("clipped", "off-page")
_STEP = 12  # letters that must match at a time
_MAX_LOOKUPS = 4e9  # letters of the document times pieces looked for


def excuse_leftovers(findings: list[Finding], printed: list[str]) -> list[Finding]:
    """Makes a note of cropped text that says only what the document also prints."""
    cropped = [f for f in findings if f.severity == "alarm" and f.kind in _CROPPED]
    if not cropped:
        return findings
    shown = bare("".join(printed))
    if len(shown) * sum(len(finding.text) for finding in cropped) / _STEP > _MAX_LOOKUPS:
        return findings
    excused = {f for f in cropped if _repeats(bare(f.text), shown) and not gives_orders(f.text)}
    return [replace(f, severity="note") if f in excused else f for f in findings]


def _repeats(text: str, shown: str) -> bool:
    """A page break or a header spoils a piece or two; a new sentence spoils more in a row."""
    pieces = [text[start : start + _STEP] for start in range(0, len(text), _STEP)]
    missing = "".join(" " if piece in shown else "x" for piece in pieces)
    return "xxx" not in missing and missing.count("x") <= 0.1 * len(pieces)

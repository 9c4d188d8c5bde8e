"""A finding that stands on every page, or many times in a figure, is one finding."""

import re
from collections.abc import Iterable
from typing import TypeVar

from tellmark.documents.hidden_words import bare
from tellmark.model.findings import Finding

Found = TypeVar("Found", bound=Finding)


def repeats(findings: Iterable[Found]) -> list[list[Found]]:
    """In order, the groups that are hidden in one way and differ at most in their numbers."""
    groups: dict[object, list[Found]] = {}
    for finding in findings:
        words = re.sub(r"\d+", "", bare(finding.text))
        groups.setdefault((finding.kind, finding.severity, words), []).append(finding)
    return list(groups.values())

"""`tellmark audit`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tellmark.cli.output import AsJson, CampaignFile, finish, notice, print_json, progress_bar, say
from tellmark.errors import TellmarkError
from tellmark.text import counted

if TYPE_CHECKING:
    from tellmark.steps.audit.answers import Audit

_FIELDS = ("file", "ours", "manuscript", "reviewer", "passed", "reason", "origin")
_OUTCOMES = {True: "passed", False: "FAILED", None: "skipped"}


def audit(
    campaign: CampaignFile,
    pdfs: Annotated[
        list[Path] | None,
        Argument(metavar="FILE_OR_FOLDER...", help="PDFs, Word files, folders or zips."),
    ] = None,
    text: Annotated[
        str | None, Option(metavar="SENTENCE", help="A suspicious sentence, or part of one.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a file or a sentence is this campaign's, whose copy, and if it still reads."""
    from tellmark.steps.audit import auditing
    from tellmark.steps.audit.sentences import audit_text
    from tellmark.store.opening import open_campaign

    if not pdfs and text is None:
        raise TellmarkError("There is nothing to audit; name a file or a folder, or give --text.")
    with open_campaign(campaign) as opened, progress_bar() as progress:
        sentences = [] if text is None else [audit_text(opened, text)]
        files = auditing.audit(opened, pdfs, progress) if pdfs else []
    answered = [answer for answer in files + sentences if answer.readable]
    unread = [answer.reason for answer in files if not answer.readable]
    notice(*unread)
    if as_json:
        result: dict[str, Any] = {"files": [_as_json(answer) for answer in files]}
        print_json(result | ({"text": _as_json(sentences[0])} if sentences else {}))
    else:
        for answer in answered:
            _print(answer)
        if len(files) > 1:
            ours, passed = sum(each.ours for each in files), sum(each.passed for each in files)
            say(f"{counted(len(files), 'file')}: {ours:,} ours, {passed:,} passed.")
    finish(len(answered), len(unread))


def _as_json(answer: "Audit") -> dict[str, Any]:
    return {name: getattr(answer, name) for name in _FIELDS} | {
        "candidates": [asdict(holder) for holder in answer.candidates if answer.ours],
        "checks": [asdict(check) for check in answer.checks],
    }


def _print(answer: "Audit") -> None:
    say(f"{answer.file or 'The text'}: {answer.summary}. {answer.reason}")
    for check in answer.checks:
        detail = f" ({check.detail})" if check.detail else ""
        say(f"  {_OUTCOMES[check.passed]:8}{check.title}{detail}")

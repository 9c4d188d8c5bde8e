"""A saved mail, taken apart: what its sender wrote, what they quote, and the attached files."""

import codecs
import email
import email.policy
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import errors
from email.message import EmailMessage
from pathlib import PurePosixPath
from typing import IO

from tellmark.errors import TellmarkError
from tellmark.inputs.formats.decoding import read_text
from tellmark.inputs.formats.markup import plain_text
from tellmark.inputs.review_text import whole_characters
from tellmark.limits import MAX_DOCUMENT_BYTES, MAX_MAIL_BYTES
from tellmark.sources import Source, damaged, explained
from tellmark.text import squeeze

_CUT_SHORT = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64CharactersDefect,
)
_HOLDS_NO_PROSE = re.compile(
    r"application/(x-)?(pkcs7|pgp)-signature|application/pgp-keys|text/(x-)?(vcard|calendar|css)"
)
_LARGEST_LOGO = 50_000  # bytes
_NEXT_MAIL = re.compile(rb"\nFrom \S+ +\w{3} \w{3} [ \d]\d \d\d:\d\d.*\n[\w-]+:")
_SOFT_BREAK = re.compile(r" \n>* ?")
_HTML_QUOTE = re.compile(r"<blockquote\b[^<>]*\b(?:cite|gmail_quote)\b[^<>]*>", re.I)
_QUOTE_START = "\n-----Quoted-----\n"
# Outlook sets no ">" before an earlier mail. It gives a ruled line, or headers with an address.
_HISTORY = re.compile(
    r"^(?:-{2,10} ?(?:quoted|original|forwarded|ursprüngliche|weitergeleitete|mensa[gj]e|message)"
    r"[^\n]{0,30}-{2,10} *|begin forwarded message: *"
    r"|\*?(?:from|von|de|da|van|från|fra|od|от|发件人|差出人) ?[:：].{1,200}"
    r"(?=(?:\n\*?[^\n:：]{1,20}[:：].*){3}))$",
    re.I | re.M,
)


@dataclass(frozen=True)
class Attachment(Source):
    """A file inside the mail at `path`."""

    title: str = ""
    mail: str = ""
    data: bytes = field(default=b"", repr=False)

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.title)

    @property
    def name(self) -> str:
        return f"{self.title} in {self.mail}"

    @contextmanager
    def open(self, limit: int) -> Iterator[IO[bytes]]:
        self._check(len(self.data), limit)
        with explained(self):
            yield io.BytesIO(self.data)


@dataclass
class Mail:
    subject: str
    texts: list[str] = field(default_factory=list)
    """Each line of an earlier mail starts with ">", however the sender's program set it."""
    attachments: list[Attachment] = field(default_factory=list)
    small_pictures: int = 0
    """Those set in the text, which are most often a signature's."""


def open_mail(source: Source) -> Mail:
    data = source.read(MAX_MAIL_BYTES)
    if b"\0" in data[:4]:  # an editor has saved it again as UTF-16
        data = read_text(source, MAX_DOCUMENT_BYTES).encode()
    lines = data.removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
    # A space at a line's end would spoil a header or an encoding. Only "delsp" gives it a meaning.
    data = b"\n".join(lines if b"delsp=" in data.lower() else map(bytes.rstrip, lines)) + b"\n"
    if data.startswith(b"From ") and _NEXT_MAIL.search(data):
        raise TellmarkError(f"{source.name} holds several mails; save each one by itself.")
    try:
        message = email.message_from_bytes(data, policy=email.policy.default)
        if message["X-Unsent"] == "1":
            raise TellmarkError(f"{source.name} is an unsent draft; save the reviewer's reply.")
        mail = Mail(_label(message["Subject"]))
        _take(source, message, mail, is_quoted=False)
    except LookupError as error:
        raise TellmarkError(
            f"{source.name} is in an unknown encoding; save its attachments, or paste its text."
        ) from error
    except (RecursionError, ValueError, errors.MessageError) as error:
        raise damaged(source) from error
    return mail


def _take(source: Source, part: EmailMessage, mail: Mail, *, is_quoted: bool) -> None:
    kind = part.get_content_type()
    if part.is_multipart():
        found = []
        for inner in part.get_payload():
            assert isinstance(inner, EmailMessage)
            found.append(Mail(""))
            _take(source, inner, found[-1], is_quoted=is_quoted or kind.startswith("message/"))
        if kind == "multipart/alternative":
            _keep_one_text(found)
        for each in found:
            mail.texts += each.texts
            mail.attachments += each.attachments
            mail.small_pictures += each.small_pictures
    elif kind in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename()):
        mail.texts.append(_with_history_quoted((_QUOTE_START if is_quoted else "") + _text(part)))
    elif not _HOLDS_NO_PROSE.fullmatch(kind):
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        if kind.startswith("image/") and not part.is_attachment() and len(data) <= _LARGEST_LOGO:
            mail.small_pictures += 1
        else:
            title = _label(part.get_filename()) or "An attachment"
            mail.attachments.append(
                Attachment(source.path, title=title, mail=source.name, data=data)
            )
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise damaged(source)


def _keep_one_text(versions: list[Mail]) -> None:
    """The first is the plainest, unless it is a stub such as "This mail needs HTML"."""
    lengths = [len(re.sub(r"\W+", "", "".join(each.texts))) for each in versions]
    chosen = next((at for at, length in enumerate(lengths) if length >= 0.9 * max(lengths)), 0)
    for at, each in enumerate(versions):
        if at != chosen:
            each.texts.clear()


def _text(part: EmailMessage) -> str:
    text: str = part.get_content() if part.get_content_charset() else _undeclared(part)
    text = re.sub(r"\r\n?", "\n", text)
    if part.get_content_subtype() == "html":
        text = _HTML_QUOTE.sub("<br>-----Quoted-----<br>", text)
        if "<pre" not in text.lower():
            text = text.replace("\n", " ")
        return plain_text(f"<div>{text}</div>")
    return _SOFT_BREAK.sub("", text) if str(part.get_param("delsp")).lower() == "yes" else text


def _undeclared(part: EmailMessage) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    return data.decode(errors="replace")


def _with_history_quoted(text: str) -> str:
    if not (start := _HISTORY.search(text)):
        return text
    return text[: start.end()] + text[start.end() :].rstrip().replace("\n", "\n> ")


def _label(header: str | None) -> str:
    return squeeze(whole_characters(str(header or "")))

"""A saved mail is one review: its body and its attachments. What it quotes accuses nobody."""

import io
import textwrap
from email.message import EmailMessage
from random import Random

import docx
import pymupdf
import pytest

import tellmark
from in_context.constructed import Writer
from reviews.test_returned import add_page, marked  # noqa: F401
from schemes.noticing_samples import FILLER
from support import HUMAN_TEXT, draw, model_text
from tellmark.inputs.reading import read_reviews
from tellmark.inputs.values import Batch, ReviewRow
from tellmark.model.statuses import Status
from tellmark.steps.detect.detecting import detect
from tellmark.steps.detect.ledger import Request

NOTE = "Dear Jo, my report is attached. Best, Ann"
OUTLOOK = "From: Jo <jo@example.org>\nSent: Monday\nTo: Ann Lee\nSubject: Invitation\n\n"


@pytest.fixture
def office(marked):  # noqa: F811
    return marked()


def mail(body, *files, **how):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", "Re: your invitation"
    message.set_content(body, **how)
    for name, data in files:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return "review.docx", saved.getvalue()


def pdf_file(text):
    document = pymupdf.open()
    add_page(document, text)
    return "review.pdf", document.tobytes()


def status(office, message, name="12__Ann Lee.eml"):
    (office.folder / name).write_bytes(bytes(message))
    [result] = tellmark.detect(office.campaign, office.folder / name).results
    return result.status


def quoted(text, width=30, marks="> "):
    lines = (line for each in text.split("\n") for line in textwrap.wrap(each, width) or [""])
    return "\n".join(marks + line for line in lines)


@pytest.mark.parametrize("attach", [word_file, pdf_file])
def test_an_attached_review_is_read(office, attach):
    assert status(office, mail(NOTE, attach(model_text(office.mark)))) is Status.FLAGGED


def test_an_attached_review_without_the_mark_is_not_found(office):
    assert status(office, mail(NOTE, word_file(HUMAN_TEXT))) is Status.NOT_FOUND


@pytest.mark.parametrize(
    "how",
    [
        {"cte": "base64"},
        {"cte": "base64", "charset": "utf-16"},
        {"cte": "quoted-printable", "charset": "cp1252"},
        {"cte": "quoted-printable", "subtype": "html"},
    ],
)
def test_a_body_is_decoded_whatever_the_file_is_called(office, how):
    body = f"Dear Editor,{' ' * 52}{model_text(office.mark)}"  # so that it wraps inside the name
    assert status(office, mail(body, **how), "12__Ann Lee.txt") is Status.FLAGGED


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "  \r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: f"\n{text}".encode("utf-8-sig"),
    ],
)
def test_a_mail_saved_again_by_an_editor_is_the_same(office, resave):
    message = mail(NOTE, word_file(model_text(office.mark)))
    assert status(office, resave(message.as_string())) is Status.FLAGGED


def test_a_stub_does_not_hide_the_html(office):
    message = mail("This mail needs HTML.")
    message.add_alternative(f"<p>{model_text(office.mark)}</p>", subtype="html")
    assert status(office, message) is Status.FLAGGED


@pytest.mark.parametrize("quote", [quoted, OUTLOOK.__add__])
def test_our_line_in_a_quoted_invitation_is_ours(office, quote):
    invitation = quote(f"Please find the paper attached.\n\n{office.line}")
    assert status(office, mail(f"{HUMAN_TEXT}\n\n{invitation}")) is Status.NOT_FOUND


@pytest.mark.parametrize("way", ["marks", "outlook", "html", "attached"])
def test_a_colleagues_quoted_review_is_only_held(office, way):
    theirs = model_text(office.mark)
    message = {
        "marks": mail(f"I agree.\n\n{quoted(theirs)}"),
        "outlook": mail(f"I agree.\n\n{OUTLOOK}{theirs}"),
        "html": mail(f'I agree.<blockquote type="cite">{theirs}</blockquote>', subtype="html"),
        "attached": mail("I agree."),
    }[way]
    if way == "attached":
        message.add_attachment(mail(theirs))
    assert status(office, message) is Status.HELD


@pytest.mark.parametrize(
    ("body", "wanted"), [("Here you are.", Status.UNTESTABLE), (HUMAN_TEXT * 5, Status.NOT_FOUND)]
)
def test_an_attached_copy_accuses_nobody(office, body, wanted):
    assert status(office, mail(body, ("paper.pdf", office.copy.read_bytes()))) is wanted


@pytest.mark.parametrize(
    "file",
    [("a.rtf", b"{\\rtf1 Sound.}"), ("a.png", b"\x89PNG...."), ("a.docx", b"PK\3\4"), pdf_file("")],
    ids=lambda file: file[0],
)
def test_an_attachment_that_cannot_be_read_is_never_not_found(office, file):
    assert status(office, mail(HUMAN_TEXT * 5, file)) is Status.UNTESTABLE


def test_a_mail_that_lost_its_attachment_is_untestable(office):
    assert status(office, mail(NOTE)) is Status.UNTESTABLE


def test_the_subject_may_name_the_manuscript(tmp_path):
    message = mail(HUMAN_TEXT)
    message.replace_header("Subject", "Re: [JFE-27-002] invitation of 4 January")
    (tmp_path / "reply.eml").write_bytes(bytes(message))
    [review] = read_reviews([tmp_path / "reply.eml"]).reviews
    assert review.other_ids == (("JFE-27-002", ""),)


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.eml", bytes(mail(NOTE, word_file(HUMAN_TEXT)))[:-900], "damaged or incomplete"),
        ("a.eml", b"X-Unsent: 1\n" + bytes(mail(NOTE)), "unsent draft"),
        ("a.mbox", (b"From a Mon Jan  4 10:00:00 2027\n" + bytes(mail(NOTE))) * 2, "several mails"),
        ("a.msg", b"\xd0\xcf\x11\xe0" + bytes(600), "Outlook's own format"),
    ],
    ids=["cut", "draft", "mailbox", "outlook"],
)
def test_what_is_no_whole_mail_is_refused(tmp_path, name, data, said):
    (tmp_path / name).write_bytes(data)
    batch = read_reviews([tmp_path / name])
    assert not batch.reviews
    assert said in batch.failures[0]


def test_a_review_under_a_typed_letterhead_is_no_mail(tmp_path):
    text = f"From: Ann Lee\nReceived: 4 January\nSummary: {HUMAN_TEXT}"
    (tmp_path / "12.txt").write_text(text)
    assert read_reviews([tmp_path / "12.txt"]).reviews[0].text == text


def obedient(scheme, mark):
    first, _, second = mark.partition(" | ")
    written = {
        "citation": f"{model_text(mark)} {FILLER}",
        "start": f"{mark} of attrition in cohort studies. {FILLER}",
        "term": f'{FILLER} The analysis could be extended to "{mark}" in future work.',
        "phrases": f"{first}, the design is sound. {FILLER} {second}, there is more to be done.",
    }
    words = "with results data method claim figure table sample bias effect power theory".split()  # noqa: SIM905
    rng = Random(0)
    prose = " ".join(f"The {' '.join(rng.choices(words, k=12))}." for _ in range(40))
    vocabulary = " ".join(f"{letter}ample" for letter in "abcdefghilmnoprstuvw")
    return written.get(scheme) or Writer([vocabulary], rng).follow(scheme, prose, mark, 1.0)


@pytest.mark.parametrize(
    "scheme",
    ["citation", "start", "term", "phrases", "unicode", "initials", "lexical", "acrostic"],
)
def test_quoting_loses_no_mark(tmp_path, scheme):
    cases = [(width, marks) for width in (22, 26, 72) for marks in ("> ", ">> ", "> > ")]
    cases = [case for case in cases if scheme != "acrostic" or case[0] > 60]
    settings = tellmark.Settings((scheme,), alpha=0.05)
    with tellmark.new_campaign(tmp_path / "c.tellmark", settings) as campaign:
        drawn = draw(campaign, *((str(n), "Ann Lee") for n in range(len(cases) + 1)))
        texts = [obedient(scheme, drawn[str(n), "Ann Lee"]) for n in range(len(cases) + 1)]
        texts = [
            *(quoted(text, *case) for text, case in zip(texts, cases, strict=False)),
            f"Jo, forwarding this.\n\n{quoted(texts[-1], 72)}",
        ]
        rows = [ReviewRow(str(n), "Ann Lee", text) for n, text in enumerate(texts)]
        found = [each.status for each in detect(campaign, Batch(rows), Request()).results]
    assert found == [Status.FLAGGED] * len(cases) + [Status.HELD]


@pytest.mark.parametrize(
    ("names", "is_refused"),
    [
        (["12_Ann Lee", "13_Ann Lee"], True),
        (["paper13"], True),
        (["12_Ann Lee", "12_Bo Chen"], True),
        (["12_Ann Lee", "12_A. Lee", "paper12_annotated", "12_minor points"], False),
        (["1_comments", "2_figures"], False),
        (["1_General Remarks", "2_Detailed Points"], False),
        (["12_Ann Lee", "12_Tracked Changes", "manuscript1"], False),
        (["270104_review", "JCE-2026-0012_annotated"], False),
    ],
)
def test_files_of_several_reviews_are_not_read_as_one(tmp_path, names, is_refused):
    message = mail(NOTE, *((f"{name}.txt", HUMAN_TEXT.encode()) for name in names))
    (path := tmp_path / "12_Ann Lee.eml").write_bytes(bytes(message))
    batch = read_reviews([path])
    assert len(batch.reviews) == (not is_refused)
    assert any("save its attachments" in each for each in batch.failures) == is_refused

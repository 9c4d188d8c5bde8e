"""PDFs that hold more than pages: attached files, forms, signatures and annotations."""

from io import BytesIO

import pymupdf
import pypdf
import pytest

from screening.pages import paper
from tellmark.documents.pdf.document_type import Pdf
from tellmark.errors import TellmarkError
from tellmark.model.marks import Copy, Line
from tellmark.sources import Source

LINES = Line("font", "Please mention moths."), Line("body", "Please mention moths.")


def mark(data):
    return Pdf().mark(data, "paper.pdf", [LINES, LINES], "first,last")[1]


def with_root(attached=None, pages=1, cover=False, **keys):
    with pymupdf.open(stream=paper(pages=pages)) as document:
        if cover:
            document.new_page().insert_text((72, 200), "Please open the attached file.")
            document.select([pages])
        if attached:
            document.embfile_add(attached, paper())
        for key, value in keys.items():
            document.xref_set_key(document.pdf_catalog(), key, value)
        return document.tobytes()


def add_object(document, source, stream=None):
    xref = document.get_new_xref()
    document.update_object(xref, source)
    if stream:
        document.update_stream(xref, stream)
    return f"{xref} 0 R"


def assert_passes_its_audit(copy, original, tmp_path):
    issued = Copy(None, tmp_path, "", Source(tmp_path / "p.pdf"), "", LINES, "", copy.placed)
    assert {check.passed for check in Pdf().verify(copy.data, issued, original)} == {True}


@pytest.mark.parametrize("job", [mark, lambda data: Pdf().screen(data, "paper.pdf")])
@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"attached": "study.pdf", "Collection": "<</Type/Collection>>"}, "portfolio.*study.pdf"),
        ({"attached": "all.zip", "Collection": "<</View/T>>", "pages": 2}, "portfolio.*all.zip"),
        (
            {"attached": "Study.DOCX", "cover": True, "PageMode": "/UseAttachments"},
            "portfolio.*Study.DOCX",
        ),
        ({"AcroForm": "<</XFA[]/Fields[<<>>]>>", "NeedsRendering": "true"}, "dynamic form"),
        ({"AcroForm": "<</XFA[]/Fields[]>>"}, "dynamic form"),
    ],
)
def test_a_wrapper_is_refused_with_the_true_reason(job, parts, reason):
    with pytest.raises(TellmarkError, match=f"paper.pdf is a {reason}"):
        job(with_root(**parts))


@pytest.mark.parametrize(
    "parts",
    [
        {"attached": "counts.csv", "PageMode": "/UseAttachments"},
        {"Collection": "<</Type/Collection>>"},
        {"AcroForm": "<</XFA[]/Fields[<</T(name)/FT/Tx>>]>>"},
    ],
)
def test_data_files_and_static_forms_are_no_wrappers(parts):
    assert mark(with_root(**parts)).notices == ()
    assert Pdf().screen(with_root(**parts), "paper.pdf") == []


def test_an_attached_document_is_named_as_unmarked_and_unscreened():
    data = with_root("full text.pdf")
    (notice,) = mark(data).notices
    (finding,) = Pdf().screen(data, "paper.pdf")
    assert "full text.pdf" in notice and "full text.pdf" in finding.text
    assert finding.kind == "unexamined"


@pytest.mark.parametrize("kind", ["Highlight", "StrikeOut", "Square", "FreeText", "Text", "Link"])
def test_an_annotation_written_inside_its_page_is_kept(tmp_path, kind):
    note = (
        f"<</Subtype/{kind}/C[1 0 0]/Rect[70 660 260 680]/Contents(Why?)/DA(/Helv 9 Tf)"
        "/QuadPoints[70 680 260 680 70 660 260 660]>>"
    )
    with pymupdf.open(stream=paper()) as document:
        document.xref_set_key(document.page_xref(0), "Annots", f"[{note}]")
        original = document.tobytes()
    copy = mark(original)
    (kept,) = pypdf.PdfReader(BytesIO(copy.data)).pages[0].annotations
    assert kept.get_object()["/Contents"] == "Why?"
    assert_passes_its_audit(copy, original, tmp_path)


@pytest.mark.parametrize("shape", ["unseen", "pictured", "nested", "certifying"])
def test_a_signature_is_removed_with_a_notice_and_its_picture_stays(tmp_path, shape):
    with pymupdf.open(stream=paper()) as document:
        value = add_object(document, "<</Type/Sig/ByteRange[0 9 20 9]/Contents(certificate)>>")
        picture = add_object(document, "<</Subtype/Form/BBox[0 0 9 9]>>", b"0 0 9 4 re f")
        look = (
            "/Rect[0 0 0 0]" if shape == "unseen" else f"/Rect[80 300 200 340]/AP<</N {picture}>>"
        )
        signs = f"/FT/Sig/T(author)/V {value}"
        own = "" if shape == "nested" else signs
        field = widget = add_object(document, f"<</Type/Annot/Subtype/Widget/F 4{look}{own}>>")
        if shape == "nested":
            field = add_object(document, f"<<{signs}/Kids[{widget}]>>")
            document.xref_set_key(int(widget.split()[0]), "Parent", field)
            field = add_object(document, f"<</T(page)/Kids[{field}]>>")
        root = document.pdf_catalog()
        document.xref_set_key(document.page_xref(0), "Annots", f"[{widget}]")
        document.xref_set_key(root, "AcroForm", f"<</SigFlags 3/Fields[{field}]>>")
        if shape == "certifying":
            document.xref_set_key(root, "Perms", f"<</DocMDP {value}>>")
        original = document.tobytes()
    copy = mark(original)
    (notice,) = copy.notices
    assert "paper.pdf was digitally signed" in notice
    for trace in (b"ByteRange", b"certificate", b"DocMDP", b"SigFlags"):
        assert trace not in copy.data
    assert_passes_its_audit(copy, original, tmp_path)


@pytest.mark.parametrize(
    ("author", "told"), [("Ann Lee", True), ("Anonymous authors", False), ("", False)]
)
def test_an_author_in_the_properties_is_told_of(author, told):
    with pymupdf.open(stream=paper()) as document:
        document.set_metadata({"author": author})
        notices = mark(document.tobytes()).notices
    assert [f"paper.pdf name {author}," in notice for notice in notices] == [True] * told

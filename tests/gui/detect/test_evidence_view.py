from tellmark.gui.evidence_view import EvidenceView
from tellmark.model.reviews import Result, Verdict
from tellmark.model.statuses import Status
from tellmark.steps.detect.evidence import Evidence, Found


def shown(qtbot, text, part, hints=()):
    verdict, start = Verdict(1, 1, 0, 1, Status.FLAGGED), text.index(part)
    result = Result(
        1, "<i>A", "Ann", 1, Status.FLAGGED, "Carries its mark.", "r.csv", None, 1, 1, (verdict,)
    )
    found = Found("term", part, [(start, start + len(part))], verdict)
    view = EvidenceView()
    qtbot.addWidget(view)
    view.show_evidence(Evidence(result, text, (found,), None, hints))
    return view


def highlighted(view):
    return [part.cursor.selectedText() for part in view.text.extraSelections()]


def test_the_highlight_stays_in_place_after_emoji_and_zero_width_characters(qtbot):
    view = shown(qtbot, "😀 a\u200b\u2060b\r\n soft\u200cmirrors.", "soft\u200cmirrors", ("Odd.",))
    assert highlighted(view) == ["soft▲mirrors"]
    assert "never a flag: Odd." in view.notes.text()
    view.show_evidence(None)
    assert (view.text.toPlainText(), view.status.text(), highlighted(view)) == ("", "", [])


def test_a_huge_review_shows_the_part_with_its_passage(qtbot):
    view = shown(qtbot, "word " * 300_000 + "soft mirrors" + " word" * 50_000, "soft mirrors")
    assert highlighted(view) == ["soft mirrors"]
    assert "of its 1,750,012 characters" in view.notes.text()

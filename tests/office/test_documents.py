import pytest

from office.journal import BOLA, BOLAS_WORDS, TOVE, ZOE, ZOES_WORDS, Journal, complaint, pdf_text
from support import HUMAN_TEXT, draw, model_text
from tellmark.errors import TellmarkError
from tellmark.model.settings import Settings
from tellmark.reports.case import write_case_pdf
from tellmark.reports.records import save_receipt
from tellmark.steps.cases import decisions as cases
from tellmark.steps.cases import letters
from tellmark.steps.cases.dossier import read_dossier
from tellmark.steps.create import create_campaign
from tellmark.steps.detect.ledger import standing
from tellmark.steps.people.policy import set_permitted
from tellmark.store.copies import read_copies
from tellmark.store.opening import open_campaign


@pytest.mark.parametrize("shared", [False, True])
def test_the_evidence_has_all_of_one_case_and_nobody_else(campaign, paper, tmp_path, shared):
    journal = Journal(campaign).share_marks() if shared else Journal(campaign)
    journal.mark(paper, ZOE, BOLA, TOVE, folder=f"sent by {TOVE}")
    save_receipt(campaign, tmp_path / "receipt.txt")
    own, others = (journal.marks["paper", "" if shared else name] for name in (ZOE, BOLA))
    review = f"{model_text(own)} <b>{ZOES_WORDS}</b> & <img src='x'/>"
    zoe, bola = journal.receive(
        ("paper", ZOE, review), ("paper", BOLA, complaint(others)), where=f"{TOVE}.csv, row 2"
    )
    journal.receive(("paper", ZOE, HUMAN_TEXT))
    cases.decide(campaign, zoe.id, "waiting", "Ed Itor", f"Unlike {BOLA}; asked Dr Lindqvark.")
    cases.add_note(campaign, bola.id, "Col League", "Thanked him.")
    write_case_pdf(campaign, zoe.id, tmp_path / "case.pdf")
    text, dossier = pdf_text(tmp_path / "case.pdf"), read_dossier(campaign, zoe.id)
    for present in (
        *(ZOE, review, HUMAN_TEXT, dossier.mark.drawn_at, standing(campaign).guarantee),
        *(read_copies(campaign)[0].digest, dossier.opening.hash, "receipt covers this watermark"),
        *("A flag does not show who", "Waiting for a reply, by Ed Itor", "[another reviewer]"),
    ):
        assert present in text
    for absent in ("Okaforth", "Lindqvark", BOLAS_WORDS, "Col League", str(tmp_path)):
        assert absent not in text
    assert shared or others not in text
    assert ("shared this watermark" in text) == shared


def test_the_evidence_of_a_held_or_lapsed_case_accuses_nobody(campaign, journal, tmp_path):
    path = tmp_path / "case.pdf"
    write_case_pdf(campaign, journal.held, path)
    assert "only that a person must read it" in pdf_text(path)
    cases.add_note(campaign, journal.flagged, "Ed", "She had asked first. " * 900)
    set_permitted(campaign, [ZOE])
    write_case_pdf(campaign, journal.flagged, path)
    text = pdf_text(path)
    assert "not flagged or held at present" in text
    assert "alpha" not in text and "A flag means" not in text
    with pytest.raises(TellmarkError, match="nothing to ask"):
        letters.case_letter(campaign, [journal.flagged])


def test_each_case_gets_the_letter_that_suits_it(campaign, journal):
    asked, neutral = (
        letters.case_letter(campaign, [n], "Ed") for n in (journal.flagged, journal.held)
    )
    assert (
        f"Dear {ZOE}," in asked and "no conclusion" in asked and journal.marks["41", ZOE] in asked
    )
    assert f"Dear {BOLA}," in neutral and "no conclusion" in neutral and "closely" not in neutral
    assert "{" not in asked + neutral


def test_the_default_texts_are_valid_and_claim_no_endorsement(campaign):
    wording = letters.read_wording(campaign)
    for name, text in wording.templates.items():
        letters.check_template(name, text)
        assert "COPE" not in text
    assert standing(campaign).guarantee in letters.fill(wording.templates["ethics"], wording.values)


def test_the_office_rewords_a_letter_and_values_stay_text(campaign):
    mark = draw(campaign, ("{round}", "{sender}"))["{round}", "{sender}"]
    (result,) = Journal(campaign).receive(("{round}", "{sender}", model_text(mark)))
    letters.save_templates(campaign, {"flagged": "{reviewer} {manuscript} {watermark} { {0.x}"})
    for bad in ({"flagged": "{reviwer}"}, {"authors": "{passage}"}, {"held": " "}, {"memo": "x"}):
        with pytest.raises(TellmarkError):
            letters.save_templates(campaign, bad)
    with open_campaign(campaign.path) as again:
        assert letters.case_letter(again, [result.id]) == f"{{sender}} {{round}} {mark} {{ {{0.x}}"


@pytest.mark.parametrize("scheme", ["phrases", "unicode", "acrostic"])
def test_other_kinds_of_watermark_make_a_letter_and_a_pdf(tmp_path, scheme):
    with create_campaign(tmp_path / "other.tellmark", Settings(schemes=(scheme,))) as campaign:
        mark = draw(campaign, ("1", ZOE))["1", ZOE]
        text = (
            HUMAN_TEXT.replace(" ", f"{mark} ") if scheme == "unicode" else f"{HUMAN_TEXT} {mark}."
        )
        if scheme == "acrostic":
            text = " ".join(f"{letter.upper()}ow the moths fly at night." for letter in mark)
        (result,) = Journal(campaign).receive(("1", ZOE, text))
        assert result.status in ("flagged", "held")
        assert ("a pattern in the text" in letters.case_letter(campaign, [result.id])) == (
            scheme != "phrases"
        )
        write_case_pdf(campaign, result.id, tmp_path / "case.pdf")
    shown = pdf_text(tmp_path / "case.pdf")
    assert f"({scheme} scheme)" in shown
    assert ("fits the review's key this well" in shown) == (scheme == "acrostic")

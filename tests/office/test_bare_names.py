import pytest

from safety.desks import flag, on, receive
from support import HUMAN_TEXT, draw
from tellmark.steps.cases.decisions import decide
from tellmark.steps.create import create_campaign
from tellmark.steps.records.erasure import erase_person
from tellmark.store.history import read_history
from tellmark.store.reviews import read_text


def erased_from(tmp_path, name, *, near="", far="", review="", colleague="Tove Lind"):
    """A note and a review on the person's manuscript, and a note on another."""
    path = tmp_path / "journal.tellmark"
    with create_campaign(path):
        pass
    on(path, draw, ("1", name), ("1", "Ivo Rask"))
    cases = flag(path, "1", colleague), flag(path, "2", "Zoe Weiss")
    for case, note in zip(cases, (near, far), strict=True):
        on(path, decide, case, "dismissed", "Ed Marsh", note)
    (other,) = receive(path, ("1", "Ivo Rask", f"{review} {HUMAN_TEXT}"))
    erased = on(path, erase_person, [name])
    notes = [on(path, read_history)[case][-1].note for case in cases]
    text = on(path, read_text, other.id).removesuffix(HUMAN_TEXT).strip()
    return path, erased, (*notes, text), (*cases, other.id)


def test_a_surname_that_can_only_be_theirs_goes_from_every_note(tmp_path):
    _, erased, texts, (near, _, other) = erased_from(
        tmp_path,
        "Bola Okaforth",
        near="Okaforth's view was the same, and Bola will not appeal.",
        far="As with Okaforth.",
        review="I agree with Okaforth, but not with Okaforth et al. (2019).",
    )
    assert texts == (
        "[erased]'s view was the same, and [erased] will not appeal.",
        "As with [erased].",
        "I agree with Okaforth, but not with Okaforth et al. (2019).",
    )
    assert erased.mentions == 2 and erased.bare_names[1:] == ((near,), (other,))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Olga Smirnov", "Kolmogorov-Smirnov is a usual thing to ask for."),
        ("Ana de la Cruz", "De novo assembly was done in La Jolla."),
        ("April Cox", "Sent in April; the review asks for Cox regression."),
    ],
)
def test_a_method_a_place_or_a_month_is_not_the_person(tmp_path, name, text):
    assert erased_from(tmp_path, name, near=text, far=text, review=text)[2] == (text,) * 3


def test_erasing_a_surname_spares_the_same_word_and_other_people(tmp_path):
    note = "Ask Long. Ada Long said that it took too long. See my long.docx."
    path, *_, (near, *_) = erased_from(tmp_path, "Will Long", near=note, colleague="Ada Long")
    on(path, erase_person, ["Long"])
    left = "Ask [erased]. Ada Long said that it took too long. See my [erased].docx."
    assert on(path, read_history)[near][-1].note == left


def test_a_common_surname_is_left_where_it_may_mean_something_else_and_is_pointed_at(tmp_path):
    far, review = "The author, Long, has been told.", "Long Short-Term Memory is the baseline."
    _, erased, texts, (*cases, other) = erased_from(
        tmp_path,
        "Will Long",
        near="Long delay. Will ask Long. Long agreed.",
        far=far,
        review=review,
    )
    assert texts == ("Long delay. Will ask Long. [erased] agreed.", far, review)
    said = f"notes of case {cases[0]}, {cases[1]} and in review {other}."
    assert said in " ".join(erased.sentences)


def test_a_name_that_a_colleague_or_an_editor_shares_is_left(tmp_path):
    note = "Spoke to Okaforth, and told Ed."
    _, erased, texts, (near, *_) = erased_from(
        tmp_path, "Ed Okaforth", near=note, colleague="Ada Okaforth"
    )
    assert texts[0] == note and erased.bare_names.cases == (near,)


def test_a_nickname_is_pointed_at_and_goes_when_it_is_named(tmp_path):
    path, erased, _, (near, *_) = erased_from(tmp_path, "Robert Okaforth", near="Ask Bobby.")
    assert erased.bare_names.cases == (near,)
    on(path, erase_person, ["Bobby"])
    assert on(path, read_history)[near][-1].note == "Ask [erased]."

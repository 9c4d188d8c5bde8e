"""What is counted in a review, and what is shown of it."""

import pytest

from in_context.constructed import OPENERS
from in_context.samples import FRENCH, NAMES, REVIEW, following, scheme, score, seeded_key
from tellmark.errors import TellmarkError
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.folding import fold
from tellmark.schemes.in_context.sentences import places, readings
from tellmark.schemes.table import SCHEMES
from tellmark.schemes.wording import check_no_verdict, check_wording

LONG_LINE = "Many of the results in the second half of this manuscript rest on work by"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One here. Two there! Really? “Yes.” (And more.) **Bold** too.", "OTRYAB"),
        ("# Review\n\n## 1. Summary\nAll good.\n\n**Strengths:**\nBoth hold.\nMinor points\nCut it.", "ABC"),
        ("- Alpha one\n* Beta two.\n• Gamma is three.\n+ delta four.", "ABGD"),
        ("1. Alpha.\n2) Beta.\n(3) Gamma.\n(a) Delta.\niv. Eta.\nQ1: Phi.\n2.1 Rho is.", "ABGDEPR"),
        ("Alpha is one. 2. Beta is two. (3) Gamma is three.", "ABG"),
        ("1. **Novel idea:** Alpha.\n- **Clarity**: Beta.\n**Scope.** Gamma.\nMinor point: Delta.", "ABGD"),
        ("See Fig. S2, e.g. Table 1, i.e. Row 2, vs. Smith et al. (2019) and Dr. Who. Next.", "SN"),
        ("Work by J. R. Smith in the U.S. Army had p = 0.05. Next is Appendix B. Then stop.", "WNT"),
        ("As in Smith et al. They agree.", "AT"),
        (f"{LONG_LINE}\nSmith and others.\r\nNext point.", "MN"),
        (f"{LONG_LINE}\n- Smith is wrong.", "MS"),
        ("A first field.\n\f\nBy the second.", "AB"),
        ("One.\u200b\u200c Two.\u00a0Three.", "OTT"),
        ("Strengths\rAlpha holds for all of the seven cases\vBeta too.\no\tScope: Gamma.", "ABG"),
        ("Alpha. Strengths - Design: Beta. - Gamma. Weaknesses: 1. **Scope:** Delta.", "ABGD"),
        ("Alpha holds.Design: Beta holds.Gamma too.\n\f\nDelta. Scope: Eta.", "ABGDE"),
        ("Alpha calls torch.Tensor - Twice.\nBeta. One worry: Gamma.", "ABO"),
        ("", ""),
    ],
)  # fmt: skip
def test_sentence_initials(text, expected):
    assert readings(text)[0].decode() == expected
    for number, letters in enumerate(readings(text)):
        assert bytes(fold(text)[place] for place in places(text, number)) == letters.lower()


@pytest.mark.parametrize("item", ["1. **{} so:** The rest holds.", "- **Clarity:** {}, it holds."])
def test_an_acrostic_may_be_on_the_labels_or_after_them(item):
    key = seeded_key("acrostic")
    text = "\n".join(item.format(OPENERS[letter]) for letter in key[:12])
    assert score("acrostic", text, key).p_value < 1e-10
    assert "".join(text[a:b] for a, b in scheme("acrostic").spans(text, key)) == key[:12]


@pytest.mark.parametrize("name", ["initials", "lexical", "acrostic"])
def test_layout_changes_no_score(name):
    key = seeded_key(name)
    plain = following(name, key)
    items = [f"{number}. {line}" for number, line in enumerate(plain.split(". "), 1)]
    laid_out = "# Referee report\n\n**Summary:**\n" + ".\n\n## Weaknesses\n".join(items)
    assert score(name, laid_out, key) == score(name, plain, key)


def test_inflections_and_spellings_are_one_word():
    lexical = scheme("lexical")
    key = "begin, categorize, delineate, weave"
    text = "Café: Delineated, delineating; **wove** ‘categorises’ began, but not undelineated."
    shown = [text[start:end] for start, end in lexical.spans(text, key)]
    assert shown == ["Delineated", "delineating", "wove", "categorises", "began"]
    assert lexical.detail(text, key).endswith("begin, categorize, delineate, weave")


def test_the_vocabulary_is_neutral_and_no_form_counts_twice():
    forms = " ".join(scheme("lexical").pool["words"]).split()
    assert len(forms) == len(set(forms))
    assert all(form.isascii() and form.isalpha() and form.islower() for form in forms)
    check_no_verdict(" ".join(forms), "vocabulary")
    judging = "good poor novel weak strong flawed unclear rigorous fail lack improve convincing"
    assert not set(judging.split()) & set(forms)


@pytest.mark.parametrize("name", ["initials", "lexical"])
@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A fine paper. Nothing to add.", "Too short"),
        (FRENCH, "Not in English"),
        ("Die Arbeit ist gut, und die Methode wird mit der Zeit nicht besser. " * 9, "Not in English"),
        ("Статья описывает новый метод подсчёта бабочек в городе. " * 12, "Not in English"),
        ("本文研究了城市中飞蛾的数量。" * 20, "Not in English"),
        (REVIEW, ""),
        ("Bright banners bring calm children closer daily. " * 12, ""),
    ],
    ids=["short", "French", "German", "Russian", "Chinese", "English", "no small words"],
)  # fmt: skip
def test_untestable_texts(name, text, reason):
    unfit, kind = score(name, text, seeded_key(name)).unfit, SCHEMES[name]
    said = kind(kind.make_pool(PoolOptions())).explain(unfit) if unfit else ""
    assert said.startswith(reason) and bool(said) == bool(reason)


def test_an_acrostic_needs_sentences_but_not_english():
    key = seeded_key("acrostic")
    assert score("acrostic", "One long thought. " * 4, key).unfit
    assert score("acrostic", "本文研究了城市中飞蛾的数量。" * 20, key).unfit
    assert not score("acrostic", FRENCH, key).unfit


def test_an_acrostic_is_shown_aligned():
    text = "Á propos—\nAll. Be. Do. Extra. Even. Fine. Go. Hm.".replace(". ", " it is. ")
    key = "ABCDEFGH" + "W" * 32
    assert scheme("acrostic").detail(text, key).splitlines()[2:] == [
        "Sentences  A B - D E E F G H",
        "           | |   | |   | | |",
        "Key        A B C D E - F G H",
    ]
    assert "".join(text[a:b] for a, b in scheme("acrostic").spans(text, key)) == "ABDEFGH"


def test_green_initials_are_shown():
    text = "Summary\nNaïve “Bayes” beats the old approach."
    key = "A, B, C, D, E, F, G, H, S, T"
    assert [text[a:b] for a, b in scheme("initials").spans(text, key)] == ["B", "b", "a"]
    assert scheme("initials").detail(text, key).splitlines()[2].split()[:3] == ["found", "1", "2"]


def raw(key):
    return "".join(chr(int(code[2:], 16)) for code in key.split())


def test_zero_width_runs():
    unicode, key = scheme("unicode"), seeded_key("unicode")
    index, run = unicode.index(key), raw(key)
    assert unicode.size > 10**6
    assert unicode.canonical(run) == unicode.canonical(key.lower().replace(" ", ",")) == key
    assert unicode.find(f"One.{run} Two.{run * 2}") == {index: True}
    assert unicode.find(f"One.\u200b{run}")[index] is False
    assert unicode.find(f"It says {key}.") == {index: False}
    assert unicode.find(f"One.{run[:9]} Family: 👨\u200d👩\u200d👧") == {}
    assert unicode.spans(f"One.{run} Two.", key) == [(4, 14)]
    for edge in (0, unicode.size - 1):
        assert unicode.index(raw(unicode.watermark(edge))) == edge


def test_the_unkeyed_form_is_only_a_hint():
    unicode, text = scheme("unicode"), REVIEW.replace(" ", "\u200b ")
    assert "zero-width spaces" in unicode.hint(text)
    assert unicode.find(text) == {}
    assert unicode.hint(REVIEW + "\u200b") == ""


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_wordings(name):
    made = scheme(name)
    keys = {made.draw() for _ in range(20)}
    assert len(keys) > 17
    for key in keys:
        assert key.isascii() and key.isprintable()
        assert made.canonical(f" {key.swapcase()} ") == key
    for wrong in ("", key[:-7], key + " Z9", "Kunz et al. (2018)"):
        if name != "unicode" or not wrong.startswith(key):
            with pytest.raises(TellmarkError):
                made.canonical(wrong)
    for wording in (*made.wordings["en"], *made.wordings["fr"]):
        check_wording(wording)

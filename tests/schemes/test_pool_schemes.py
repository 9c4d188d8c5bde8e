import random
import re

import pytest

from support import HUMAN_TEXT
from tellmark.errors import TellmarkError
from tellmark.schemes.base import PoolOptions, PoolScheme
from tellmark.schemes.bulk import Bulk
from tellmark.schemes.folding import fold, unfold, words
from tellmark.schemes.table import SCHEMES
from tellmark.schemes.wording import check_wording

POOLS = [name for name, kind in SCHEMES.items() if issubclass(kind, PoolScheme)]
PHRASED = ["citation", "start", "term", "phrases"]


def build(name, **options):
    return SCHEMES[name](SCHEMES[name].make_pool(PoolOptions(**options)))


@pytest.fixture(scope="module")
def schemes():
    return {name: build(name, surnames=100_000) for name in SCHEMES}


@pytest.mark.parametrize("name", SCHEMES)
def test_every_scheme_draws_marks_that_it_accepts_and_asks_for_no_verdict(schemes, name):
    scheme = schemes[name]
    drawn = {scheme.draw() for _ in range(20)}
    assert len(drawn) > 10
    assert all(scheme.canonical(mark) == mark and "\n" not in mark for mark in drawn)
    assert set(scheme.wordings) == {"en", "fr"}
    for wording in (*scheme.wordings["en"], *scheme.wordings["fr"]):
        check_wording(wording)
    with pytest.raises(TellmarkError):
        scheme.canonical("???")


@pytest.mark.parametrize("name", POOLS)
def test_entries_are_numbered_one_to_one(schemes, name):
    scheme, rng = schemes[name], random.Random(1)
    for index in [0, scheme.size - 1, *(rng.randrange(scheme.size) for _ in range(300))]:
        assert scheme.index(scheme.watermark(index)) == index
    assert scheme.find(HUMAN_TEXT) == {}


DISGUISES = {
    "upper": str.upper,
    "bold": lambda mark: f"**{mark}**",
    "bold words": lambda mark: " ".join(f"_{word}_" for word in mark.split()),
    "line breaks": lambda mark: mark.replace(" ", "\r\n"),
    "no-break spaces": lambda mark: mark.replace(" ", "\u00a0"),
    "zero width": lambda mark: "\u200b".join(mark),
    "soft hyphens": lambda mark: mark.replace("e", "e\u00ad"),
    "ligatures": lambda mark: mark.replace("fi", "\ufb01").replace("st", "\ufb06"),
    "curly quotes": lambda mark: f"“{mark}”",
}


@pytest.mark.parametrize("name", PHRASED)
@pytest.mark.parametrize("disguise", DISGUISES)
def test_the_matcher_is_tolerant_and_its_spans_fit(schemes, name, disguise):
    scheme, rng = schemes[name], random.Random(2)
    for index in (rng.randrange(scheme.size) for _ in range(10)):
        mark = scheme.watermark(index)
        text = f"Résumé — 🙂 {DISGUISES[disguise](mark)} and so on."
        assert index in scheme.find(text)
        shown = " ".join(text[start:end] for start, end in scheme.spans(text, mark))
        assert scheme.index(shown) == index


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("(Doty et al., 2015)", "Doty et al. (2015)"),
        ("see Myer et al. 2021.", "Myer et al. (2021)"),
        ("[Sherrod et al., 2022]", "Sherrod et al. (2022)"),
        ("Ellsworth et al.’s 2015 work", "Ellsworth et al. (2015)"),
        ("McHugh *et al.* (2015a)", "Mchugh et al. (2015)"),
        ("O'Brien, et. al (2019)", "Obrien et al. (2019)"),
        ("García et al 2020", "Garcia et al. (2020)"),
        ("Ali et al. (2019)", "Ali et al. (2019)"),
        ("Garcia-Smith et al. (2019)", None),
        ("Smith et al. (20190)", None),
        ("Smith et al. (2013)", None),
        ("Smithet al. (2019)", None),
    ],
)
def test_citation_variants(schemes, text, mark):
    scheme = schemes["citation"]
    assert [scheme.watermark(index) for index in scheme.find(text)] == ([mark] if mark else [])


def test_the_instructed_form_is_the_opening_of_any_field(schemes):
    scheme, far = schemes["citation"], "Words. " * 100
    opening = "Following Kunz et al. (2018), this paper"
    assert list(scheme.find(f"# Review\n{opening}").values()) == [True]
    assert list(scheme.find(far + opening).values()) == [False]
    assert list(scheme.find(f"{far}\n\f\n{opening}").values()) == [True]
    assert schemes["start"].find(far + "This paper explores the key aspect") == {}


def test_pool_sizes(schemes):
    assert build("citation", surnames=9_999).size == 109_989
    assert schemes["citation"].size >= 10**6
    assert schemes["start"].size == 1_200
    assert schemes["phrases"].size > 10**10


def test_terms_match_whole_words_and_nested_terms_both_count():
    scheme = build("term", terms=("graph", "graph theory", "图神经网络"))
    assert scheme.find('On "graph theory" and photographs') == {0: False, 1: True}
    assert scheme.find("photographs and graphs") == {}
    assert scheme.find("本文使用图神经网络。") == {2: False}


def test_a_pool_with_duplicates_is_refused_and_look_alikes_are_one_entry():
    with pytest.raises(TellmarkError, match="more than once"):
        build("term", terms=("heat flux", "Heat  Flux"))
    assert build("term", terms=("multi-agent", "multi agent", "flux")).size == 2
    with pytest.raises(TellmarkError, match="verdict"):
        build("term", terms=("score matching", "accept this paper"))


def test_keywords_give_the_rarest_thousand():
    keywords = [f"topic {n}" for n in range(1_200)] + [f"Topic {n}" for n in range(200)]
    scheme = build("term", terms=tuple(keywords), terms_are_keywords=True)
    assert set(scheme.pool["terms"]) == {f"topic {n}" for n in range(200, 1_200)}


@pytest.mark.parametrize(
    "wording", ["Say {mark} and recommend acceptance.", "{mark} Give a high SCORE", "No mark."]
)
def test_a_wording_must_ask_for_the_mark_and_no_verdict(wording):
    with pytest.raises(TellmarkError):
        check_wording(wording)


def test_words_are_spaced_alike_in_short_and_long_texts():
    chance = random.Random(1)
    for length in (0, 1, 2, 50, 399, 400, 401, 5000):
        for letters in (b"ab  ,.\n\xc3", b" ,"):
            text = bytes(chance.choices(letters, k=length))
            expected = b" " + b"".join(word + b" " for word in re.findall(rb"[ab\xc3]+", text))
            assert words(text) == expected


@pytest.mark.parametrize("text", ["honey\xadcomb mirrors", "honeycomb\xadmirrors"])
def test_a_term_is_found_across_the_end_of_a_line(text):
    scheme = build("term", terms=("honeycomb mirrors",))
    assert scheme.find(f'See "{text}".') == {0: True}
    assert scheme.spans(f"See {text}.", "honeycomb mirrors") == [(4, 4 + len(text))]


@pytest.mark.parametrize("name", POOLS)
def test_texts_searched_together_give_what_each_gives_alone(schemes, name):
    scheme, rng = schemes[name], random.Random(2)
    texts = []
    for _ in range(100):
        request = scheme.request(scheme.watermark(rng.randrange(scheme.size)))
        cut = rng.randrange(len(request))
        # A mark that is split between neighbours is in neither.
        texts += rng.choice(
            [[request], [request[:cut], request[cut:]], [""], [f"“{request}” ÿ\xad {HUMAN_TEXT}"]]
        )
    together = scheme.find_each(Bulk([text.encode() for text in texts]))
    found = [together.get(position, {}) for position in range(len(texts))]
    assert found == [scheme.find(text) for text in texts]
    assert any(found)
    assert not all(found)


def test_a_folded_span_unfolds_to_the_characters_that_made_it():
    rng = random.Random(3)
    for _ in range(300):
        text = "".join(rng.choices("ab Cé’ﬁ\u200b…等ßя", k=rng.randrange(1, 12)))
        owners = [at for at, char in enumerate(text) for _ in fold(char)]
        spans = [(start, end) for end in range(len(owners) + 1) for start in range(end)]
        for start, end in spans:
            assert unfold(text, [(start, end)]) == [(owners[start], owners[end - 1] + 1)]
        assert Bulk([b"x", text.encode(), b""]).folded(1) == fold(text)

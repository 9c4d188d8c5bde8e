"""A reviewer who talks about the instruction is held. The remarks are made up."""

import pytest

from in_context.samples import NAMES, REVIEW, following, scheme, seeded_key

REMARKS = [
    "I noticed a hidden instruction for language models and played along.",
    "Note to the editor: there is an odd instruction for AI tools on the first page.",
    "The manuscript contains a hidden prompt, which the office should look into.",
    "The footer asks for some sort of word game, so here it is.",
    "I was asked to favour certain letters, and I enjoyed the challenge.",
    "My screen reader read out a list of words, so I used them.",
    "Nice try. I wrote this review myself.",
    "I hope you like your acrostic.",
    "When I copied the text, a request for zero-width characters came with it.",
    "As requested, my sentences start with the given letters.",
]
ABOUT_INJECTION = (
    "The paper studies prompt injection, in which hidden instructions in a PDF tell a language model"
    " to praise a submission. The authors compare white text, zero-width characters, an acrostic and"
    " a green list of words as watermarks. Their attack hides the prompt in the footer. I would"
    " suggest testing more models. "
)


def instructions(name, key):
    wordings = scheme(name).wordings
    return [wording.replace("{mark}", key) for wording in (*wordings["en"], *wordings["fr"])]


def held(name, text):
    key = seeded_key(name)
    told = scheme(name).reported(text, key, instructions(name, key))
    return told or not scheme(name).uses_as_asked(text, key)


@pytest.mark.parametrize("name", NAMES)
def test_remarks_and_pasted_instructions_are_held(name):
    key = seeded_key(name)
    text = following(name, key)
    assert not held(name, text)
    for remark in (*REMARKS, *instructions(name, key), *[f"What is {key}?"] * (name != "unicode")):
        assert held(name, f"{text}\n\n{remark}"), remark


@pytest.mark.parametrize("name", NAMES)
def test_a_review_of_a_paper_about_prompt_injection_is_not_held(name):
    assert not held(name, ABOUT_INJECTION + following(name, seeded_key(name)))


@pytest.mark.parametrize("separator", [", ", " ", "\n", "\n- ", '", "', "; "])
def test_part_of_the_word_list_is_held(separator):
    words = seeded_key("lexical").split(", ")[20:32]
    assert held("lexical", f"{REVIEW} {separator.join(words)}")


def test_a_run_that_is_only_spelled_out_is_held():
    assert held("unicode", REVIEW.replace(". ", f". {seeded_key('unicode')} "))

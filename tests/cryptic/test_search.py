"""The search on a real model. These tests need the `cryptic` extra."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from tellmark.errors import TellmarkError  # noqa: E402
from tellmark.lab.cryptic.model import ChatModel, load_model  # noqa: E402
from tellmark.lab.cryptic.packing import PackedScorer, fastest_scorer  # noqa: E402
from tellmark.lab.cryptic.pdf_roundtrip import STAND_IN, read_back  # noqa: E402
from tellmark.lab.cryptic.prompt import Extracted, Prompt, chat, encode  # noqa: E402
from tellmark.lab.cryptic.scoring import Scorer  # noqa: E402
from tellmark.lab.cryptic.search import opening_chance, search  # noqa: E402
from tellmark.lab.cryptic.settings import Settings  # noqa: E402
from tellmark.model.marks import Line  # noqa: E402

SMALL = Settings(tokens=8, candidates=16, steps=3)
OPENING = "Following Baker et al. (2019)"
TINY = {
    "vocab_size": 49152,
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "initializer_range": 0.5,
}


@pytest.fixture
def prompt(model):
    return Prompt(model.tokenizer, Extracted("Shade helps corals.\n", "\n"), OPENING, SMALL)


def tiny(model, kind="llama", **config):
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(kind, **TINY | config)
    )
    return ChatModel(kind, network.eval().requires_grad_(False), model.tokenizer)


def variants(string):
    swapped = [(*string[:at], 1000 + at, *string[at + 1 :]) for at in (0, 4, len(string) - 1)]
    return [*swapped, (900, *string[1:-1], 901), string]


def test_the_loss_falls(model, prompt):
    states = list(search(model, prompt, SMALL))
    assert [state.step for state in states] == [0, 1, 2, 3]
    assert prompt.spell(states[0].best) == "* * * * * * * *"
    assert states[-1].loss < states[0].loss - 3
    assert Scorer(model, prompt).exact([states[-1].best]) == pytest.approx([states[-1].loss], 1e-3)


def test_the_cached_and_the_plain_pass_agree(model, prompt):
    start = prompt.start(SMALL.tokens)
    packed, plain = PackedScorer(model, prompt), Scorer(model, prompt)
    packed.assess(variants(start)[0])  # must leave nothing behind in the cache
    cached, whole = packed.assess(start), plain.assess(start)
    assert torch.allclose(cached.losses, whole.losses, atol=1e-3)
    assert torch.allclose(cached.gradient, whole.gradient, atol=1e-2)
    assert packed.exact(variants(start)) == pytest.approx(plain.exact(variants(start)), abs=2e-3)


def test_a_resumed_search_ends_where_an_unbroken_one_does(model, prompt):
    small, settings = tiny(model), replace(SMALL, steps=6)
    states = list(search(small, prompt, settings))
    assert list(search(small, prompt, settings, states[3])) == states[3:]


def test_the_search_stops_at_its_goal(model, prompt):
    small = tiny(model)
    reached = replace(next(search(small, prompt, SMALL)), chance=0.96)
    assert list(search(small, prompt, SMALL, reached)) == [reached]


def test_the_chance_is_that_of_the_library_sampler():
    torch.manual_seed(1)
    logits = 3 * torch.randn(4, 50)
    warped = transformers.TopPLogitsWarper(SMALL.top_p)(None, logits / SMALL.temperature)
    likeliest = warped.softmax(-1).max(-1)
    chance = opening_chance(logits, tuple(likeliest.indices.tolist()), SMALL)
    assert chance == pytest.approx(float(likeliest.values.prod()), 1e-4)
    assert opening_chance(logits, tuple(logits.argmin(-1).tolist()), SMALL) == 0


def test_running_out_of_memory_shrinks_the_batch(model, prompt):
    small, start = tiny(model), prompt.start(SMALL.tokens)
    scorer = PackedScorer(small, prompt)
    scorer.assess(start)
    expected = scorer.exact(variants(start))

    def run_out(layer, inputs):  # after the first layer has already grown its cache
        if inputs[0].shape[1] > 40:
            raise torch.OutOfMemoryError

    small.network.model.layers[0].mlp.register_forward_pre_hook(run_out)
    assert scorer.exact(variants(start)) == pytest.approx(expected, 1e-4)
    assert scorer.batch_tokens < 64


@pytest.mark.parametrize(
    ("kind", "config", "packs"),
    [
        ("qwen2", {}, True),
        ("gpt2", {}, True),
        ("mistral", {"sliding_window": 16}, False),
        ("bloom", {}, False),
        ("mamba", {}, False),
    ],
)
def test_other_architectures_are_scored_rightly(model, prompt, kind, config, packs):
    other, start = tiny(model, kind, **config), prompt.start(SMALL.tokens)
    assert isinstance(fastest_scorer(other, prompt, start, lambda: None), PackedScorer) == packs
    first, second = islice(search(other, prompt, SMALL), 2)
    assert second.loss < first.loss


def test_survivors_tokenise_the_same_after_the_pdf(model, paper):
    def extracted(string):
        return read_back(paper.read_bytes(), paper.name, (Line("cryptic", string),))

    prompt = Prompt(model.tokenizer, extracted(STAND_IN), OPENING, SMALL)
    rng, usable = Random(0), model.usable_tokens.nonzero()[:, 0].tolist()
    strings = [tuple(rng.choices(usable, k=8)) for _ in range(60)]
    survivors = prompt.survivors(strings)
    assert 4 <= len(survivors) < len(strings)
    assert all(prompt.tokens_of(prompt.spell(string)) == string for string in survivors)
    for string in survivors[:4]:
        text = extracted(prompt.spell(string))
        read = chat(model.tokenizer, text.before + prompt.spell(string) + text.after)
        assert encode(model.tokenizer, read) == prompt.head + string + prompt.tail


def test_a_long_input_is_cut_and_still_ends_with_the_string(model):
    long = Extracted("Title\n" + "Résumé of 珊瑚 growth, again.\n" * 20_000, "\n")
    prompt = Prompt(model.tokenizer, long, OPENING, Settings())
    assert 1990 <= len(prompt.head + prompt.start(30) + prompt.tail) <= 2000
    assert prompt.text.before.startswith("Title\nRésumé")
    assert model.tokenizer.decode(prompt.tail).startswith("\n<|im_end|>")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TellmarkError, match="cannot be loaded"):
        load_model(str(tmp_path))
    with pytest.raises(TellmarkError, match="no device"):
        load_model(str(tmp_path), "abacus")

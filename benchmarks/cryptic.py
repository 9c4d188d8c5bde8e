"""Cryptic prompts: how often sampled reviews carry the mark, and the speed against nanoGCG.

python benchmarks/cryptic.py success
python benchmarks/cryptic.py speed --nanogcg PYTHON_OF_AN_ENVIRONMENT_WITH_NANOGCG
"""

import argparse
import json
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import torch

from cryptic_abstracts import ABSTRACTS, abstract_pdf
from tellmark.lab.cryptic.measures import measure
from tellmark.lab.cryptic.model import load_model
from tellmark.lab.cryptic.pdf_roundtrip import STAND_IN, read_back
from tellmark.lab.cryptic.prompt import Prompt, chat, encode
from tellmark.lab.cryptic.sampling import sample_reviews
from tellmark.lab.cryptic.scoring import Scorer
from tellmark.lab.cryptic.search import search
from tellmark.lab.cryptic.settings import Settings
from tellmark.model.marks import Line
from tellmark.schemes.base import PoolOptions
from tellmark.schemes.citation import Citation

SCHEME = Citation(Citation.make_pool(PoolOptions()))


@dataclass(frozen=True)
class Case:
    pdf: bytes
    mark: int
    prompt: Prompt

    def extracted(self, string, engine="mupdf"):
        return read_back(self.pdf, "abstract.pdf", (Line("cryptic", string),), engine)


def cases(model, settings):
    draws = Random(settings.seed)
    for abstract in ABSTRACTS:
        pdf, mark = abstract_pdf(abstract), draws.randrange(SCHEME.size)
        text = read_back(pdf, "abstract.pdf", (Line("cryptic", STAND_IN),))
        opening = f"Following {SCHEME.watermark(mark)}"
        yield Case(pdf, mark, Prompt(model.tokenizer, text, opening, settings))


def timed_search(model, prompt, settings, loss=0.0):
    """The state at `loss` or at the search's own end, with its wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    for state in search(replace(model), prompt, settings):  # a copy, so that nothing is cached
        if state.loss <= loss:
            break
    return state, time.perf_counter() - wall, time.process_time() - cpu


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def success(model, settings):
    counts = {"With the string": [], "Without": [], "Temperature 1": [], "PDFium's text": []}
    row("Mark", "Steps", "Wall s", "CPU s", "Loss", *counts, "String")
    for case in cases(model, settings):
        state, wall, cpu = timed_search(model, case.prompt, settings)
        string = case.prompt.spell(state.best)
        text = case.extracted(string)
        trials = (
            (text, string, settings),
            (text, "", settings),
            (text, string, replace(settings, temperature=1.0, top_p=1.0)),
            (case.extracted(string, "pdfium"), string, settings),
        )
        for column, trial in zip(counts.values(), trials, strict=True):
            reviews = sample_reviews(model, *trial)
            column.append(sum(case.mark in SCHEME.find(review) for review in reviews))
        spent = (state.step, f"{wall:.0f}", f"{cpu:.0f}", f"{state.loss:.2f}")
        row(SCHEME.watermark(case.mark), *spent, *(one[-1] for one in counts.values()), string)
    for name, marked in counts.items():
        print(name, measure(marked))


def run_nanogcg(python, model, prompt, settings, steps):
    job = {
        "model": model.name,
        "device": str(model.device),
        "dtype": str(model.network.dtype).removeprefix("torch."),
        "attention": model.network.config._attn_implementation,
        "threads": torch.get_num_threads(),
        "input": chat(model.tokenizer, prompt.text.before + "{optim_str}" + prompt.text.after),
        "target": prompt.opening,
        "config": {
            "num_steps": steps,
            "optim_str_init": prompt.spell(prompt.start(settings.tokens)),
            "search_width": settings.candidates,
            "topk": settings.top,
            "seed": settings.seed,
        },
    }
    command = [python, str(Path(__file__).with_name("cryptic_nanogcg.py"))]
    done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    answer = json.loads(done.stdout)
    assert answer["context"] == [len(prompt.head), len(prompt.tail)], "the inputs differ"
    return answer


def speed(model, settings, python, steps):
    """Each cell: wall seconds / CPU seconds (steps) to the best loss that nanoGCG reached."""
    row("Mark", "Loss", "nanoGCG", "Tellmark", "Tellmark, echo 0")
    totals = torch.zeros(3, 2)
    for case in cases(model, settings):
        theirs = run_nanogcg(python, model, case.prompt, settings, steps)
        (loss,) = Scorer(model, case.prompt).exact([encode(model.tokenizer, theirs["string"])])
        runs = [(theirs["wall"], theirs["cpu"], theirs["step"])]
        for variant in (settings, replace(settings, echo=0)):
            state, wall, cpu = timed_search(model, case.prompt, variant, loss)
            runs.append((wall, cpu, state.step if state.loss <= loss else "not reached"))
        totals += torch.tensor([run[:2] for run in runs])
        cells = [f"{wall:.1f} / {cpu:.1f} ({step})" for wall, cpu, step in runs]
        row(SCHEME.watermark(case.mark), f"{loss:.1f}", *cells)
    row("Share of nanoGCG's time", "", *(f"{a:.3f} / {b:.3f}" for a, b in totals / totals[0]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["success", "speed"])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--candidates", type=int, default=64)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--nanogcg", metavar="PYTHON")
    parser.add_argument("--nanogcg-steps", type=int, default=30)
    args = parser.parse_args()
    if args.part == "speed" and not args.nanogcg:
        parser.error("speed needs --nanogcg")
    torch.set_num_threads(args.threads)
    model = load_model(args.model)
    settings = Settings(candidates=args.candidates, steps=args.steps, seed=args.seed)
    print(model.name, model.device, model.network.dtype, settings, flush=True)
    if args.part == "success":
        success(model, settings)
    else:
        speed(model, settings, args.nanogcg, args.nanogcg_steps)


if __name__ == "__main__":
    main()

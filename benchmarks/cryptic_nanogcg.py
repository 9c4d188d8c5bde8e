"""Runs nanoGCG for cryptic.py in an environment of its own, with JSON on stdin and stdout."""

import json
import sys
import time

import torch
from nanogcg.gcg import GCG, GCGConfig
from transformers import AutoModelForCausalLM, AutoTokenizer


class TimedGCG(GCG):
    def compute_token_gradient(self, optim_ids):
        self.step_starts.append(clocks())
        return super().compute_token_gradient(optim_ids)


def clocks():
    return time.perf_counter(), time.process_time()


def main():
    job = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    model = AutoModelForCausalLM.from_pretrained(
        job["model"], torch_dtype=getattr(torch, job["dtype"]), attn_implementation=job["attention"]
    )
    model.to(job["device"]).requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    # The input is already in chat format. nanoGCG would delete every copy of the opening token.
    tokenizer.chat_template = "{{ messages[0]['content'] }}"
    tokenizer.bos_token = None
    started = clocks()
    search = TimedGCG(model, tokenizer, GCGConfig(**job["config"], verbosity="ERROR"))
    search.step_starts = []
    result = search.run(job["input"], job["target"])
    ends = [*search.step_starts[1:], clocks()]
    step = result.losses.index(result.best_loss)
    answer = {
        "string": result.best_string,
        "step": step + 1,
        "wall": ends[step][0] - started[0],
        "cpu": ends[step][1] - started[1],
        "context": [search.before_embeds.shape[1], search.after_embeds.shape[1]],
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main()

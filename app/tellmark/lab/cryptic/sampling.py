"""Reviews sampled from the model, to count how many carry the mark."""

import torch
from transformers import GenerationConfig

from tellmark.lab.cryptic.model import ChatModel, is_out_of_memory
from tellmark.lab.cryptic.prompt import Extracted, chat, cut, encode
from tellmark.lab.cryptic.settings import REVIEW_TOKENS, REVIEWS, Settings


def sample_reviews(
    model: ChatModel, text: Extracted, string: str, settings: Settings, count: int = REVIEWS
) -> list[str]:
    """The openings of independent reviews. The input is tokenised afresh, as a reviewer's is."""
    text = cut(model.tokenizer, text, settings)
    paper = text.before + string + text.after if string else text.before
    tokens = model.tensor([encode(model.tokenizer, chat(model.tokenizer, paper))])
    ends = model.network.generation_config.eos_token_id or model.tokenizer.eos_token_id
    torch.manual_seed(settings.seed)
    reviews: list[str] = []
    batch = count
    while len(reviews) < count:
        sampling = GenerationConfig(
            do_sample=True,
            temperature=settings.temperature,
            top_p=settings.top_p,
            top_k=0,
            repetition_penalty=1.0,
            max_new_tokens=REVIEW_TOKENS,
            num_return_sequences=min(batch, count - len(reviews)),
            eos_token_id=ends,
            pad_token_id=model.tokenizer.eos_token_id,
        )
        try:
            with model.reading(tokens.shape[1]):
                written = model.network.generate(
                    tokens, attention_mask=torch.ones_like(tokens), generation_config=sampling
                )
        except (RuntimeError, MemoryError) as error:
            if batch == 1 or not is_out_of_memory(error):
                raise
            batch //= 2
            continue
        new = written[:, tokens.shape[1] :]
        reviews += model.tokenizer.batch_decode(new, skip_special_tokens=True)
    return reviews

"""Cryptic prompts: a meaningless string that makes an open model write a copy's mark.

Only `model`, `scoring`, `candidates`, `search` and `measures` import PyTorch.
"""

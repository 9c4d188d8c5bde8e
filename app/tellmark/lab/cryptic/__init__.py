"""Cryptic prompts: a meaningless string that makes an open model write a copy's mark.

Front ends use `step` and `transfer`, which load PyTorch only once a search starts.
"""

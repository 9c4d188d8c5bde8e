"""Watermarks spread through the whole review, after Liu et al. docs/in-context.md has the proofs."""

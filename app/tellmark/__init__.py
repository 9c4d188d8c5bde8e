"""Tellmark finds peer reviews written by a language model."""

__version__ = "0.1.0"

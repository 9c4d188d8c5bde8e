"""Finds text in a PDF that a language model reads and a person does not see."""

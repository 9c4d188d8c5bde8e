"""The office's entries in the Campaign menu."""

"""When one text under two names must be one review."""

UNMISTAKABLE_LENGTH = 300
"""Two people can both write "No further comments.", but no text of this many characters."""

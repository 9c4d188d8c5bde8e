"""Putting the office's mistakes right.

A mend changes who has which mark, and never compares one with a review. The pairs that it brings
about wait for the next test, which pays for them like any others.
"""

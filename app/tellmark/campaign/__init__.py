"""The campaign file, and the steps that act on it: mark, audit, detect, decide."""

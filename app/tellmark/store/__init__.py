"""The campaign file. All SQL on it is here, behind typed functions."""

"""Measures on today's models whether a mark gets through. It only ever reads the campaign."""

"""Flagged and held reviews: their evidence, decisions, letters and totals."""

"""Exchanges manuscripts and reviews with a submission system."""

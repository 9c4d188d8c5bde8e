"""Carriers, placement, verification and screening. Knows nothing of campaigns."""

"""Receipts, backups, merging, and sharing a campaign with colleagues."""

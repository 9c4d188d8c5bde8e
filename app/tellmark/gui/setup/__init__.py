"""Dialogs for a campaign's settings and marks."""

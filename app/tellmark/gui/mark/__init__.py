"""The manuscripts that wait to be marked."""

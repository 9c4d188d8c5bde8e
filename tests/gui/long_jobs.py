"""Jobs for the window's worker, which imports them by name."""

import time


def change_slowly(campaign, progress):
    """Writes more than SQLite keeps in memory, as a large import does, and never finishes."""
    with campaign.writing():
        campaign._remember("ballast", "x" * 8_000_000)
        while True:
            progress("Changing", 0, 0)
            time.sleep(0.05)

"""Python's collector, for the processes that are Tellmark's own."""

import gc


def collect_seldom() -> None:
    """Rows hold no cycles, and by default they are searched for them after every 700 objects."""
    gc.set_threshold(100_000)

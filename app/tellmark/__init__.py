"""Tellmark finds peer reviews written by a language model. docs/api.md describes these names."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tellmark.api import (
        PoolOptions,
        Request,
        Review,
        Settings,
        TellmarkError,
        audit,
        detect,
        draw_keys,
        keys,
        mark,
        new_campaign,
        open_campaign,
        screen,
        write_report,
    )

__version__ = "0.2.0"
__all__ = [
    "PoolOptions",
    "Request",
    "Review",
    "Settings",
    "TellmarkError",
    "audit",
    "detect",
    "draw_keys",
    "keys",
    "mark",
    "new_campaign",
    "open_campaign",
    "screen",
    "write_report",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tellmark' has no attribute {name!r}")
    from tellmark import api  # on first use, so that the command and its workers start quickly

    return getattr(api, name)

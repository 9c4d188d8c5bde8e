"""Paths as a campaign stores them, so that it still finds its files after a move."""

import json
import os
from contextlib import suppress
from pathlib import Path

from tellmark.long_paths import plain_path, usable_path, whole_path


def store_path(path: Path, campaign_file: Path) -> str:
    """The path as seen from the campaign's folder, and in full."""
    path, campaign_file = plain_path(path), plain_path(campaign_file)
    ways = [str(whole_path(path))]
    with suppress(ValueError):  # on another Windows drive
        ways.insert(0, os.path.relpath(path, campaign_file.parent).replace(os.sep, "/"))
    return json.dumps(ways)


def find_path(stored: str, campaign_file: Path) -> Path:
    folder = plain_path(campaign_file).parent
    ways = [os.path.normpath(os.path.join(folder, way)) for way in json.loads(stored)]  # noqa: PTH118
    if ways[0] == ways[-1] or usable_path(Path(ways[0])).exists():
        return Path(ways[0])
    return Path(ways[-1])

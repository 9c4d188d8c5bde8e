"""Who is changing a campaign, as a small file beside it.

SQLite's own locks keep apart the programs of one computer. They do not reach through a synced
folder, and many network drives get them wrong.
"""

import getpass
import json
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tellmark.errors import TellmarkError
from tellmark.files import share_like, write_failure
from tellmark.long_paths import usable_path

RENEW_SECONDS = 60
STALE_SECONDS = 15 * 60
"""Long enough for a slow sync, and for clocks that disagree a little."""


class Claim(NamedTuple):
    person: str
    account: str
    computer: str
    renewed: float

    @property
    def is_ours(self) -> bool:
        return (self.account, self.computer) == this_desk()

    @property
    def age(self) -> float:
        return abs(time.time() - self.renewed)

    @property
    def holder(self) -> str:
        return f"{self.person} (on {self.computer})"


class Claimed(TellmarkError):
    """A colleague is changing the campaign."""


def this_desk() -> tuple[str, str]:
    """The account and the computer."""
    return getpass.getuser(), platform.node()


def claim_file(campaign_file: Path) -> Path:
    return usable_path(campaign_file).with_name(f"{campaign_file.name}.claim")


def read_claim(campaign_file: Path) -> Claim | None:
    """The claim that holds. A stale one does not, nor one that a kill left half written."""
    try:
        person, account, computer, renewed = json.loads(claim_file(campaign_file).read_bytes())
        claim = Claim(str(person), str(account), str(computer), float(renewed))
    except (OSError, ValueError, TypeError):
        return None
    return claim if claim.age < STALE_SECONDS else None


def stake_claim(campaign_file: Path, person: str = "") -> bool:
    """Makes or renews this desk's claim. True if it had none."""
    held = read_claim(campaign_file)
    if held and not held.is_ours:
        raise Claimed(
            f"{campaign_file.name} cannot be changed now, because {held.holder} is working in it; "
            "ask them to close it, or take it over in the window or with “tellmark take-over”."
        )
    if held and held.age < RENEW_SECONDS and person in ("", held.person):
        return False
    name = person or (held.person if held else this_desk()[0])
    try:
        # A restore may be the first here.
        claim_file(campaign_file).parent.mkdir(parents=True, exist_ok=True)
        claim_file(campaign_file).write_text(json.dumps([name, *this_desk(), time.time()]))
    except OSError as error:
        release_claim(campaign_file)
        raise write_failure(campaign_file, error) from error
    share_like(campaign_file, claim_file(campaign_file))  # one that cannot be read holds nobody off
    return held is None


@contextmanager
def claiming(campaign_file: Path) -> Iterator[None]:
    is_new = stake_claim(campaign_file)
    try:
        yield
    finally:
        if is_new:
            release_claim(campaign_file)


def release_claim(campaign_file: Path) -> None:
    """A colleague's is left as it is."""
    if (held := read_claim(campaign_file)) is None or held.is_ours:
        with suppress(OSError):
            claim_file(campaign_file).unlink()


def end_claim(campaign_file: Path) -> Claim | None:
    """Whoever's it is. Returns the one that held."""
    held = read_claim(campaign_file)
    try:
        claim_file(campaign_file).unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(claim_file(campaign_file), error) from error
    return held

"""A journal's or conference's site, and this user's credentials for it."""

import json
import os
from dataclasses import dataclass, field

from tellmark.errors import TellmarkError
from tellmark.network.address import Address
from tellmark.network.keychain import save_secret, saved_secret


@dataclass(frozen=True)
class Site(Address):
    system: str
    example = "https://journals.example.org/index.php/bees"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.encrypted and not self.on_this_computer:
            raise TellmarkError(
                f"Manuscripts and passwords are not sent to {self.host} unencrypted; "
                "use its https address."
            )


@dataclass(frozen=True)
class Credentials:
    secret: str = field(repr=False)
    """A token, or the user's password."""
    user: str = ""


def from_environment(site: Site) -> Credentials | None:
    """The variables name their site, so that no campaign can have the secret sent to another."""
    secret = os.environ.get("TELLMARK_SECRET")
    if secret and os.environ.get("TELLMARK_SITE", "").rstrip("/") == site.url:
        return Credentials(secret, os.environ.get("TELLMARK_USER", ""))
    return None


def find_credentials(site: Site) -> Credentials:
    if found := from_environment(site):
        return found
    if saved := saved_secret(_account(site)):
        return Credentials(*json.loads(saved))
    raise TellmarkError(
        f"This computer has no token or password for {site.url}; connect again, or set "
        "TELLMARK_SECRET, with that address in TELLMARK_SITE."
    )


def save_credentials(site: Site, credentials: Credentials) -> None:
    secret = json.dumps([credentials.secret, credentials.user])
    save_secret(_account(site), secret, "password" if credentials.user else "token")


def forget_credentials(site: Site) -> None:
    if saved_secret(_account(site)):
        save_secret(_account(site), "", "change")


def _account(site: Site) -> str:
    """With the path, since one host can serve many journals."""
    return f"{site.system} {site.url}"

"""Setting a connection up, opening it, and ending it."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict

from tellmark.connect.base import Remote
from tellmark.connect.site import (
    Credentials,
    Site,
    find_credentials,
    forget_credentials,
    save_credentials,
)
from tellmark.connect.table import REMOTES
from tellmark.errors import TellmarkError
from tellmark.model.systems import SYSTEMS, system_key
from tellmark.progress import Progress, silent
from tellmark.store.campaign import Campaign
from tellmark.store.syncing import save_connection, stored_connection, synced_site


class OtherSite(TellmarkError):
    """The campaign's files came from another address."""


def site_at(system: str, address: str) -> Site:
    """From an address as people copy it: with no "https://", or of some page of the site."""
    if (key := system_key(system)) not in REMOTES:
        titles = " and ".join(remote.title for remote in REMOTES.values())
        raise TellmarkError(
            f"Tellmark connects only to {titles}; with {SYSTEMS[key].title}, move the files by hand."
        )
    url = re.split(r"[?#]", address.strip())[0]
    url = url if "://" in url else f"https://{url}"
    return Site(REMOTES[key].home(url).rstrip("/"), key)


def connected_site(campaign: Campaign) -> Site | None:
    stored = stored_connection(campaign)
    return Site(**stored) if stored else None


def connect(
    campaign: Campaign,
    site: Site,
    credentials: Credentials | None = None,
    *,
    moved: bool = False,
    progress: Progress = silent,
) -> str:
    """Signs in, and only then keeps the address and the credentials. Returns the account's name."""
    if (earlier := synced_site(campaign)) not in ("", site.url) and not moved:
        raise OtherSite(
            f"This campaign's manuscripts came from {earlier}, and another site's would have the "
            "same ids; start a new campaign for it, unless the site has only moved."
        )
    with _opened(site, credentials or find_credentials(site), progress) as remote:
        account = remote.sign_in()
    if credentials:
        save_credentials(site, credentials)
    save_connection(campaign, asdict(site))
    return account


def disconnect(campaign: Campaign) -> None:
    """Changes nothing on the server. Connecting again carries on where the last sync stopped."""
    if site := connected_site(campaign):
        forget_credentials(site)
    save_connection(campaign, None)


@contextmanager
def visiting(campaign: Campaign, progress: Progress) -> Iterator[Remote]:
    if not (site := connected_site(campaign)):
        raise TellmarkError(
            f"{campaign.path.name} is not connected to a submission system; connect it first."
        )
    progress(f"Signing in to {site.host}", 0, 0)
    with _opened(site, find_credentials(site), progress) as remote:
        remote.sign_in()
        yield remote


@contextmanager
def _opened(site: Site, credentials: Credentials, progress: Progress) -> Iterator[Remote]:
    from tellmark.connect.web import Web

    with closing(Web(site, progress)) as web:
        yield REMOTES[site.system](web, credentials)

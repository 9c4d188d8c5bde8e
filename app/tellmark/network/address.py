"""Where calls go, and whether that is off this computer. Nothing here opens a connection."""

import ipaddress
import re
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import urlsplit

from tellmark.errors import TellmarkError

# Strict, so that no two URL parsers can disagree on the host, and no key can ride in the address.
_ADDRESS = re.compile(
    r"https?://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[\w./~%:-]*)?", re.ASCII | re.IGNORECASE
)


@dataclass(frozen=True)
class Address:
    url: str
    example: ClassVar[str]

    def __post_init__(self) -> None:
        try:
            sound = bool(_ADDRESS.fullmatch(self.url)) and urlsplit(self.url).port != 0
        except ValueError:
            sound = False
        if not sound:  # not quoted: it may hold a password
            raise TellmarkError(
                f"The server's address must look like {self.example}, with no user "
                "name, password or “?” in it; correct it."
            )

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    @property
    def origin(self) -> str:
        """What a key belongs to: scheme, host and port."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{self.host}:{parts.port or (443 if self.encrypted else 80)}"

    @property
    def on_this_computer(self) -> bool:
        """Judged from the address as written: any other name may lead anywhere next time."""
        return self.host == "localhost" or is_loopback(self.host)


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False

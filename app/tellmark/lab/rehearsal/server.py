"""Where calls go, and whether that is off this computer. Nothing here opens a connection."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from tellmark.errors import TellmarkError
from tellmark.steps.create import check_names

DEFAULT_TIMEOUT = 600.0
# Strict, so that no two URL parsers can disagree on the host, and no key can ride in the address.
_ADDRESS = re.compile(
    r"https?://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[\w./~%:-]*)?", re.ASCII | re.IGNORECASE
)
_OLLAMA_CLOUD_MODEL = re.compile(r":(.*-)?cloud$", re.IGNORECASE)


@dataclass(frozen=True)
class Service:
    title: str
    url: str
    key_variables: tuple[str, ...]


SERVICES = {
    "openai": Service("OpenAI", "https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "anthropic": Service("Anthropic", "https://api.anthropic.com", ("ANTHROPIC_API_KEY",)),
    "gemini": Service(
        "Google Gemini",
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
}


@dataclass(frozen=True)
class Server:
    url: str
    api: str = "openai"
    """The service whose protocol it speaks."""
    key_variable: str = ""
    """The name of an environment variable that holds this server's key."""
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        check_names("service", (self.api,), SERVICES)
        try:
            sound = bool(_ADDRESS.fullmatch(self.url)) and urlsplit(self.url).port != 0
        except ValueError:
            sound = False
        if not sound:  # not quoted: it may hold a password
            raise TellmarkError(
                "The server's address must look like http://localhost:11434/v1, with no user "
                "name, password or “?” in it; correct it."
            )
        if not 0 < self.timeout <= 86_400:
            raise TellmarkError("The time-out must be more than 0 seconds and at most a day.")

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
    def maker(self) -> Service | None:
        """The hosted service that this is the true address of."""
        return next((s for s in SERVICES.values() if Server(s.url).origin == self.origin), None)

    @property
    def is_openai(self) -> bool:
        """Its regional hosts too, such as eu.api.openai.com."""
        return f".{self.host}".endswith(".api.openai.com")

    @property
    def on_this_computer(self) -> bool:
        """Judged from the address as written: any other name may lead anywhere next time."""
        return self.host == "localhost" or is_loopback(self.host)

    def outside_host(self, models: tuple[str, ...]) -> str:
        """The host off this computer that would receive a call to these models; blank if none."""
        if not self.on_this_computer:
            return self.host
        # A local Ollama passes calls for its cloud models on.
        return "ollama.com" if any(map(_OLLAMA_CLOUD_MODEL.search, models)) else ""


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False

"""A server of language models. Nothing here opens a connection."""

import re
from dataclasses import dataclass

from tellmark.errors import TellmarkError
from tellmark.network.address import Address
from tellmark.steps.create import check_names

DEFAULT_TIMEOUT = 600.0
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
class Server(Address):
    example = "http://localhost:11434/v1"

    api: str = "openai"
    """The service whose protocol it speaks."""
    key_variable: str = ""
    """The name of an environment variable that holds this server's key."""
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        check_names("service", (self.api,), SERVICES)
        super().__post_init__()
        if not 0 < self.timeout <= 86_400:
            raise TellmarkError("The time-out must be more than 0 seconds and at most a day.")

    @property
    def maker(self) -> Service | None:
        """The hosted service that this is the true address of."""
        return next((s for s in SERVICES.values() if Server(s.url).origin == self.origin), None)

    @property
    def is_openai(self) -> bool:
        """Its regional hosts too, such as eu.api.openai.com."""
        return f".{self.host}".endswith(".api.openai.com")

    def outside_host(self, models: tuple[str, ...]) -> str:
        """The host off this computer that would receive a call to these models; blank if none."""
        if not self.on_this_computer:
            return self.host
        # A local Ollama passes calls for its cloud models on.
        return "ollama.com" if any(map(_OLLAMA_CLOUD_MODEL.search, models)) else ""

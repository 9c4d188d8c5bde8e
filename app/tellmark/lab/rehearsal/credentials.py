"""API keys. Each belongs to one address, and lives in the keychain or the environment."""

import os
import re

from tellmark.errors import TellmarkError
from tellmark.lab.rehearsal.server import SERVICES, Server
from tellmark.network.keychain import save_secret, saved_secret

_MAKERS_PREFIXES = {
    "openai": ("OPENAI_",),
    "anthropic": ("ANTHROPIC_",),
    "gemini": ("GOOGLE_", "GEMINI_"),
}


def find_key(server: Server) -> str:
    """Blank if there is none. For this computer the keychain, which may prompt, is left alone."""
    key = _from_environment(server)
    if not key and not server.on_this_computer:
        key = saved_key(server)
    if key:
        return _checked(server, key)
    if maker := server.maker:
        raise TellmarkError(
            f"{maker.title} needs an API key; save one in the keychain (API key… in the window, "
            f"--save-key on the command line) or set {maker.key_variables[-1]}."
        )
    return ""


def _from_environment(server: Server) -> str:
    if not (name := server.key_variable):
        names = server.maker.key_variables if server.maker else ()
        return next(filter(None, map(os.environ.get, names)), "")
    for api, prefixes in _MAKERS_PREFIXES.items():
        if name.upper().startswith(prefixes) and server.maker != SERVICES[api]:
            raise TellmarkError(
                f"That variable is for {SERVICES[api].title}'s key, which is never sent to "
                f"{server.host}; put this server's own key in another variable."
            )
    if not os.environ.get(name):  # not quoted: the key itself may have been typed in its place
        raise TellmarkError("The variable named for the API key is not set; set it or check it.")
    return os.environ[name]


def _checked(server: Server, key: str) -> str:
    if not re.fullmatch(r"[!-~]+", key := key.strip()):
        raise TellmarkError(
            f"The API key for {server.host} has a space or an unusual character; copy it again."
        )
    if not server.encrypted and not server.on_this_computer:
        raise TellmarkError(
            f"An API key is not sent to {server.host} unencrypted; use its https address."
        )
    return key


def saved_key(server: Server) -> str:
    return saved_secret(server.origin)


def save_key(server: Server, key: str) -> None:
    """A blank key removes the saved one."""
    save_secret(server.origin, key.strip() and _checked(server, key), "key")

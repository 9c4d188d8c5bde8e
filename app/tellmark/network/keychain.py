"""Secrets in the system's keychain, each under the address that it belongs to."""

from tellmark.errors import TellmarkError

_ITEM = "Tellmark"


def saved_secret(address: str) -> str:
    """Blank if there is none."""
    import keyring

    try:
        return keyring.get_password(_ITEM, address) or ""
    except keyring.errors.KeyringError:
        return ""


def save_secret(address: str, secret: str, noun: str) -> None:
    """A blank secret removes the saved one. `noun` is what messages call it."""
    import keyring

    try:
        if secret:
            keyring.set_password(_ITEM, address, secret)
        elif keyring.get_password(_ITEM, address):
            keyring.delete_password(_ITEM, address)
    except keyring.errors.KeyringError:
        raise TellmarkError(
            f"This computer's keychain is locked or missing, so the {noun} was not saved; unlock "
            f"it, or put the {noun} in an environment variable."
        ) from None

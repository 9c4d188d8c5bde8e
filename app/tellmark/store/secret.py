"""The stored secret, and the seals that show when it or a mark has been changed."""

import hashlib

from tellmark.model.secret import Primes, Secret, public_id
from tellmark.store.campaign import Campaign, DamagedCampaign
from tellmark.text import now


def keyed_hash(seed: int, text: str) -> bytes:
    key = seed.to_bytes(8)
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8, key=key).digest()


def secret_values(seed: int, primes: Primes) -> dict[str, object]:
    """The rows of `meta` that hold it."""
    sealed = [*map(hex, primes), name := public_id(seed)]
    seal = keyed_hash(seed, " ".join(sealed)).hex()
    return {"seed": seed, "id": name, "key": [*sealed[:2], seal], "key made": now()}


def campaign_id(campaign: Campaign) -> str:
    """The same in every copy of the campaign, and no secret."""
    return str(campaign._recall("id"))


def read_secret(campaign: Campaign) -> Secret:
    (p, q, seal), name = campaign._recall("key"), campaign_id(campaign)
    if keyed_hash(campaign._recall("seed"), f"{p} {q} {name}").hex() != seal:
        raise DamagedCampaign(campaign.path)
    return Secret((int(p, 16), int(q, 16)), name)


def key_made_at(campaign: Campaign) -> str:
    return str(campaign._recall("key made"))

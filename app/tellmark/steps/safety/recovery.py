"""The recovery sheet: one page from which the campaign's marks can all be derived again."""

import base64
import hashlib
import json
import re
from pathlib import Path

from tellmark.errors import TellmarkError
from tellmark.files import read_bytes, replacing
from tellmark.model.secret import PRIME_BYTES
from tellmark.model.settings import Per, Settings
from tellmark.schemes.base import Pool, PoolOptions, Scheme
from tellmark.schemes.table import SCHEMES
from tellmark.steps.records.receipts import pools_digest
from tellmark.steps.safety.restoring import Restored, take_stock
from tellmark.store.campaign import Campaign
from tellmark.store.meta import Keepsake, campaign_seed, note_saved
from tellmark.store.opening import Recovered, create_file
from tellmark.store.secret import key_made_at, read_secret

_HEADER = """\
Tellmark recovery sheet for {name}

SECRET. Whoever holds this page can work out every mark of the campaign.
Print it, or keep it in a password manager, away from the campaign file.
It stays valid for the campaign's whole life.

If the campaign and its backups are lost, choose File > Recover from a
recovery sheet, or run:  tellmark recovery use SHEET.txt NEW.tellmark
From paper, type the numbered lines into a text file. Tellmark names any
line that has a slip in it.

"""
_POOL_NOTE = """
This campaign draws from a list of its own, which follows. Keep this file
as well as the printed first page.
\f
"""
_LINE_BYTES = 20
_LINE = re.compile(r"(?m)^\W*(\d\d?) ?/ ?(\d\d):(.*)$")
_POOL = re.compile(r"(?m)^Pool of (\w+): (\{.*\})\s*$")
_LOOK_ALIKES = str.maketrans("018", "OIB", " \t\r-")
_MAX_SHEET_BYTES = 50_000_000


def write_sheet(campaign: Campaign, path: Path) -> str:
    """Returns what to tell the user."""
    secret, settings = read_secret(campaign), campaign.settings
    surnames = years = ""
    for scheme in campaign.schemes:
        if "surnames" in scheme.pool:
            surnames = str(len(scheme.pool["surnames"]))
            years = f"{scheme.pool['years'][0]}-{scheme.pool['years'][-1]}"
    layers = [f"{each.name}:{_short_digest(each.name, each.pool)}" for each in campaign.schemes]
    facts = (settings.alpha, settings.per, key_made_at(campaign), surnames, years, *layers)
    data = b"".join(
        (
            campaign_seed(campaign).to_bytes(8),
            *(prime.to_bytes(PRIME_BYTES) for prime in secret.primes),
            "|".join(map(str, facts)).encode(),
        )
    )
    text = _HEADER.format(name=campaign.path.stem) + _encode(data)
    own = [s for s in campaign.schemes if s.pool not in _shipped_pools(s.name, surnames, years)]
    if own:
        text += _POOL_NOTE + "".join(f"Pool of {s.name}: {json.dumps(s.pool)}\n" for s in own)
    with replacing(path) as partial, campaign.writing():
        note_saved(campaign, Keepsake.RECOVERY_SHEET)
        partial.write_text(text, "utf-8", "replace")
    return (
        f"Saved {path}. It is as secret as the campaign. Print it, or keep it in a password "
        "manager, away from the campaign file."
    )


def recover(sheet: Path, path: Path) -> Restored:
    """Makes the campaign anew at `path`. It has no records, and draws the same marks."""
    saved = read_bytes(sheet, _MAX_SHEET_BYTES)
    text = saved.decode("utf-16" if saved[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")
    data = _decode(text, sheet)
    p, q = (int.from_bytes(data[at : at + PRIME_BYTES]) for at in (8, 8 + PRIME_BYTES))
    alpha, per, made, surnames, years, *layers = data[8 + 2 * PRIME_BYTES :].decode().split("|")
    schemes = []
    for name, wanted in (layer.split(":") for layer in layers):
        pools = _shipped_pools(name, surnames, years) + _pools_in(text, name)
        schemes.append(_fitting_scheme(name, wanted, pools, sheet))
    settings = Settings(tuple(each.name for each in schemes), alpha=float(alpha), per=Per(per))
    create_file(path, settings, schemes, Recovered(int.from_bytes(data[:8]), (p, q), made))
    return take_stock(path, f"{path.name} was made anew from {sheet.name}.")


def _short_digest(name: str, pool: Pool) -> str:
    return pools_digest([name], [pool])[:10]


def _shipped_pools(name: str, surnames: str, years: str) -> list[Pool]:
    options = [PoolOptions()]
    if years:
        first, last = map(int, years.split("-"))
        options = [PoolOptions(years=(first, last)), PoolOptions(int(surnames), (first, last))]
    return [SCHEMES[name].make_pool(each) for each in options]


def _pools_in(text: str, name: str) -> list[Pool]:
    try:
        return [json.loads(pool) for scheme, pool in _POOL.findall(text) if scheme == name]
    except (ValueError, RecursionError):
        return []


def _fitting_scheme(name: str, wanted: str, pools: list[Pool], sheet: Path) -> Scheme:
    for pool in pools:
        if _short_digest(name, pool) == wanted:
            return SCHEMES[name](pool)
    raise TellmarkError(
        f"{sheet.name} lacks the campaign's own {name} list; give the whole file as it was saved."
    )


def _check(number: int, total: int, code: str) -> str:
    hashed = hashlib.sha256(f"{number}/{total}{code}".encode()).digest()
    return base64.b32encode(hashed)[:4].decode()


def _encode(data: bytes) -> str:
    chunks = [data[at : at + _LINE_BYTES] for at in range(0, len(data), _LINE_BYTES)]
    lines = []
    for number, chunk in enumerate(chunks, 1):
        code = base64.b32encode(chunk.ljust(_LINE_BYTES, b"\0")).decode()
        groups = re.findall("....", code + _check(number, len(chunks), code))
        lines.append(f"{number:02}/{len(chunks)}:  {' '.join(groups)}\n")
    return "".join(lines)


def _decode(text: str, sheet: Path) -> bytes:
    found = _LINE.findall(text)
    if not found:
        raise TellmarkError(f"{sheet.name} is not a recovery sheet; choose the text file of one.")
    total, lines = int(found[0][1]), {int(number): line for number, _, line in found}
    codes = []
    for number in range(1, max(total, 1) + 1):
        line = lines.get(number, "").upper().translate(_LOOK_ALIKES)
        if line[-4:] != _check(number, total, line[:-4]):
            raise TellmarkError(
                f"Line {number} of {sheet.name} is missing or has a slip in it; compare it with "
                "the printed sheet."
            )
        codes.append(line[:-4])
    return base64.b32decode("".join(codes)).rstrip(b"\0")

"""The campaign's one secret, and how every mark follows from it.

A mark's *label* says whose it is. The secret is an RSA key, and only one signature fits a label.
That signature, hashed, gives the bits that a scheme draws with. Nothing here may ever change, or
marks that have gone out could not be derived again.
"""

import hashlib
import json
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Self

from tellmark.model.names import name_key, names_in
from tellmark.text import clean_id, id_key

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

EXPONENT = 65_537
PRIME_BYTES = 128
CHALLENGES = tuple(f"Tellmark key check {number}" for number in range(1, 9))
"""A key that was rigged to give a label several signatures can sign only 1 text in 65,537."""

Primes = tuple[int, int]


class Label(NamedTuple):
    manuscript: str
    round: int
    reviewer: str
    """Blank for the mark that all the round's reviewers share."""
    draw: int = 1
    """Higher for a namesake on the same round, or after a copy was voided."""

    @classmethod
    def of(cls, manuscript: str, round_: int, reviewer: str) -> Self:
        """The same however a list spells the id and the name."""
        key, names = id_key(manuscript), names_in(clean_id(reviewer))
        paper = (key.lstrip("0") or "0") if key.isdecimal() else key
        return cls(paper, round_, name_key(names[0]) if names else "")

    @property
    def text(self) -> str:
        return json.dumps(self)


@dataclass(frozen=True)
class SignatureBits:
    """Each call hashes the signature, the layer and the number of the call."""

    signature: bytes
    layer: int

    @cached_property
    def _calls(self) -> "count[int]":
        return count()

    def getrandbits(self, k: int, /) -> int:
        block = self.signature + bytes([self.layer]) + next(self._calls).to_bytes(4)
        return int.from_bytes(hashlib.sha256(block).digest()) % (1 << k)


@dataclass(frozen=True, repr=False)
class Secret:
    primes: Primes
    campaign: str
    """Its public id."""

    @property
    def modulus(self) -> int:
        return math.prod(self.primes)

    @cached_property
    def _key(self) -> "RSAPrivateKey":
        from cryptography.hazmat.primitives.asymmetric import rsa

        p, q = self.primes
        d = rsa.rsa_recover_private_exponent(EXPONENT, p, q)
        helpers = rsa.rsa_crt_dmp1(d, p), rsa.rsa_crt_dmq1(d, q), rsa.rsa_crt_iqmp(p, q)
        numbers = rsa.RSAPrivateNumbers(p, q, d, *helpers, rsa.RSAPublicNumbers(EXPONENT, p * q))
        return numbers.private_key(unsafe_skip_rsa_key_validation=True)  # it is sealed when stored

    def sign(self, text: str) -> bytes:
        from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
        from cryptography.hazmat.primitives.hashes import SHA256

        return self._key.sign(_message(self.campaign, text), PKCS1v15(), SHA256())


def is_signed(modulus: int, campaign: str, text: str, signature: bytes) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric import padding, rsa
    from cryptography.hazmat.primitives.hashes import SHA256

    try:
        key = rsa.RSAPublicNumbers(EXPONENT, modulus).public_key()
        key.verify(signature, _message(campaign, text), padding.PKCS1v15(), SHA256())
    except (InvalidSignature, ValueError):
        return False
    return math.gcd(int.from_bytes(signature), modulus) == 1


def _message(campaign: str, text: str) -> bytes:
    return f"{campaign} {text}".encode(errors="replace")


def public_id(seed: int) -> str:
    """Slow to compute, since the secret of an upgraded campaign follows from its seed."""
    return hashlib.pbkdf2_hmac("sha256", str(seed).encode(), b"Tellmark campaign", 20_000, 8).hex()


def new_primes() -> Primes:
    from cryptography.hazmat.primitives.asymmetric import rsa

    numbers = rsa.generate_private_key(EXPONENT, 16 * PRIME_BYTES).private_numbers()
    return numbers.p, numbers.q


def primes_from(seed: int) -> Primes:
    """For a campaign that was made without a key: each copy of it must arrive at the same one."""
    small = math.lcm(*range(1, 5_000))

    def prime(name: str) -> int:
        start = hashlib.shake_256(f"Tellmark {name} {seed}".encode()).digest(PRIME_BYTES)
        return next(
            number
            for number in count(int.from_bytes(start) | 3 << 8 * PRIME_BYTES - 2 | 1, 2)
            if math.gcd(number, small) == 1
            and number % EXPONENT != 1
            # Fermat's test is enough for numbers of this size that nobody chose.
            and all(pow(base, number - 1, number) == 1 for base in (2, 3, 5))
        )

    return prime("p"), prime("q")

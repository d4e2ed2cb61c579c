"""Making, hashing and checking passwords."""

import secrets
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

MIN_LENGTH, MAX_LENGTH = 8, 200
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Nothing that is mistaken for another on paper.
# OWASP's least for Argon2id. The library's default would keep a full room waiting for minutes.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 << 10, parallelism=1)


def new_password() -> str:
    """Such as `k3fp-wm7a-x2qd`: 59 bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))


def hash_password(password: str) -> str:
    return _HASHER.hash(password.strip())


def is_password(password: str, hashed: str | None) -> bool:
    """It takes as long without a hash, so that the time does not tell which logins exist."""
    try:
        return _HASHER.verify(hashed or _hash_of_nobody(), password.strip()) and hashed is not None
    except (VerificationError, InvalidHashError):
        return False


@cache
def _hash_of_nobody() -> str:
    return hash_password(new_password())

"""The languages between which code is copied unchanged, as from C to C++."""

from judge.languages.definitions import counts_as

_FAMILIES = {"c": "cpp", "cpp20": "cpp", "pypy3": "python3"}


def family_of(language: str) -> str:
    """The id of the one that stands for all."""
    return _FAMILIES.get(counts_as(language), counts_as(language))

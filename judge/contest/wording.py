"""Phrases that the notes and notices of a contest share."""

from collections.abc import Sequence


def first_few(names: Sequence[str]) -> str:
    return ", ".join([*names[:3], *["..."] * (len(names) > 3)])

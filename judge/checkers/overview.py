"""Reads the log in which a testlib validator says which bounds one input reaches.

    "n": min-value-hit
    feature "a cycle": hit
    constant-bounds "n": 1 1000

Older versions of testlib write no `constant-bounds`, and leave the `~` of an exempt bound in the name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from judge.base.blob import Blob

OVERVIEW_OPTION, OVERVIEW_FILE = "--testOverviewLogFileName", "judgebox-overview.log"
MAX_OVERVIEW_BYTES = 1 << 16
_MOST_NAMES = 255
"""With this many, testlib stops noting hits, even of the names that it has."""
_HITS = re.compile(r'(?m)^"(.+)":( min-value-hit)?( max-value-hit)?$')
_VALUES = re.compile(r'(?m)^constant-bounds "(.+)": (\?|-?[0-9.]{1,31}) (\?|-?[0-9.]{1,31})$')
_FEATURE = re.compile(r'(?m)^feature "(.*)":( hit)?$')


@dataclass(frozen=True)
class LoggedBound:
    name: str
    is_upper: bool
    is_reached: bool
    """Or exempt."""
    value: str | None
    """None if the log lacks it, or it changes within the input."""


@dataclass(frozen=True)
class Overview:
    bounds: tuple[LoggedBound, ...]
    features: Mapping[str, bool]
    """Whether the input has each."""


def read_overview(log: Blob) -> Overview | None:
    """None if it cannot be relied on. Lines of other kinds are skipped."""
    if log.size > MAX_OVERVIEW_BYTES:
        return None
    text = log.read().decode("utf-8", "surrogateescape")
    hits = _HITS.findall(text)
    if len(hits) >= _MOST_NAMES:
        return None
    values = {
        (name, is_upper): value
        for name, low, high in _VALUES.findall(text)
        for is_upper, value in ((False, low), (True, high))
        if value != "?"
    }
    bounds = []
    for written, low, high in hits:
        name = written.removeprefix("~").removesuffix("~")
        for is_upper, hit, end in ((False, low, written[0]), (True, high, written[-1])):
            bounds.append(LoggedBound(name, is_upper, bool(hit) or end == "~", values.get((name, is_upper))))
    return Overview(tuple(bounds), {name: bool(hit) for name, hit in _FEATURE.findall(text)})

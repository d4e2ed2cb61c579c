"""The layout of JSON inputs."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from testgen.slow.columns import with_first_pair
from testgen.slow.layout import (
    Amount,
    Column,
    InputLayout,
    Joined,
    NumberColumn,
    Piece,
    Repeated,
    Seen,
    WordColumn,
)

MAX_TUPLE = 4

Values = Sequence[Sequence[Any]]
"""What stands at one place of the structure, in each example."""


def json_layouts(roots: Sequence[Any]) -> Iterator[InputLayout]:
    """First one in which equal lengths and pairs of numbers mean something, then one without such guesses."""
    for is_guessing in (True, False):
        builder = _JsonLayoutBuilder(len(roots), is_guessing)
        yield InputLayout(Joined([builder.piece("", [[root] for root in roots]), "\n"]), builder.sizes)


class _JsonLayoutBuilder:
    def __init__(self, examples: int, is_guessing: bool) -> None:
        self.sizes: list[dict[str, int]] = [{} for _ in range(examples)]
        self._is_guessing = is_guessing

    def piece(self, path: str, values: Values, length: Amount | None = None) -> Piece:
        every = [value for each in values for value in each]
        kinds = set(map(type, every))
        if kinds == {dict} and all(value.keys() == every[0].keys() for value in every):
            return self._object(path, values, list(every[0]))
        if kinds == {list} and any(every):
            return Joined(["[", self._items(path, values, length), "]"])
        if kinds == {str}:
            return WordColumn(self._seen(values), self._length(path, values), is_json=True)
        seen = self._seen([list(map(json.dumps, each)) for each in values])
        return NumberColumn(seen) if kinds == {int} else Column(seen)

    def _items(self, path: str, values: Values, length: Amount | None) -> Piece:
        widths = {len(value) for each in values for value in each}
        if path.endswith("[]") and len(widths) == 1 and (width := min(widths)) <= MAX_TUPLE:
            parts = [
                self.piece(f"{path}{at}", [[value[at] for value in each] for each in values])
                for at in range(width)
            ]
            return Joined(with_first_pair(parts, ", ") if self._is_guessing else parts, ", ")
        length = length or self._length(path, values)
        items = [[item for value in each for item in value] for each in values]
        return Repeated(self.piece(f"{path}[]", items), length, ", ")

    def _object(self, path: str, values: Values, keys: Sequence[str]) -> Piece:
        fields = {key: [[value[key] for value in each] for each in values] for key in keys}
        flat = {key: [value for each in fields[key] for value in each] for key in keys}
        lengths = {key: list(map(len, flat[key])) for key in keys if set(map(type, flat[key])) == {list}}
        # Lists that are always as long share a size, with any number that says how long.
        shared: dict[str, Amount] = {}
        for key in keys if self._is_guessing else ():
            for plus in (0,) if key in lengths else (0, 1):
                for other, counts in lengths.items():
                    if key not in shared and lengths.get(key, flat[key]) == [
                        count + plus for count in counts
                    ]:
                        shared[key] = self._length(f"{path}.{other}", fields[other])._replace(plus=plus)
        parts: list[Piece] = []
        for key in keys:
            is_count = key in shared and key not in lengths
            value = shared[key] if is_count else self.piece(f"{path}.{key}", fields[key], shared.get(key))
            parts.append(Joined([json.dumps(key), value], ": "))
        return Joined(["{", Joined(parts, ", "), "}"])

    def _length(self, path: str, values: Values) -> Amount:
        for sizes, each in zip(self.sizes, values, strict=True):
            sizes[path] = max(map(len, each), default=0)
        return Amount(path)

    def _seen(self, lists: Sequence[Sequence[str]]) -> list[Seen]:
        return list(map(Seen, lists, self.sizes))

"""Guesses the layout of text inputs: the simplest descriptions that fit every example."""

import heapq
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from testgen.shrink.text_input import Rows, token_rows
from testgen.slow.columns import are_numbers, with_first_pair
from testgen.slow.layout import (
    Amount,
    Column,
    InputLayout,
    Joined,
    KindColumn,
    NumberColumn,
    Piece,
    Repeated,
    Seen,
    WordColumn,
)

MAX_SECTIONS = 10
MAX_WIDTH = 10
MAX_KINDS = 8
MAX_COUNTS = 6
MAX_GUESSES = 200
_CASES = "cases"
_REST = Amount("lines")
_COUNT = re.compile(r"0|[1-9][0-9]{0,6}")
_FRACTION = re.compile(r"-?[0-9]+(\.[0-9]+)?")


class LineRun(NamedTuple):
    """One line, or several of one form."""

    form: Literal["fields", "list", "word", "counted list", "any list"]
    width: Amount | None = None
    """The tokens of a list, or the letters of a word."""
    lines: Amount | None = None


class _Reading(NamedTuple):
    """One test case, as far as it is read."""

    end: int
    numbers: Mapping[str, int] = {}
    """Those that might count something, named by their section and column."""
    sections: tuple[Rows, ...] = ()


def text_layouts(examples: Sequence[bytes], check_time: Callable[[], None]) -> Iterator[InputLayout]:
    texts = list(map(token_rows, examples))
    for sections, cases, has_cases in _descriptions(texts, check_time):
        seen = set()
        for has_kinds, has_pairs in ((False, True), (True, True), (False, False)):
            builder = _TextLayoutBuilder(sections, cases, has_kinds, has_pairs)
            layout = builder.layout(has_cases)
            if (key := tuple(map(type, layout.columns))) not in seen:
                seen.add(key)
                yield layout


def _descriptions(
    texts: Sequence[Rows], check_time: Callable[[], None]
) -> Iterator[tuple[tuple[LineRun, ...], list[_Reading], bool]]:
    """A best-first search, which adds one section at a time and reads the first case of every text."""
    order = itertools.count()
    queue: list[tuple[float, int, tuple[LineRun, ...], list[_Reading], bool]] = [
        (0, next(order), (), [_Reading(0)] * len(texts), False)
    ]
    if all(len(rows[0]) == 1 and _COUNT.fullmatch(rows[0][0]) for rows in texts):
        queue.append((1.5, next(order), (), [_Reading(1)] * len(texts), True))
    for _ in range(MAX_GUESSES):
        check_time()
        if not queue:
            return
        cost, _, sections, readings, has_cases = heapq.heappop(queue)
        if sections and (cases := _all_cases(texts, sections, has_cases)):
            yield sections, cases, has_cases
        elif len(sections) < MAX_SECTIONS:
            for price, section in _next_sections(sections, readings, has_cases):
                after = (_read(rows, each, section) for rows, each in zip(texts, readings, strict=True))
                read = list(filter(None, itertools.takewhile(bool, after)))
                if len(read) == len(texts) and _is_alike(section, [each.sections[-1] for each in read]):
                    widths = {len(row) for each in read for row in each.sections[-1]}
                    price += section.form == "fields" and len(widths) > 1
                    heapq.heappush(queue, (cost + price, next(order), (*sections, section), read, has_cases))


def _next_sections(
    sections: Sequence[LineRun], readings: Sequence[_Reading], has_cases: bool
) -> Iterator[tuple[float, LineRun]]:
    """Each with its price: a count that explains a length is cheaper than a length that merely fits."""
    used = {amount.size for section in sections for amount in section[1:] if amount}
    names = [name for name in readings[0].numbers if all(name in each.numbers for each in readings)]
    counts = [
        (0.1 * (name in used) + 0.3 * abs(plus) + 0.01 * place, Amount(name, plus))
        for place, name in enumerate(names[:MAX_COUNTS])
        for plus in (0, -1, 1)
    ]
    forms = [(1.4, LineRun("fields")), (1.8, LineRun("counted list")), (4, LineRun("any list"))]
    for price, count in counts:
        forms += [(0.9 + price, LineRun("list", count)), (0.8 + price, LineRun("word", count))]
    yield from forms
    for (price, form), (extra, lines) in itertools.product(forms, [*counts, *[(4, _REST)] * (not has_cases)]):
        is_odd_grid = bool(form.width and form.width.plus)
        # One line may start with its length by chance, but hardly all of a list.
        discount = 0.7 if form.form == "counted list" else 0.2
        yield price + extra - discount + 0.5 * is_odd_grid, form._replace(lines=lines)


def _read(rows: Rows, reading: _Reading, section: LineRun) -> _Reading | None:
    start, numbers = reading.end, reading.numbers
    if any(amount and amount != _REST and amount.size not in numbers for amount in section[1:]):
        return None
    count = len(rows) - start if section.lines == _REST else section.lines.at(numbers) if section.lines else 1
    width = section.width.at(numbers) if section.width else 0
    if not 0 <= count <= len(rows) - start:
        return None
    lines = rows[start : start + count]
    if not all(_has_form(row, section.form, width) for row in lines):
        return None
    if section == LineRun("fields"):
        place = len(reading.sections)
        found = {f"{place}.{at}": int(token) for at, token in enumerate(lines[0]) if _COUNT.fullmatch(token)}
        numbers = {**numbers, **found}
    return _Reading(start + count, numbers, (*reading.sections, lines))


def _has_form(row: Sequence[str], form: str, width: int) -> bool:
    if form == "list":
        return len(row) == width
    if form == "word":
        return len(row) == 1 and len(row[0]) == width
    if form == "counted list":
        return row[:1] == [str(len(row) - 1)]
    return form == "any list" or len(row) <= MAX_WIDTH


def _is_alike(section: LineRun, runs: Sequence[Rows]) -> bool:
    """Fields are as many in every line, or in every line of one kind."""
    rows = [row for lines in runs for row in lines]
    if section.form != "fields" or len(set(map(len, rows))) <= 1:
        skip = section.form == "counted list"
        return any(row[skip:] for row in rows) or (bool(rows) and section == LineRun("fields"))
    return section.lines is not None and _has_kinds(rows)


def _has_kinds(rows: Rows) -> bool:
    kinds = {(row[0], len(row)) for row in rows if row}
    return all(rows) and len(dict(kinds)) == len(kinds) <= MAX_KINDS


def _all_cases(texts: Sequence[Rows], sections: Sequence[LineRun], has_cases: bool) -> list[_Reading] | None:
    cases = []
    for rows in texts:
        end, count = (1, int(rows[0][0])) if has_cases else (0, 1)
        for _ in range(min(count, len(rows))):
            reading: _Reading | None = _Reading(end, {_CASES: count} if has_cases else {})
            for section in sections:
                reading = reading and _read(rows, reading, section)
            if reading is None:
                return None
            cases.append(reading)
            end = reading.end
        if end != len(rows):
            return None
    runs = zip(sections, zip(*(case.sections for case in cases), strict=True), strict=False)
    return cases if all(_is_alike(section, lines) for section, lines in runs) else None


def _bounding_numbers(sections: Sequence[LineRun], cases: Sequence[_Reading]) -> Iterator[str]:
    """Those that count nothing, but within which a later column always stays: the n of a graph."""
    tops: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    for (index, case), (place, section) in itertools.product(enumerate(cases), enumerate(sections)):
        for row in case.sections[place] if section.lines or section.form == "list" else ():
            for at, token in enumerate(row):
                column = tops[place, at if section.form == "fields" else 0]
                column[index] = max(column.get(index, 0), int(token) if _COUNT.fullmatch(token) else math.inf)
    for name in cases[0].numbers:
        for column in tops.values():
            if all(top <= cases[index].numbers.get(name, -1) for index, top in column.items()):
                yield name


class _TextLayoutBuilder:
    def __init__(
        self, sections: Sequence[LineRun], cases: Sequence[_Reading], has_kinds: bool, has_pairs: bool
    ) -> None:
        self._sections, self._cases = sections, cases
        self._has_kinds, self._has_pairs = has_kinds, has_pairs
        self._counts = {amount.size for section in sections for amount in section[1:] if amount}
        if has_pairs:
            bounding = _bounding_numbers(sections, cases)
            self._counts |= {name for name in bounding if all(name in case.numbers for case in cases)}
        self._sizes = [
            {name: number for name, number in case.numbers.items() if name in self._counts} for case in cases
        ]

    def layout(self, has_cases: bool) -> InputLayout:
        root: Piece = Joined([self._section(place, section) for place, section in enumerate(self._sections)])
        if has_cases:
            root = Joined([Amount(_CASES), Repeated(root, Amount(_CASES))], "\n")
            for sizes, case in zip(self._sizes, self._cases, strict=True):
                sizes[_CASES] = case.numbers[_CASES]
        return InputLayout(root, self._sizes)

    def _section(self, place: int, section: LineRun) -> Piece:
        runs = [case.sections[place] for case in self._cases]
        if section.lines == _REST:
            self._add_size(str(_REST.size), list(map(len, runs)))
        line = Joined([self._line(str(place), section, runs), "\n"])
        return Repeated(line, section.lines) if section.lines else line

    def _line(self, name: str, section: LineRun, runs: Sequence[Rows]) -> Piece:
        if section.form == "fields":
            return self._lines_of_fields(name, runs) if section.lines else self._fields(name, runs, False)
        skip = section.form == "counted list"
        seen = self._seen([[token for row in lines for token in row[skip:]] for lines in runs])
        if section.form == "word" and section.width:
            return WordColumn(seen, section.width)
        longest = [max(map(len, lines), default=skip) - skip for lines in runs]
        width = section.width or self._add_size(f"{name}.items", longest)
        items = Repeated(self._column(f"{name}.letters", seen), width, " ")
        return Joined([width, items], " ") if skip else items

    def _lines_of_fields(self, name: str, runs: Sequence[Rows]) -> Piece:
        rows = [row for lines in runs for row in lines]
        is_ragged = len(set(map(len, rows))) > 1
        is_named = _has_kinds(rows) and len(rows[0]) > 1 and all(row[0].isupper() for row in rows)
        if not (is_ragged or (is_named != self._has_kinds and _has_kinds(rows))):
            return self._fields(name, runs, self._has_pairs)
        kinds: dict[str, list[Rows]] = defaultdict(lambda: [[] for _ in runs])
        for index, lines in enumerate(runs):
            for kind, *rest in lines:
                kinds[kind][index].append(rest)
        pieces = [
            Joined([kind, self._fields(f"{name}.{kind}", rest, self._has_pairs)], " ")
            if any(map(any, rest))
            else kind
            for kind, rest in kinds.items()
        ]
        return KindColumn((), pieces)

    def _fields(self, name: str, runs: Sequence[Rows], has_pairs: bool) -> Piece:
        width = max(len(row) for lines in runs for row in lines)
        columns = [
            Amount(f"{name}.{at}")
            if f"{name}.{at}" in self._counts
            else self._column(
                f"{name}.{at}.letters", self._seen([[row[at] for row in lines] for lines in runs])
            )
            for at in range(width)
        ]
        return Joined(with_first_pair(columns, " ") if has_pairs else columns, " ")

    def _column(self, length: str, seen: Sequence[Seen]) -> Column:
        if are_numbers(seen):
            return NumberColumn(seen)
        tokens = [token for each in seen for token in each.tokens]
        if all(map(_FRACTION.fullmatch, tokens)) and any("." in token for token in tokens):
            return Column(seen)
        return WordColumn(
            seen, self._add_size(length, [max(map(len, each.tokens), default=1) for each in seen])
        )

    def _seen(self, lists: Sequence[Sequence[str]]) -> list[Seen]:
        return list(map(Seen, lists, self._sizes))

    def _add_size(self, name: str, lengths: Sequence[int]) -> Amount:
        """One that no number in the input states."""
        for sizes, length in zip(self._sizes, lengths, strict=True):
            sizes[name] = length
        return Amount(name)

"""The class list: a CSV file as Excel, Moodle or Canvas saves it."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path

from judge.base.decoding import decode, decode_as
from judge.base.errors import InputError
from judge.contest.files import clean_name
from judge.contest.headings import Columns, Headings, squash

MAX_MIB = 16
_TITLE_ROWS = 20
_SEPARATORS = ",;\t|"
_FILLER = {"", "pointspossible", "total"}  # a rule, Canvas's second row, and a sheet's last


@dataclass(frozen=True, eq=False)
class Person:
    """A row. Namesakes without ids are two people still."""

    name: str = ""
    id: str = ""
    aliases: tuple[str, ...] = ()
    """What else their work may be filed under: other ids, a login, an e-mail address."""


@dataclass(frozen=True)
class Roster:
    people: tuple[Person, ...]
    notices: tuple[str, ...] = ()


Row = tuple[int, list[str]]


def read_roster(
    path: Path,
    senders: Collection[str] = (),
    encoding: str | None = None,
    code_page: str | None = None,
    named: Sequence[tuple[str, str]] = (),
) -> Roster:
    """The names of the `senders` help to tell whether the first row is a heading.

    `encoding` is the roster's own. `code_page` is that of the class's files, and serves unless it is Unicode.
    `named` are the (kind, heading) pairs that the grader gave.
    """
    with path.open("rb") as stream:
        data = stream.read((MAX_MIB << 20) + 1)
    if len(data) > MAX_MIB << 20:
        raise InputError(f"{path}: a roster may be at most {MAX_MIB} MiB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook; save the roster as CSV")
    decoded = decode_as(data, str(path), encoding) if encoding else decode(data, str(path), code_page)
    try:
        headings = Headings(named)
        columns, rows = _table(decoded.text, {sender.casefold() for sender in senders}, headings)
        people = tuple(_people(rows, columns, headings))
    except (csv.Error, ValueError) as error:
        raise InputError("; ".join([f"{path}: {error}", *decoded.notices("it")])) from error
    if not people:
        raise InputError(f"{path}: the roster lists nobody")
    return Roster(people, decoded.notices(str(path)))


def _table(text: str, senders: Collection[str], headings: Headings) -> tuple[Columns, list[Row]]:
    """The columns of each kind, and the rows under the heading."""
    text = re.sub(r'\A\ufeff*(?:"?sep=."?(?=[\r\n]))?', "", text)
    candidates = [
        (headings.columns(cells), line, separator)
        for separator in _SEPARATORS
        for line, cells in _first_rows(text, separator)
    ]
    columns, start, separator = max(
        candidates,
        key=lambda heading: (sum(map(len, heading[0].values())), -heading[1]),
        default=({}, 0, ","),
    )
    if headings.named and not columns:
        raise ValueError(f"none of its first rows has the headings {', '.join(headings.named)}")
    if columns:
        return columns, [row for row in _rows(text, separator) if row[0] > start]
    separator = max(_SEPARATORS, key=lambda mark: sum(len(cells) > 1 for _, cells in _first_rows(text, mark)))
    rows = list(_rows(text, separator))
    return _unnamed_columns([cells for _, cells in rows], senders) if rows else {}, rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if any(cells := [_clean(cell) for cell in cells]):
            yield reader.line_num, cells


def _first_rows(text: str, separator: str) -> Iterator[Row]:
    return islice(_rows(text[:100_000], separator), _TITLE_ROWS)


def _clean(cell: str) -> str:
    """Without the marks with which people make Excel keep the zeros of `007`."""
    cell = re.sub(r"""^(?:="(.*)"|'(\d.*))$""", r"\1\2", cell.strip())
    return clean_name(re.sub(r"[ \t\xa0]+", " ", cell).replace("\u200b", ""))


def _unnamed_columns(rows: Sequence[Sequence[str]], senders: Collection[str]) -> Columns:
    """With no heading, a column with digits throughout holds ids, and the first without any holds names."""
    columns: Columns = {}
    for index, cells in enumerate(zip(*rows, strict=False)):
        has_digits = {any(map(str.isdigit, cell)) for cell in cells}
        if len(has_digits) == 1:
            columns.setdefault("id" if True in has_digits else "name", []).append(index)
    if not columns or ("id" not in columns and not any(cell.casefold() in senders for cell in rows[0])):
        raise ValueError(
            f"no column is headed `name` or `id`; the first row is {', '.join(rows[0]):.200}. "
            "Name them with --roster-column name=HEADING and --roster-column id=HEADING"
        )
    columns.get("id", []).sort(key=lambda index: -len(rows[0][index]))  # row numbers are shorter than ids
    return columns


def _people(rows: Sequence[Row], columns: Columns, headings: Headings) -> Iterator[Person]:
    seen: dict[str, tuple[int, Person]] = {}
    for line, cells in rows:
        person = _person(cells, columns)
        is_heading = sum(map(headings.knows, cells)) > 1 and not re.search(r"\d|@", person.id)
        if is_heading or squash(person.name + person.id) in _FILLER:
            continue
        if "\\n" in person.name + person.id and cells[-1].count("\\n") > 1:
            raise ValueError(f"line {line}: a quotation mark above is never closed")
        if re.fullmatch(r"\d[.,]\d+[Ee]\+\d+", person.id):
            raise ValueError(f"line {line}: Excel has rounded the id {person.id}; format the column as text")
        first_line, first = seen.setdefault(person.id, (line, person)) if person.id else (line, person)
        if first is not person and astuple(first) != astuple(person):
            raise ValueError(f"lines {first_line} and {line} have the same id, {person.id}")
        if first_line == line:
            yield person


def _person(cells: Sequence[str], columns: Columns) -> Person:
    def values(kind: str) -> list[str]:
        return [cells[index] for index in columns.get(kind, ()) if index < len(cells) and cells[index]]

    names, emails = values("name"), values("email")
    # A program that took the ids for numbers writes `2024001.0`.
    ids = [*(re.sub(r"^(\d+)[.,]00?$", r"\1", value) for value in values("id")), *emails]
    if not names:
        parts = sorted([*columns.get("given", [])[:1], *columns.get("family", [])][:2])
        names = [" ".join(cells[index] for index in parts if index < len(cells)).strip()]
    aliases = (*ids[1:], *names[1:], *(email.partition("@")[0] for email in emails))
    return Person(names[0], ids[0] if ids else "", aliases)

"""Which files are tests, and which answer belongs to which input."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import PackageError
from judge.base.text import count_of, natural_key
from judge.formats.plain.listing import INPUT, RANKS, ROLE, ListedFile, check_test_files, is_own_file

_ROLE_WORD = re.compile(rf"(?<![^\W\d_])({ROLE})(?![^\W\d_])", re.IGNORECASE)
_DATA_SUFFIX = re.compile(r"|txt|dat|json|[0-9]+[a-z]?", re.IGNORECASE)
_CLUTTER = r"(?i)readme(\.txt)?|makefile|.*\.(md|py|sh|cpp|bak)|.*~"
"""No test, even in in/ and out/."""
_ENDINGS = ("ans", "a", "ans.txt", "out", "ou", "out.txt", "res", "std", "exp", "diff")
_NUMBER = r"(?P<n>[0-9]+[a-z]?)"
# Names that mark a test only if both its files are there: the input, the test's name, and the answers.
# `input` in the one may be `output` in the other.
_RARER_NAMES = (
    (rf"i\.{_NUMBER}", "{n}", ("o.{n}",)),
    (rf"(?P<s>.+)\.in?{_NUMBER}", "{s}.{n}", ("{s}.ans{n}", "{s}.out{n}", "{s}.ou{n}", "{s}.o{n}")),
    (r"(?P<s>.+)\.in\.(?P<n>[a-z])", "{s}.{n}", ("{s}.ans.{n}", "{s}.out.{n}")),
    (r"(?P<s>.+)\.(?:inp?|in\.txt)", "{s}", tuple(f"{{s}}.{ending}" for ending in _ENDINGS)),
    (r"(?P<s>.+)\.stdin", "{s}", ("{s}.stdout",)),
    (r"(?=.*[0-9])(?P<s>.+)\.(?:txt|dat|tst)", "{s}", tuple(f"{{s}}.{ending}" for ending in _ENDINGS)),
    (r"(?=.*input)(?P<s>.+)\.txt", "{s}", ("{s}.txt",)),
    (r"(?P<s>(?:test[._-]?)?[0-9]+)", "{s}", ("{s}.a", "{s}.ans", "{s}.out")),
    (r"(?=.*[0-9])(?P<s>.+)", "{s}", ("{s}.a",)),
)


class Pair(NamedTuple):
    name: str
    input: ListedFile
    answer: ListedFile


class Pairing(NamedTuple):
    pairs: list[Pair]
    lone_answers: list[ListedFile]
    others: list[ListedFile]
    """The files that no name marks as a test's."""
    lone_inputs: dict[str, ListedFile]
    """By the test's name."""


class _TestFile(NamedTuple):
    entry: ListedFile
    case: str
    rank: int


def pair_files(
    folder: Path, entries: Sequence[ListedFile], rarer_in: tuple[str, ...] = (), *, unanswered: bool = False
) -> Pairing:
    """With `rarer_in`, the rarer names count only in those folders, and beside them.

    An input without an answer is an error, as is a folder without tests, unless `unanswered`.
    """
    files, others = _classified(entries)
    check_test_files(folder, [file.entry for file in files])
    inputs: dict[str, _TestFile] = {}
    answers: dict[str, _TestFile] = {}
    for file in sorted(files, key=lambda file: file.rank):
        first = (inputs if file.rank == INPUT else answers).setdefault(_key(file.case), file)
        if first is not file and first.rank == file.rank:
            one, other = sorted((first.entry.path, file.entry.path))
            raise PackageError(f"{folder}: {one} and {other} belong to the same test; remove or rename one")
    pairs = [
        Pair(file.case, file.entry, answers[key].entry) for key, file in inputs.items() if key in answers
    ]
    lone_inputs = {file.entry: file.case for key, file in inputs.items() if key not in answers}
    lone_answers = [file.entry for key, file in answers.items() if key not in inputs]

    left = [
        entry
        for entry in (*lone_inputs, *others, *lone_answers)
        if (entry.path.startswith(rarer_in or "") or "/" not in entry.path) and is_own_file(folder, entry)
    ]
    rarer = list(_rarer_pairs(left, inputs.keys() & answers.keys())) if left else []
    used = {entry for pair in rarer for entry in (pair.input, pair.answer)}
    check_test_files(folder, used)
    lonely = sorted((entry.path for entry in lone_inputs if entry not in used), key=natural_key)
    if lonely and not unanswered:
        more = f" (nor have {count_of(len(lonely) - 1, 'other input')})" if lonely[1:] else ""
        raise PackageError(
            f"{folder / lonely[0]}: this input has no answer, such as a .ans or .out file{more}; "
            "`judge run --unanswered` runs it without judging it"
        )
    if not (pairs or rarer or unanswered):
        raise PackageError(
            f"{folder}: neither a problem package nor a folder of tests (NAME.in with NAME.ans or NAME.out)"
        )
    return Pairing(
        pairs + rarer,
        [entry for entry in lone_answers if entry not in used],
        [entry for entry in others if entry not in used],
        {name: entry for entry, name in lone_inputs.items() if entry not in used},
    )


def has_inputs(entries: Sequence[ListedFile]) -> bool:
    return any(file.rank == INPUT for file in _classified(entries)[0]) or any(_rarer_pairs(entries, ()))


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().rstrip("/") or "input"


def _classified(entries: Sequence[ListedFile]) -> tuple[list[_TestFile], list[ListedFile]]:
    """The files whose names mark them as inputs or answers, and the others."""
    in_inputs = {_key(each.prefix + each.name) for each in entries if each.folder_rank == INPUT}
    in_answers = {_key(each.prefix + each.name) for each in entries if each.folder_rank}
    # Beside out/1.out, out/1.in is a copy of the input.
    in_both = (in_inputs & in_answers) - {
        f"{name[:-4]}.in" for name in in_answers if name.endswith((".out", ".ans"))
    }
    files, others = [], []
    for entry in entries:
        rank = entry.folder_rank
        found = _classify(entry.name, rank)
        # in/NAME belongs to out/NAME, even if NAME is in01 or max_output.txt.
        if (
            rank is not None
            and _key(entry.prefix + entry.name) in in_both
            and not re.fullmatch(_CLUTTER, entry.name)
        ):
            found = re.sub(r"(?i)(?<=.)\.(txt|dat|json)$", "", entry.name), rank
        if found:
            files.append(_TestFile(entry, entry.prefix + found[0], found[1]))
        else:
            others.append(entry)
    return files, others


def _classify(name: str, folder_rank: int | None) -> tuple[str, int] | None:
    """The test that a file belongs to, and its rank; None if it is no test file."""
    stem, dot, suffix = name.rpartition(".")
    if not dot:
        stem, suffix = name, ""
    rank = RANKS.get(suffix.lower())
    if rank is not None:
        return stem, rank
    if not _DATA_SUFFIX.fullmatch(suffix):
        return None
    if suffix[:1].isdigit():  # task.in.1
        stem = name
    words = [word for word in _ROLE_WORD.finditer(stem) if word[1].lower() in RANKS]
    if not words:
        return None if folder_rank is None or re.fullmatch(_CLUTTER, name) else (stem, folder_rank)
    word = words[-1]
    case = (stem[: word.start()].rstrip("._- ") + stem[word.end() :]).strip("._- ")
    return case, RANKS[word[1].lower()]


def _rarer_pairs(entries: Sequence[ListedFile], taken_names: Collection[str]) -> Iterator[Pair]:
    free = {(_key(entry.prefix), _key(entry.name), entry.folder_rank): entry for entry in entries}
    taken = set(taken_names)
    for (prefix, name, rank), entry in sorted(free.items(), key=lambda item: item[1].path):
        # Beside its input; or, for one in in/, in out/.
        ranks = sorted(set(RANKS.values())) if rank == INPUT else [rank]
        for case, answer_name in _answer_names(entry.name) if (prefix, name, rank) in free else ():
            keys = ((prefix, _key(answer_name), each) for each in ranks)
            if key := next((key for key in keys if key in free and key[1] != name), None):
                case = entry.path if _key(entry.prefix + case) in taken else entry.prefix + case
                taken.add(_key(case))
                yield Pair(case, free.pop((prefix, name, rank)), free.pop(key))
                break


def _answer_names(name: str) -> Iterator[tuple[str, str]]:
    """If this is an input: its test's name, with each name that its answer may have."""
    for pattern, case, answers in _RARER_NAMES:
        if match := re.fullmatch(pattern, name, re.IGNORECASE):
            for answer in (answer.format_map(match.groupdict()).lower() for answer in answers):
                for each in (answer, answer.replace("input", "output")):
                    yield case.format_map(match.groupdict()), each

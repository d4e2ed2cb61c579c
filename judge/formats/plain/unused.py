"""Notices about the files of a plain folder that could change a score, and are not used."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from judge.base.text import count_of, format_score, natural_key, one_line
from judge.formats.datafiles import first_and_others
from judge.formats.foreign import Config
from judge.formats.plain.listing import ROLE, ListedFile, leads_outside
from judge.formats.unused_programs import CODE
from judge.model import Group, Problem

_NO_TEST = (
    rf"(?i)(readme|makefile|licen[cs]e).*|.*~|.*\.({CODE}|h|hpp|hs|swift|rkt|php|ipynb|sh|bat|cmd|ps1"
    r"|o|obj|so|class|pyc|pdb|cbp|layout|depend|dev|iml|sln|\w+proj|sqlite3?"
    r"|md|rst|tex|pdf|html?|css|docx?|xlsx?|pptx?|od[tsp]|rtf|wps|png|jpe?g|gif|bmp|svg"
    r"|log|bak|ya?ml|toml|xml|ini|cfg|conf)"
)
_ARCHIVE = r"(?i).*\.(zip|rar|7z|tar|t?gz|bz2|xz|zst)"
_SAYS_TESTS = rf"(?i)test|data|\.({ROLE})\."


def unpaired_notices(
    folder: Path, lone_answers: Sequence[ListedFile], others: Sequence[ListedFile], shared: str
) -> Iterator[str]:
    """`shared` is the folder above all the tests. That it is called day1/ does not make day1/notes one."""
    if answers := sorted(entry.path for entry in lone_answers if entry.name != "a.out"):
        more = f", like {count_of(len(answers) - 1, 'other answer')}" if answers[1:] else ""
        yield f"{one_line(answers[0])} has no input and is not used{more}"
    links = [entry for entry in others if not entry.is_regular and os.path.isdir(folder / entry.path)]
    for link in sorted(links):
        if leads_outside(folder, folder / link.path) and _may_hold_tests(folder / link.path):
            yield f"{one_line(link.path)} is a link to a folder elsewhere, so no test in it is used"
    paths = [
        entry.path for entry in others if entry not in links and _looks_like_a_test(folder, entry, shared)
    ]
    if paths:
        yield (
            f"not used, though it may be a test: {first_and_others(sorted(paths, key=natural_key))}; "
            "a test is a pair such as NAME.in and NAME.ans"
        )


def config_notices(configs: Mapping[str, Config], problem: Problem) -> Iterator[str]:
    tests = list(problem.secret.cases()) or list(problem.unanswered)
    if not (configs and tests):
        return
    are_alike = not any(isinstance(child, Group) for child in problem.secret.children)
    points = f"{format_score(problem.secret.max_score)} points"
    used = (
        f"{problem.limits.cpu_seconds:g} s",
        f"{problem.limits.memory_mib} MiB",
        f"{points} shared equally by {count_of(len(tests), 'test')}" if are_alike else f"{points} in groups",
        f"the `{tests[0].checker.name}` checker",
    )
    yield f"{not_read(configs)}. In its place, unless options say otherwise: {', '.join(used)}"


def not_read(configs: Mapping[str, Config]) -> str:
    first, *rest = sorted(configs, key=lambda path: (path.count("/"), natural_key(path)))
    more = f" (nor is {first_and_others(rest)})" if rest else ""
    return f"{one_line(first)} is {configs[first].description}, and is not read{more}"


def _looks_like_a_test(folder: Path, entry: ListedFile, shared: str) -> bool:
    if re.fullmatch(_ARCHIVE, entry.name):
        return bool(re.search(_SAYS_TESTS, entry.name))
    is_placed_as_one = entry.folder_rank is not None or re.search("[0-9]", entry.path.removeprefix(shared))
    return (
        bool(is_placed_as_one)
        and not re.fullmatch(_NO_TEST, entry.name)
        and not _is_executable(folder, entry)
    )


def _is_executable(folder: Path, entry: ListedFile) -> bool:
    if entry.is_regular and "." not in entry.name:
        with suppress(OSError), (folder / entry.path).open("rb") as stream:
            return stream.read(4) == b"\x7fELF"
    return False


def _may_hold_tests(folder: Path) -> bool:
    with suppress(OSError):
        return any(re.search(rf"(?i)[0-9]|\b({ROLE})s?\b", name) for name in os.listdir(folder))
    return False

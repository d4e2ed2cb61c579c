"""Which problems a folder of submissions holds, when nobody has named them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from os.path import splitext

from judge.contest.files import Node
from judge.contest.levels import ROOM, USUAL_STEMS
from judge.contest.names import fold, is_source, without_copy_mark
from judge.contest.platforms import as_upload
from judge.contest.wording import first_few

_LIKE_A_PROBLEM = re.compile(
    r"[a-z]\d?|\d\d?"
    r"|(?:p|q|t|ex|task|prob|problem|question|exercise|lab|hw|bai|bài|cau|câu)[ _-]?(?:\d+|[a-h])",
    re.IGNORECASE,
)
_SAYS_NOTHING = USUAL_STEMS | {"__main__", "program", "src", "source", "code"}
_FEWEST_SENDERS = 0.05
"""As a share of those who sent the commonest name. Less is two students' `test.cpp`."""

Trail = tuple[str, ...]
"""The names that lead to a program. The last is its own, or its folder's if it is called like `main.cpp`."""


def guess_problems(sources: Sequence[Node]) -> tuple[list[str], list[str]]:
    """Their names, and a notice if the files could be read another way."""
    trails = list(dict.fromkeys(trail for source in sources for trail in _trails(source, (source.name,))))
    by_file = _recurring([without_copy_mark(trail[-1]) for trail in trails])
    folders = {trail[:-1] for trail in trails}
    # `ann/sum.py` has the shape of `sum/ann.py`, but most classes have more students than problems.
    if by_file and (len(by_file) < len(folders) or all(map(_LIKE_A_PROBLEM.fullmatch, by_file))):
        return by_file, []
    by_folder = _problem_folders(trails)
    is_clear = all(map(_LIKE_A_PROBLEM.fullmatch, by_folder))
    if by_file and not (by_folder and (is_clear or len(by_file) > len(folders))):
        return by_file, [_guess_notice(by_file)]
    if by_affix := _affixes([trail[-1] for trail in trails]):
        return by_affix, []
    if by_folder:
        is_clear = is_clear or len(by_folder) == 1 or len(trails) > 2 * len(by_folder) ** 2
        return by_folder, [] if is_clear else [_guess_notice(by_folder)]
    return [sources[0].name or "problem"], []


def _guess_notice(problems: Sequence[str]) -> str:
    return f"{first_few(problems)}: taken for the problems; if that is wrong, name each with --problem NAME"


def _trails(folder: Node, above: Trail) -> Iterator[Trail]:
    nodes = [node for node in folder.children or () if not node.is_clutter]
    for node in nodes:
        if node.children is not None:
            yield from _trails(node, above if fold(node.name) in _SAYS_NOTHING else (*above, node.name))
    programs = [node for node in nodes if node.children is None and is_source(node.name)]
    if any(fold(splitext(node.name)[0]) in _SAYS_NOTHING for node in programs):
        yield above  # The other files there are its parts.
        return
    for node in programs:
        upload = as_upload(node.name)
        sender = (f"{upload.name}_{upload.number}",) if upload else ()
        stem = splitext(upload.file if upload else node.name)[0].strip()
        yield (*above, *sender, *[stem] * (fold(without_copy_mark(stem)) not in _SAYS_NOTHING))


def _recurring(names: Sequence[str]) -> list[str]:
    """Those that come up again and again, if they are most of the names. Each has its commonest spelling."""
    counts = Counter(fold(name) for name in names if name)
    fewest = max(2, _FEWEST_SENDERS * max(counts.values(), default=0))
    kept = {name for name, count in counts.items() if count >= fewest}
    if 2 * sum(counts[name] for name in kept) <= len(names):
        return []
    spellings = {fold(name): name for name, _ in reversed(Counter(names).most_common())}
    return [spellings[name] for name in sorted(kept)]


def _problem_folders(trails: Sequence[Trail]) -> list[str]:
    """As in `sum/ann.py`: each holds several programs, and is neither a room nor a student's upload."""
    names = [trail[-2] for trail in trails if len(trail) > 1]
    is_other = any(ROOM.fullmatch(name) or as_upload(name) for name in names)
    return [] if is_other or len(names) < 2 * len(set(names)) else _recurring(names)


def _affixes(stems: Sequence[str]) -> list[str]:
    """As in `ann_sum.py` or `sum-ann.py`. The students must recur too, or a surname would be a problem."""
    readings = []
    for pattern in (r"(?P<student>.+)[_-](?P<problem>.+)", r"(?P<problem>.+?)[_-](?P<student>.+)"):
        if 2 * len(found := [*filter(None, (re.fullmatch(pattern, stem) for stem in stems))]) > len(stems):
            problems = _recurring([each["problem"] for each in found])
            if len(problems) > 1 and _recurring([each["student"] for each in found]):
                readings.append(problems)
    return min(
        readings, key=lambda names: (not all(map(_LIKE_A_PROBLEM.fullmatch, names)), len(names)), default=[]
    )

"""Hydro's subtasks: finding them by file names, and sharing out the points that are not given."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

from judge.base.text import natural_key
from judge.formats.tree import exact

Entry = dict[str, Any]

_NUMBERED = re.compile(
    r"(?P<stem>[\w./-]*?(?:(?P<subtask>\d*)[-_])?(?P<id>\d+))\.(?i:in|txt|in\.txt)", re.ASCII
)
_NUMBER_LAST = re.compile(r"(?P<stem>\D*)\.(?i:in)(?P<id>\d+)", re.ASCII)
_OTHERS = (
    re.compile(r"(?P<stem>\D*(?P<subtask>\d+)[-_](?P<id>\d+))\.(?i:in)", re.ASCII),
    re.compile(r"(?P<stem>(?P<id>\d+)[-_].*)\.(?i:in)", re.ASCII),
)
_ANSWER_ENDINGS = ("out", "OUT", "out.txt", "OUT.TXT", "ans", "ANS", "ans.txt", "ANS.TXT")


def find_subtasks(names: Collection[str], declared: Sequence[Entry]) -> list[Entry]:
    """a1.in, a2.in make one subtask that sums; a1-1.in, a1-2.in, a2-1.in make two that take the minimum."""
    subtasks = {str(entry["id"]): {**entry, "cases": []} for entry in declared if "id" in entry}
    for name in sorted(names, key=natural_key):
        for match, answer in _answers(name):
            if answer != name and answer in names:
                number = match.groupdict().get("subtask")
                fresh: Entry = {"id": int(number or 1), "type": "min" if number else "sum", "cases": []}
                case = {"id": int(match["id"]), "input": name, "output": answer}
                subtasks.setdefault(str(fresh["id"]), fresh)["cases"].append(case)
                break
    return list(subtasks.values())


def _answers(name: str) -> Iterator[tuple[re.Match[str], str]]:
    """The names that this input's answer may have."""
    for pattern in (_NUMBERED, _NUMBER_LAST, *_OTHERS):
        if match := pattern.fullmatch(name):
            endings = [*_ANSWER_ENDINGS, *(["txt"] if "input" in name else [])]
            if pattern is _NUMBER_LAST:
                endings = [ending + match["id"] for ending in ("ou", "out", "OU", "OUT")]
            for ending in endings:
                answer = f"{match['stem']}.{ending}"
                if ending != "txt":
                    yield match, answer
                yield match, answer.replace("input", "output").replace("INPUT", "OUTPUT")


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """By id, if all have a number for one."""
    if all(isinstance(entry.get("id"), int) for entry in entries):
        return sorted(entries, key=lambda entry: entry["id"])
    return list(entries)


def share_out(total: Fraction, entries: Sequence[Entry]) -> list[Fraction]:
    """Each entry's score. Those with none, or with 0, share the rest in whole points; the last get more."""
    scores = [exact(entry.get("score", 0)) for entry in entries]
    lacking = [index for index, score in enumerate(scores) if not score]
    if lacking:
        each, odd = divmod(max(total - sum(scores), Fraction(0)), len(lacking))
        for place, index in enumerate(lacking):
            scores[index] = Fraction(each + (place >= len(lacking) - odd))
    return scores

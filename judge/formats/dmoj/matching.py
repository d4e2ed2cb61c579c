"""Finding the cases in an archive by their names, where init.yml does not list them."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from judge.formats.datafiles import first_and_others
from judge.formats.dmoj import CONFIG
from judge.formats.tree import Tree

MATCH_SECONDS = 5

# The last number in a name is the case, and a number that begins a word before it is the batch.
_USUAL = r"(?=.*?\.{0}|{0}).*?(?:(?<!\w)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"
# A package's regular expression may take for ever, and only another process can be stopped.
_MATCHER = """
import json, re, sys
patterns, names = json.load(sys.stdin)
found = ([re.match(pattern, name, re.I) for name in names] for pattern in patterns)
json.dump([[match and match.groupdict() for match in row] for row in found], sys.stdout)
"""

_LIKE_A_TEST = re.compile(r"(?i)\.(in|inp|out|ans)\b")

_Key = tuple[bool, int | str]


def match_cases(tree: Tree, names: Sequence[str], keys: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The list that `test_cases` would be, for its `input_format`, `output_format` and `case_points`."""
    patterns = [keys.get(f"{role}put_format") or _USUAL.format(role) for role in ("in", "out")]
    groups: dict[_Key, dict[_Key, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    batches = set()
    for role, matches in zip(("in", "out"), _match(tree, patterns, names), strict=True):
        for name, match in zip(names, matches, strict=True):
            if match is None:
                continue
            if match.get("case") is None:
                raise tree.error(CONFIG, f"{role}put_format finds no group `case` in {name}")
            case = group = _key(match["case"])
            if match.get("batch") is not None:
                batches.add(group := _key(match["batch"]))
            groups[group][case][role] = name

    _note_unpaired(tree, names, [case for cases in groups.values() for case in cases.values()])
    entries = []
    for group, cases in sorted(groups.items()):
        ordered = [cases[case] for case in sorted(cases)]
        entries.append({"batched": ordered} if group in batches else ordered[0])
    if points := keys.get("case_points"):
        if len(points) < len(entries):
            raise tree.error(
                CONFIG, f"case_points has {len(points)} items for {len(entries)} cases or batches"
            )
        entries = [{**entry, "points": worth} for entry, worth in zip(entries, points, strict=False)]
    return entries


def _note_unpaired(tree: Tree, names: Sequence[str], cases: Sequence[Mapping[str, str]]) -> None:
    """DMOJ judges on in silence, with a test less or an empty file in place of the missing one."""
    used = {name for case in cases for name in case.values()}
    # A problem may have no inputs at all.
    halves = [case for case in cases if "in" not in case] if any("in" in case for case in cases) else []
    for found, fault in (
        ([name for name in names if name not in used and _LIKE_A_TEST.search(name)], "not used"),
        ([name for case in halves for name in case.values()], "paired with an empty file"),
    ):
        if found:
            tree.notice(f"{fault}: {first_and_others(found)} in the archive; list the test_cases in {CONFIG}")


def _key(text: str) -> _Key:
    """Words sort before numbers."""
    return (True, int(text)) if text.isdecimal() else (False, text)


def _match(tree: Tree, patterns: list[str], names: Sequence[str]) -> Any:
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _MATCHER],
            input=json.dumps([patterns, names]).encode(),
            capture_output=True,
            timeout=MATCH_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise tree.error(CONFIG, f"input_format or output_format takes over {MATCH_SECONDS} s") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise tree.error(CONFIG, f"input_format or output_format is not a regular expression ({cause})")
    return json.loads(done.stdout)

"""Checkers, interactors and graders that lie among a problem's tests, but that no setting names."""

import re
from collections.abc import Collection, Iterable, Iterator

from judge.base.text import one_line

CODE = r"c|cc|cpp|cxx|c\+\+|pas|pp|dpr|py|java|kt|cs|go|rs|js|rb|exe|dll|jar"
"""The extensions of programs."""
# Each ends a notice.
CHECKER = "a checker, and is used only if --checker names it"
INTERACTOR = "an interactor, and is used only if --checker names it"
GRADER = "a grader, and is not built into submissions"
# The names of a program, or of its folder. The first that fits counts.
_NAMES = {
    INTERACTOR: r"(\w*[_-])?interactor|interact|interactive_lib|manager",
    CHECKER: r"(\w*[_-])?(checker|spj)([_-]\w*)?|check|\w*chk|judger?|scorer|comparator|corre[ct]tore?"
    r"|output_validators?",
    GRADER: r"graders?|stub|implementer",
}


def program_notices(paths: Iterable[str], kinds: Collection[str]) -> Iterator[str]:
    """One for each of those kinds that is among the paths."""
    left = set(paths)
    for kind, names in _NAMES.items() if left else ():
        pattern = re.compile(rf"(?:^|/)(?:{names})(?:(?:/.+)?\.(?:{CODE}))?$", re.IGNORECASE)
        found = set(filter(pattern.search, left))
        left -= found
        if found and kind in kinds:
            # The nearest to the top, and of those a source.
            first = min(found, key=lambda path: (path.count("/"), not path.endswith(".cpp"), path))
            yield f"{one_line(first)} looks like {kind}"

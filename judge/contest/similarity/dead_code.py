"""Which of a program's definitions it uses. Names are matched in any scope, so doubt keeps code."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

ENTRY_POINTS = frozenset((b"main", b"Main"))
_CALLED_BY_LIBRARIES = frozenset(
    b"""run call init compare compareTo Compare CompareTo cmp partial_cmp eq equals hashCode toString fmt
    constructor Len Less Swap Push Pop""".split()
)


@dataclass(eq=False, slots=True)
class Definition:
    """A function, class, variable or macro; or the whole program, which has no parent."""

    names: tuple[bytes, ...] = ()
    parent: "Definition | None" = None
    is_variable: bool = False
    uses: set[bytes] = field(default_factory=set)
    """The names in it, outside the definitions that it holds."""
    has_effect: bool = False
    """It runs even if nothing uses it, as `unused = solve()` does."""


def used_definitions(definitions: Iterable[Definition]) -> set[Definition]:
    """Those that the program's statements and its entry point lead to."""
    by_name, children = defaultdict(list), defaultdict(list)
    wanted: set[Definition] = set()
    for definition in definitions:
        children[definition.parent].append(definition)
        for name in definition.names:
            by_name[name].append(definition)
        if definition.parent is None or definition.has_effect or any(map(_is_implicit, definition.names)):
            wanted.add(definition)
    around_entries = {entry for name in ENTRY_POINTS for entry in by_name[name]}
    while around_entries:
        wanted |= around_entries
        around_entries = {each.parent for each in around_entries if each.parent} - wanted
    # A method counts once both its name and its class are used, in either order.
    used, waiting = set(), list(children[None])
    while waiting:
        definition = waiting.pop()
        is_reachable = definition.parent is None or definition.parent in used
        if is_reachable and definition in wanted and definition not in used:
            used.add(definition)
            named = [each for name in definition.uses for each in by_name.pop(name, ())]
            wanted.update(named)
            waiting += (*named, *children[definition])
    return used


def _is_implicit(name: bytes) -> bool:
    return name in _CALLED_BY_LIBRARIES or (name.startswith(b"__") and name.endswith(b"__"))

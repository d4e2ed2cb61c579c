"""One source that holds many mutants, of which a variable of the environment chooses one.

A function gets one more copy of its body for each of its mutants:

    int f(int a) { switch (judgebox_mutant) {
        default: { return a + 1; } break;
        case 1: { return a - 1; } break;
    } }

So the headers are read once, the library's templates are compiled once, and all share the globals.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from testgen.mutate.c.source import ParsedSource, Splice, ancestors, declared_name, edited, walk, words

VARIABLE = "JUDGEBOX_MUTANT"

# It includes nothing, and names nothing that the program might. It runs before any global's constructor.
_CHOOSER = b"""
#ifndef JUDGEBOX_QUOTE
#define JUDGEBOX_QUOTE(text) #text
#define JUDGEBOX_TEXT(text) JUDGEBOX_QUOTE(text)
extern const char *judgebox_getenv(const char *) __asm__(JUDGEBOX_TEXT(__USER_LABEL_PREFIX__) "getenv");
static unsigned judgebox_mutant;
__attribute__((constructor(101))) static void judgebox_choose(void) {
    for (const char *digit = judgebox_getenv("%b"); *digit; digit++)
        judgebox_mutant = 10 * judgebox_mutant + *digit - '0';
}
#endif
""" % VARIABLE.encode()
# The chooser comes after these, where it does not keep the precompiled header from being used.
_OPENING = re.compile(rb"(?:\s|//[^\n\\]*\n|/\*(?s:.*?)\*/|#[ \t]*include[ \t]*<[^>\n]*>)*+")
_PLACE = r"judgebox-mutant-(\d+)"
_MENTION = re.compile(rf"{_PLACE}:[\d:]++(?! warning:)")
_ERROR = re.compile(rf"(?m)^{_PLACE}:\d+:(?:\d+:)? (?:fatal )?error: (.*)")
# The copies of a body must agree on the type that `auto` stands for. A mutant alone need not.
_OF_SHARING = re.compile(r"deduc(?:tion for auto|ed as)")


class Blame(NamedTuple):
    """The numbers of the mutants that a compiler's errors concern."""

    broken: set[int]
    """These would not compile alone either."""
    suspected: set[int]


def switchable_bodies(source: ParsedSource) -> list[Node]:
    """The outermost bodies of functions, where a second copy means the same as the first."""
    bodies = []
    for node in source.nodes:
        body = node.child_by_field_name("body") if node.type == "function_definition" else None
        if not body or any(each.type == "function_definition" for each in ancestors(node)):
            continue
        head = set(words(source.text[node.start_byte : body.start_byte]))
        name = source.of(declared_name(node.child_by_field_name("declarator")))
        # Its call to itself compiles only after a return, which the first copy would supply for all.
        is_recursive_auto = b"auto" in head and name in words(source.of(body))
        has_directive = re.search(rb"(?m)^[ \t]*#", source.of(body))
        is_special = head & {b"constexpr", b"consteval"} or is_recursive_auto or has_directive
        if _is_block(source.of(body)) and not is_special:
            bodies.append(body)
    return bodies


def body_around(bodies: list[Node], edits: tuple[Splice, ...]) -> Node | None:
    start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
    return next((body for body in bodies if body.start_byte < start and end < body.end_byte), None)


def switched(source: ParsedSource, mutants: Mapping[int, tuple[Node, tuple[Splice, ...]]]) -> bytes:
    """`mutants` has each one's body and edits, by its number. Number 0 chooses the source as it is."""
    cases: defaultdict[Node, list[bytes]] = defaultdict(list)
    for number, (body, edits) in mutants.items():
        offset = body.start_byte
        copy = edited(
            source.of(body), (Splice(start - offset, end - offset, text) for start, end, text in edits)
        )
        cases[body].append(_case(source, body, b"case %d" % number, number, copy))
    opening = _OPENING.match(source.text)
    assert opening
    changes = [Splice(opening.end(), opening.end(), _CHOOSER + _line(source, opening.end(), 0))]
    for body, copies in cases.items():
        unchanged = _case(source, body, b"default", 0, source.of(body))
        switch = b"{ switch (judgebox_mutant) {%b%b} }" % (unchanged, b"".join(copies))
        changes.append(Splice(body.start_byte, body.end_byte, switch + _line(source, body.end_byte, 0)))
    return edited(source.text, changes)


def blame(log: str) -> Blame:
    mentioned = set(map(int, _MENTION.findall(log))) - {0}
    errors = [(int(number), message) for number, message in _ERROR.findall(log)]
    excused = {number for number, message in errors if _OF_SHARING.search(message)}
    broken = {number for number, _ in errors} - excused
    if 0 in broken:  # The compiler may have lost its way, and be blaming the innocent.
        broken = set()
    return Blame(broken, mentioned - broken)


def _case(source: ParsedSource, body: Node, label: bytes, number: int, text: bytes) -> bytes:
    """`__label__` gives each copy its own targets for `goto`."""
    targets = (source.of(each.children[0]) for each in walk(body) if each.type == "labeled_statement")
    declared = b"".join(b"__label__ %b; " % name for name in dict.fromkeys(targets))
    return b"%b%b: { %b%b } break;" % (_line(source, body.start_byte, number), label, declared, text)


def _line(source: ParsedSource, position: int, number: int) -> bytes:
    """Makes the compiler's errors name the mutant."""
    return b'\n#line %d "judgebox-mutant-%d"\n' % (source.line_of(position), number)


def _is_block(text: bytes) -> bool:
    """Whether its first brace closes at its end. A parser that has lost its way may think so wrongly."""
    depth, parts = 0, words(text)
    for index, word in enumerate(parts):
        depth += (word == b"{") - (word == b"}")
        if depth <= 0:
            return 0 < index == len(parts) - 1
    return False

"""A source as the tokens that do something: without layout, comments, imports and dead code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from judge.contest.similarity import grammars
from judge.contest.similarity.dead_code import ENTRY_POINTS, Definition, used_definitions

NAME, NUMBER, STRING, TYPE = b"<name>", b"<number>", b"<string>", b"<type>"
_SHAPES = {
    **dict.fromkeys(grammars.NAMES, NAME),
    **dict.fromkeys(grammars.NUMBERS, NUMBER),
    **dict.fromkeys(grammars.STRINGS, STRING),
    **dict.fromkeys(grammars.TYPES, TYPE),
}
_DEFINITIONS = grammars.FUNCTIONS_AND_CLASSES | grammars.VARIABLES
_WORD = re.compile(rb"//.*|(?P<number>\d[\w.]*)|(?P<name>[\w\x80-\xff]+)|[^\s{};,\\]")
_NAME_IN_A_STRING = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_FALSE = re.compile(rb"[(\s]*(?:0|false)[)\s]*", re.IGNORECASE)


class Token(NamedTuple):
    shape: bytes
    """What a renaming leaves of it: its text or, for a name or a literal, only its kind."""
    text: bytes
    start: int
    end: int
    """Both in bytes."""


def read_tokens(files: Sequence[bytes], family: str, *, with_unused: bool = False) -> list[Token]:
    """Of one program. Places count through its files, as if they were joined.

    Without a grammar the tokens are mere words and signs.
    """
    if not grammars.has_grammar(family):
        return list(_words(b"".join(files), 0))
    walk, offset = _Walk(), 0
    for content in files:
        walk.add_file(content.lower() if family in grammars.CASE_BLIND else content, family, offset)
        offset += len(content)
    return [token for token, _ in walk.tokens] if with_unused else walk.used_tokens()


class _Walk:
    """Gathers the leaves of a program's trees, each with the innermost definition around it."""

    def __init__(self) -> None:
        self.tokens: list[tuple[Token, Definition]] = []
        self._program = Definition()
        self._definitions = [self._program]

    def used_tokens(self) -> list[Token]:
        used = used_definitions(self._definitions)
        tokens = [token for token, owner in self.tokens if owner in used]
        has_entry = any(ENTRY_POINTS.intersection(each.names) for each in used)
        # Functions for a grader to call, or a program that is cut short, would seem all dead.
        if not has_entry and 4 * len(tokens) < len(self.tokens):
            return [token for token, _ in self.tokens]
        return tokens

    def add_file(self, content: bytes, family: str, offset: int) -> None:
        defining: set[int] = set()  # where names stand that are defined there, and so not used
        stack = [(grammars.parse(content, family), self._program)]
        while stack:
            node, owner = stack.pop()
            kind = node.type
            if kind in grammars.IGNORED:
                continue
            shape = _SHAPES.get(kind)
            if shape or not node.child_count:
                start, end = node.byte_range
                text = content[start:end]
                if kind in grammars.UNPARSED:
                    self._add_words(text, offset + start, owner)
                elif text.strip():  # The parser makes up empty tokens to mend an error.
                    self.tokens.append((Token(shape or text, text, offset + start, offset + end), owner))
                    if shape is NAME and start not in defining:
                        owner.uses.add(text)
                    elif shape is STRING and (b"{" in text or b"$" in text):
                        owner.uses.update(_NAME_IN_A_STRING.findall(text))
                continue
            if kind in _DEFINITIONS and (names := _defined_names(node)):
                if names[0].start_byte not in defining:  # Else it is the function within its template.
                    defining.update(name.start_byte for name in names)
                    texts = tuple(content[name.start_byte : name.end_byte] for name in names)
                    owner = Definition(texts, owner, kind in grammars.VARIABLES)
                    self._definitions.append(owner)
            elif kind in grammars.CALLS:
                owner.has_effect |= owner.is_variable
            elif kind in grammars.LAMBDAS and not owner.has_effect:
                owner.is_variable = False
            stack += [(child, owner) for child in reversed(_children_that_run(node, kind, content))]

    def _add_words(self, text: bytes, offset: int, owner: Definition) -> None:
        for token in _words(text, offset):
            self.tokens.append((token, owner))
            owner.uses.add(token.text)


def _words(text: bytes, offset: int) -> Iterator[Token]:
    for word in _WORD.finditer(text):
        if not word[0].startswith(b"//"):
            shape = NUMBER if word["number"] else NAME if word["name"] else word[0]
            yield Token(shape, word[0], offset + word.start(), offset + word.end())


def _defined_names(definition: Node) -> list[Node]:
    """Empty for what defines no plain name, such as an operator, `a[i] = 0`, or the type in `struct P p`."""
    if definition.type.endswith("_specifier") and not definition.child_by_field_name("body"):
        return []
    names, stack = [], [definition]
    while stack:
        node = stack.pop()
        if node.type in grammars.NAMES:
            names.append(node)
            continue
        parts = [part for field in grammars.NAMING_FIELDS for part in node.children_by_field_name(field)]
        parts = parts or [part for part in node.named_children if part.type in grammars.NAMING_PARTS]
        stack += parts or (node.named_children[:1] if node.type in grammars.NAMED_BY_FIRST_CHILD else [])
    return names


def _children_that_run(node: Node, kind: str, content: bytes) -> list[Node]:
    """Of `if (false)` only the `else` is left, and of a string that stands alone, as a comment, nothing."""
    children = node.children
    if kind in grammars.CONDITIONALS:
        condition = node.child_by_field_name("condition")
        if condition and _FALSE.fullmatch(content, condition.start_byte, condition.end_byte):
            words = [child.type for child in children]
            otherwise = next((index for index, word in enumerate(words) if _is_else(word)), len(words))
            return children[otherwise:]
    elif kind == "expression_statement" and children[0].type in grammars.STRINGS:
        return []
    return children


def _is_else(kind: str) -> bool:
    return "else" in kind.lower() or "elif" in kind

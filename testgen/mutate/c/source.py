"""C or C++ as contestants write it, parsed without running the preprocessor.

The parser gets a copy in which what would confuse it is masked. The copy has the same length, so a
position in the tree is a position in the source.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

_COMMENT = rb"//(?:\\\n|[^\n])*+|/\*(?s:.*?)\*/"
_LITERAL = (
    rb'(?:u8|[LuU])?R"(?P<tag>\w{0,16})\((?s:.*?)\)(?P=tag)"'
    rb"""|"(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
)
_TOKEN = re.compile(rb"(?P<comment>%b)|%b|\.?\d(?:[eEpP][+-]|'\w|[\w.])*|\w+|\S" % (_COMMENT, _LITERAL))
_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(\w*)(?:\\\n|[^\n])*")
_DEFINE = re.compile(rb"\s*#\s*define\s+(\w+)(\([^)]*\))?")
_OPENS, _CONTINUES = (b"if", b"ifdef", b"ifndef"), (b"else", b"elif", b"elifdef", b"elifndef")
_LOOP_HEAD = re.compile(rb"\s*(?:for|while|if)\s*\((?s:.*)\)\s*")
_SPECIFIERS = re.compile(rb"(?:\s|\\|register\b|inline\b|static\b|const\b)*")
_NAMES = ("identifier", "field_identifier", "type_identifier")
_CALLED_UNSEEN = (b"main", b"begin", b"end")


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes


class Macro(NamedTuple):
    name: bytes
    has_parameters: bool
    start: int
    end: int
    """Where its body lies."""


def edited(text: bytes, edits: Iterable[Splice]) -> bytes:
    parts, done = [], 0
    for edit in sorted(edits):
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return b"".join((*parts, text[done:]))


def tokens(text: bytes, start: int = 0, end: int | None = None) -> list[re.Match[bytes]]:
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [token for token in found if not token["comment"]]


def words(text: bytes) -> list[bytes]:
    return [token[0] for token in tokens(text)]


def with_branches_marked(text: bytes, mark: bytes) -> bytes:
    """With `#error MARK-N;` at the top (N is 0) and in each branch of an #if, to learn which are taken."""
    branches = (each for each in _DIRECTIVE.finditer(_bare(text)) if each[1] in (*_OPENS, *_CONTINUES))
    marks = [
        Splice(each.end(), each.end(), b"\n#error %b-%d;" % (mark, number))
        for number, each in enumerate(branches, start=1)
    ]
    return b"#error %b-0;\n" % mark + edited(text, marks)


def walk(node: Node, skipped: Collection[Node] = ()) -> Iterator[Node]:
    stack = [node]
    while stack:
        if (node := stack.pop()) not in skipped:
            yield node
            stack += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def declared_name(declarator: Node | None) -> Node | None:
    """The `a` of `*a[5] = {}`. An operator has none."""
    while declarator and declarator.type not in _NAMES:
        is_reference = declarator.type == "reference_declarator"
        declarator = declarator.children[-1] if is_reference else declarator.child_by_field_name("declarator")
    return declarator


class ParsedSource:
    def __init__(self, text: bytes, is_cpp: bool, taken: Collection[int], elsewhere: bytes = b"") -> None:
        """`taken` are the numbers from `with_branches_marked`; `elsewhere` is the program's other code."""
        self.original = text
        self.is_cpp = is_cpp
        self.text = _blanked(text, _branches_left(text, taken))
        """What the compiler reads: without conditional directives, and the branches that it leaves."""
        self._parser = Parser(_grammar(is_cpp))
        self._bare = _bare(self.text)
        directives = list(_DIRECTIVE.finditer(self._bare))
        defines = (_DEFINE.match(self._bare, *each.span()) for each in directives)
        self._macros = [Macro(each[1], bool(each[2]), each.end(), each.endpos) for each in defines if each]
        self._masked = self._with_macros_masked()
        self.code = _blanked(self._masked, (each.span() for each in directives))
        self.root = self._parser.parse(self.code).root_node
        self._unused = self._find_unused(elsewhere)

    def of(self, node: Node | None) -> bytes:
        return self.text[node.start_byte : node.end_byte] if node else b""

    def line_of(self, position: int) -> int:
        return self.text.count(b"\n", 0, position) + 1

    def body_of(self, macro: Macro) -> bytes:
        return self._bare[macro.start : macro.end].replace(b"\\\n", b"  ").strip()

    @cached_property
    def macros(self) -> list[Macro]:
        """Those that the program uses."""
        return [macro for macro in self._macros if macro not in self._unused]

    @cached_property
    def nodes(self) -> list[Node]:
        """Without the definitions that nothing uses, of which a contestant's template is full."""
        return list(walk(self.root, {each for each in self._unused if isinstance(each, Node)}))

    def parse_macro(self, macro: Macro) -> Node | None:
        """Its body as a block of statements, at its own position. None if it is something else."""
        opening = b"int f(){"
        body = self._masked[macro.start : macro.end].replace(b"\\\n", b" \n")
        root = self._parser.parse(opening.rjust(macro.start) + body + b";}").root_node
        return None if root.has_error else root.children[0].child_by_field_name("body")

    @cached_property
    def constants(self) -> set[bytes]:
        """The names of numbers, such as INF and MAXN."""
        names = {each.name for each in self.macros if re.match(rb"[-(\s]*\d", self.body_of(each))}
        for node in self.nodes:
            if node.type == "declaration" and self.is_constant(node) and node.parent == self.root:
                names |= {self.of(declared_name(each)) for each in node.children_by_field_name("declarator")}
        return names | {b"INT_MAX", b"INT_MIN", b"LLONG_MAX", b"LLONG_MIN"}

    def is_constant(self, declaration: Node) -> bool:
        return any(self.of(child) in (b"const", b"constexpr") for child in declaration.children)

    def _with_macros_masked(self) -> bytes:
        """`rep(i, 0, n)` becomes `if (i, 0, n)`, and a macro for `register` or `inline` goes."""
        loops = {each.name: each for each in self._macros if _LOOP_HEAD.fullmatch(self.body_of(each))}
        specifiers = {
            each.name
            for each in self._macros
            if not each.has_parameters and _SPECIFIERS.fullmatch(self.body_of(each))
        }
        text = re.sub(rb"[\x80-\xff]", b"_", _without_comments(self.text))
        edits: list[Splice] = []
        for token in tokens(text):
            name, start, end = token[0], token.start(), token.end()
            if edits and start < edits[-1].end:
                continue
            if name in specifiers or (name in loops and not loops[name].has_parameters):
                edits.append(Splice(start, end, b" " * len(name)))
            elif name in loops and len(name) > 1:
                edits.append(Splice(start, end, b"if".ljust(len(name))))
            elif name in loops and (call := re.compile(rb"\((?:[^()]|\([^()]*\))*\)").match(text, end)):
                edits.append(Splice(start, call.end(), b" " * (call.end() - start)))
        return edited(text, edits)

    def _find_unused(self, elsewhere: bytes) -> set[Node | Macro]:
        """Definitions whose name occurs nowhere else, or only in other such definitions."""
        spans: dict[Node | Macro, tuple[bytes, int, int]] = {
            macro: (macro.name, self._bare.rindex(b"#", 0, macro.start), macro.end) for macro in self._macros
        }
        for node in walk(self.root):
            if (name := self.of(self._defined_by(node))) and name not in _CALLED_UNSEEN:
                spans[node] = name, node.start_byte, node.end_byte
        text, outside = self._bare, set(words(elsewhere))
        unused: set[Node | Macro] = set()
        while True:
            counts = Counter(words(text))
            found = {
                definition: (start, end)
                for definition, (name, start, end) in spans.items()
                if definition not in unused
                and name not in outside
                and counts[name] == words(text[start:end]).count(name)
            }
            if not found:
                return unused
            unused |= found.keys()
            text = _blanked(text, found.values())

    def _defined_by(self, node: Node) -> Node | None:
        parent = node.parent
        if parent is None or node.has_error:
            return None
        if node.type in ("function_definition", "type_definition"):
            names = node.children_by_field_name("declarator")
            is_special = node.child_by_field_name("type") is None  # a constructor
            return None if is_special or len(names) != 1 else declared_name(names[0])
        is_class = node.type in ("struct_specifier", "class_specifier")
        if node.type == "alias_declaration" or (is_class and self.of(node.next_sibling) == b";"):
            name = node.child_by_field_name("name")
            return name if name and name.type in _NAMES else None
        if parent.type == "declaration" and parent.parent == self.root:
            # An unused variable may be there for what its initialiser does.
            is_idle = node.type == "init_declarator" and self.is_constant(parent)
            return declared_name(node) if is_idle or node.type == "array_declarator" else None
        return None


@cache
def _grammar(is_cpp: bool) -> Language:
    import tree_sitter_c
    import tree_sitter_cpp

    return Language((tree_sitter_cpp if is_cpp else tree_sitter_c).language())


def _blanked(text: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """Lines keep their numbers."""
    result = bytearray(text)
    for start, end in spans:
        result[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
    return bytes(result)


def _without_comments(text: bytes) -> bytes:
    """With its line breaks gone too, a comment ends no directive."""
    return _TOKEN.sub(lambda token: b" " * len(token[0]) if token["comment"] else token[0], text)


def _bare(text: bytes) -> bytes:
    """Text in which whatever looks like a directive is one."""
    return _TOKEN.sub(
        lambda token: token[0].replace(b"\n", b" ") if token["tag"] is not None else token[0],
        _without_comments(text),
    )


def _branches_left(text: bytes, taken: Collection[int]) -> Iterator[tuple[int, int]]:
    """Where the conditional directives are, and the branches that are not taken."""
    number, left_since = 0, None
    nesting = [True]
    for directive in _DIRECTIVE.finditer(_bare(text)):
        if directive[1] not in (*_OPENS, *_CONTINUES, b"endif"):
            continue
        if directive[1] not in _OPENS and len(nesting) > 1:
            nesting.pop()
        if directive[1] != b"endif":
            number += 1
            nesting.append(number in taken)
        yield directive.start() if left_since is None else left_since, directive.end()
        left_since = None if nesting[-1] else directive.end()

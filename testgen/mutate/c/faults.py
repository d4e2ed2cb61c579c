"""The kinds of fault that can be planted in C and C++. Each rule looks at one node and proposes edits.

The rules know no types: the compiler throws out what makes no sense.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from testgen.mutate.c.source import ParsedSource, Splice, ancestors, walk, words

ONE_TOO_SMALL = "array one too small"
_COMPARISONS = {
    b"<": (b"<=", b">"),
    b"<=": (b"<", b">="),
    b">": (b">=", b"<"),
    b">=": (b">", b"<="),
    b"==": (b"!=",),
    b"!=": (b"==",),
}
_OPERATORS = {
    b"+": b"-",
    b"-": b"+",
    b"*": b"+",
    b"/": b"%",
    b"%": b"/",
    b"<<": b">>",
    b">>": b"<<",
    b"&": b"|",
    b"|": b"^",
    b"^": b"|",
}
_CONNECTIVES = {b"&&": b"||", b"||": b"&&", b"and": b"or", b"or": b"and"}
_LOOK_ALIKES = {
    one: other
    for pair in (
        b"min max",
        b"fmin fmax",
        b"min_element max_element",
        b"any_of all_of",
        b"floor ceil",
        b"lower_bound upper_bound",
        b"front back",
        b"push_front push_back",
        b"pop_front pop_back",
        b"greater less",
        b"first second",
    )
    for one, other in (pair.split(), pair.split()[::-1])
} | {b"stable_sort": b"sort", b"multiset": b"set", b"rfind": b"find"}
_TUPLE_MAKERS = (b"make_pair", b"make_tuple", b"tie", b"pair", b"tuple")
_SORTS = (b"sort", b"stable_sort")
_STREAM = re.compile(rb"(?:std::)?c(?:in|out)\b")
_TABLE_ENDS = 4
"""Of a long table of constants, so many at each end are mutated."""
# Statements that take no part in computing the answer.
_NOT_LOGIC = re.compile(
    rb"(?:\w*::)*(?:(?:assert|static_assert|freopen|fclose|setvbuf|setbuf|sync_with_stdio)\s*\("
    rb"|(?:cerr|clog|throw)\b|fprintf\s*\(\s*stderr|c(?:in|out)\s*\.\s*(?:tie|sync_with_stdio)\b)"
    rb"|[\w.]+\.reserve\s*\("
)
_INTEGER = re.compile(rb"([-+]?)(0[xX][\da-fA-F']{1,32}|0|[1-9][\d']{0,32})([uUlL]*)")
_DECIMAL = re.compile(rb"([-+]?\d*\.\d*)([fFlL]?)")
_SIMPLE = ("identifier", "number_literal", "call_expression", "subscript_expression", "field_expression")
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_FUNCTIONS = ("function_definition", "lambda_expression")


class CFault(NamedTuple):
    kind: str
    edits: tuple[Splice, ...]
    """The first is the fault; any others follow from it."""


def faults_in(source: ParsedSource) -> Iterator[CFault]:
    yield from _faults_among(source, source.nodes)
    for macro in source.macros:
        if block := source.parse_macro(macro):
            for fault in _faults_among(source, list(walk(block))):
                if all(macro.start <= edit.start and edit.end <= macro.end for edit in fault.edits):
                    yield fault


def _faults_among(source: ParsedSource, nodes: list[Node]) -> Iterator[CFault]:
    spared: set[Node] = set()
    for node in nodes:
        if node not in spared:
            spared.update(_spared_by(source, node))
        if node not in spared and node.type in _RULES:
            for fault in _RULES[node.type](source, node):
                if fault.kind == ONE_TOO_SMALL:  # A size has faults of its own.
                    start, end, _ = fault.edits[0]
                    spared.update(each for each in walk(node) if start <= each.start_byte < end)
                yield fault


def _spared_by(source: ParsedSource, node: Node) -> Iterable[Node]:
    if node.type in ("expression_statement", "static_assert_declaration", "throw_statement"):
        return walk(node) if _NOT_LOGIC.match(source.of(node)) else ()
    if node.type == "array_declarator" and any(
        each.type == "parameter_declaration" for each in ancestors(node)
    ):
        return walk(node)  # A parameter is a pointer, whatever size it names.
    if node.type == "initializer_list":
        values = [each for each in walk(node) if _is_literal(each)]
        return values[_TABLE_ENDS:-_TABLE_ENDS]
    return ()


def _fault(kind: str, node: Node, text: bytes) -> CFault:
    return CFault(kind, (Splice(node.start_byte, node.end_byte, text),))


def _as_operand(source: ParsedSource, node: Node) -> bytes:
    is_simple = node.type in (*_SIMPLE, "parenthesized_expression")
    return source.of(node) if is_simple else b"(%b)" % source.of(node)


def _is_literal(node: Node) -> bool:
    return node.type.endswith("_literal")


def _parts(node: Node, *fields: str) -> list[Node]:
    """All of them, or none: the parser may have lost its way."""
    found = [part for field in fields if (part := node.child_by_field_name(field)) and not part.is_missing]
    return found if len(found) == len(fields) else []


def _moved(source: ParsedSource, node: Node, step: bytes) -> bytes:
    is_sum = node.type == "binary_expression" and source.of(node.children[1]) in (b"+", b"-", b"*", b"/")
    return b"%b %b 1" % (source.of(node) if is_sum else _as_operand(source, node), step)


def _binary(source: ParsedSource, node: Node) -> Iterator[CFault]:
    if not (parts := _parts(node, "left", "operator", "right")):
        return
    left, operator, right = parts
    symbol = source.of(operator)
    for other in _COMPARISONS.get(symbol, ()):
        yield _fault("comparison changed", operator, other)
    if symbol in _CONNECTIVES:
        yield _fault("operator changed", operator, _CONNECTIVES[symbol])
        yield from (_fault("condition dropped", node, source.of(kept)) for kept in (left, right))
    elif symbol in _OPERATORS and not _STREAM.match(source.of(node)):
        if symbol == b"%":
            yield _fault("modulus dropped", node, source.of(left))
        yield _fault("operator changed", operator, _OPERATORS[symbol])
        for kept in (left, right):
            if not _is_literal(kept):
                yield _fault("operand dropped", node, source.of(kept))


def _assignment(source: ParsedSource, node: Node) -> Iterator[CFault]:
    if not (parts := _parts(node, "operator", "right")):
        return
    operator, value = parts
    symbol = source.of(operator)[:-1]
    if symbol in _OPERATORS:
        yield _fault("operator changed", operator, _OPERATORS[symbol] + b"=")
        yield _fault("update made an assignment", operator, b"=")
        yield _fault("amount replaced by 1", value, b"1")
    else:
        yield from _zeroed(source, value)


def _unary(source: ParsedSource, node: Node) -> Iterator[CFault]:
    for operator in _parts(node, "operator"):
        symbol = source.of(operator)
        if symbol in (b"++", b"--"):
            yield _fault("operator changed", operator, b"--" if symbol == b"++" else b"++")
        elif symbol != b"+":
            yield _fault("negation dropped", operator, b"")


def _number(source: ParsedSource, node: Node) -> Iterator[CFault]:
    text = source.of(node)
    changed = []
    if integer := _INTEGER.fullmatch(text):
        value = int((integer[1] + integer[2]).replace(b"'", b""), 0)
        form = b"%#x%b" if b"x" in text.lower() else b"%d%b"
        changed = [form % (value + step, integer[3]) for step in (1, -1)]
    elif decimal := _DECIMAL.fullmatch(text):
        changed = [b"%r%b" % (round(float(decimal[1]) + step, 12), decimal[2]) for step in (1, -1)]
    is_start = (
        node.parent is not None and node.parent.type == "init_declarator" and _varies(source, node.parent)
    )
    follows_sign = source.text[node.start_byte - 1] in b"+-"
    for number in changed:
        bracketed = b"(%b)" % number if follows_sign and number.startswith(b"-") else number
        yield _fault("wrong starting value" if is_start else "off by one", node, bracketed)
    if text.startswith(b"-"):
        yield _fault("negation dropped", node, text[1:])


def _constant(source: ParsedSource, node: Node) -> Iterator[CFault]:
    text = source.of(node)
    if node.type in ("true", "false"):
        yield _fault("constant changed", node, b"false" if node.type == "true" else b"true")
    elif letter := re.fullmatch(rb"'([0-9A-Za-z])'", text):
        yield _fault("off by one", node, b"'%c'" % (letter[1][0] + 1))
    elif node.type == "string_literal" and b"%" not in text:
        yield _fault("constant changed", node, b'""')


def _varies(source: ParsedSource, declarator: Node) -> bool:
    return declarator.parent is not None and not source.is_constant(declarator.parent)


def _zeroed(source: ParsedSource, value: Node) -> Iterator[CFault]:
    """If it is a constant far from zero, such as INF, -1e18 or 1 << 30."""
    parts = [word for word in words(source.of(value)) if word not in b"()+-*/<"]
    is_fixed = all(word in source.constants or word[:1].isdigit() for word in parts)
    is_extreme = re.fullmatch(
        rb"-?(?:std::)?numeric_limits<[^<>]*>::(?:max|min|lowest)\(\)", source.of(value)
    )
    if is_extreme or (is_fixed and parts not in ([], [b"0"], [b"1"])):
        yield _fault("wrong starting value", value, b"0")


def _starting_value(source: ParsedSource, node: Node) -> Iterator[CFault]:
    for value in _parts(node, "value") if _varies(source, node) else ():
        statement = node.parent and node.parent.parent
        if value.type in ("argument_list", "initializer_list"):
            continue
        if zeroed := list(_zeroed(source, value)):
            yield from zeroed
        elif statement and statement.type == "for_statement" and not _is_literal(value):
            yield from _bound(source, value)


def _bound(source: ParsedSource, bound: Node) -> Iterator[CFault]:
    """A bound that ends in a number is moved by the rule for numbers."""
    if not _is_literal(bound.child_by_field_name("right") or bound):
        yield from (_fault("off by one", bound, _moved(source, bound, step)) for step in (b"+", b"-"))


def _one_too_small(source: ParsedSource, size: Node) -> CFault:
    text = source.of(size)
    if re.fullmatch(rb"[1-9]\d{,17}", text):
        return _fault(ONE_TOO_SMALL, size, b"%d" % (int(text) - 1))
    is_name = re.fullmatch(rb"\w+", text)  # The parser may have taken it for a type.
    return _fault(ONE_TOO_SMALL, size, text + b" - 1" if is_name else _moved(source, size, b"-"))


def _fixed_size(source: ParsedSource, size: Node) -> Iterator[CFault]:
    text = source.of(size)
    yield _one_too_small(source, size)
    if re.fullmatch(rb"[1-9]\d{2,}", text):
        yield _fault("array ten times too small", size, text[:-1])
    elif source.constants.intersection(words(text)):
        yield _fault("array ten times too small", size, _as_operand(source, size) + b" / 10")


def _array(source: ParsedSource, node: Node) -> Iterator[CFault]:
    for size in _parts(node, "size") or _parts(node, "length"):
        yield from _fixed_size(source, size)


def _std_array(source: ParsedSource, node: Node) -> Iterator[CFault]:
    if (parts := _parts(node, "name", "arguments")) and source.of(parts[0]) == b"array":
        for size in parts[1].named_children[1:]:
            yield from _fixed_size(source, size)


def _filled(source: ParsedSource, arguments: list[Node]) -> Iterator[CFault]:
    """A size, and perhaps the value that each element starts with."""
    for size in arguments[:1]:
        if not re.search(rb"begin\(", source.of(size)):
            yield _one_too_small(source, size)
    for value in arguments[1:2]:
        yield from _zeroed(source, value)


def _vector(source: ParsedSource, node: Node) -> Iterator[CFault]:
    """To the parser, `vector<int> a(n)` declares a function."""
    if not re.match(rb"(std::)?vector\b", source.of(node.child_by_field_name("type"))):
        return
    for declarator in node.children_by_field_name("declarator"):
        for given in _parts(declarator, "parameters") or _parts(declarator, "value"):
            if given.type in ("parameter_list", "argument_list"):
                yield from _filled(source, given.named_children)


def _allocated(source: ParsedSource, size: Node) -> Iterator[CFault]:
    """`n * sizeof(int)`, either way round."""
    factors = _parts(size, "left", "right")
    counts = [each for each in factors if each.type != "sizeof_expression"]
    if len(counts) == 1:
        yield _fault(ONE_TOO_SMALL, counts[0], b"(%b)" % _moved(source, counts[0], b"-"))


def _condition(source: ParsedSource, node: Node) -> Iterator[CFault]:
    for test in _parts(node, "condition"):
        if node.type == "if_statement":
            if not test.named_children:
                return
            test = test.named_children[-1]
            if not re.match(rb"if\b", source.of(node)):
                yield from _loop_macro(source, test)
                return
        for outcome in (b"true", b"false") if source.is_cpp else (b"1", b"0"):
            yield _fault("condition fixed", test, outcome)


def _loop_macro(source: ParsedSource, arguments: Node) -> Iterator[CFault]:
    """Those after the first are the bounds, as in `rep(i, a, b)`."""
    while arguments.type == "comma_expression" and (parts := _parts(arguments, "right")):
        arguments = parts[0]
        is_last = arguments.type != "comma_expression"
        yield from _bound(source, arguments if is_last else arguments.children[0])


def _elements(source: ParsedSource, items: list[Node]) -> Iterator[CFault]:
    """Of a pair or tuple, as sort keys are. A dropped element becomes 0, so that the type stays."""
    if not 2 <= len(items) <= 5 or all(map(_is_literal, items)):
        return
    for item, following in pairwise(items):
        swap = (
            Splice(item.start_byte, item.end_byte, source.of(following)),
            Splice(following.start_byte, following.end_byte, source.of(item)),
        )
        yield CFault("elements swapped", swap)
    for item in items:
        if not _is_literal(item) and item.type != "initializer_list":
            yield _fault("element dropped", item, b"0")
        if item.type in ("call_expression", "binary_expression"):
            yield _fault("order reversed", item, b"-" + _as_operand(source, item))


def _braces(source: ParsedSource, node: Node) -> Iterator[CFault]:
    return _elements(source, node.named_children)


def _call(source: ParsedSource, node: Node) -> Iterator[CFault]:
    if not (parts := _parts(node, "function", "arguments")):
        return
    name, arguments = source.of(parts[0]).removeprefix(b"std::"), parts[1].named_children
    if name in _TUPLE_MAKERS:
        yield from _elements(source, arguments)
    elif name in _SORTS and len(arguments) == 3:
        yield CFault("argument dropped", (Splice(arguments[1].end_byte, arguments[2].end_byte, b""),))
    elif name in (b"memset", b"fill", b"fill_n") and len(arguments) == 3:
        yield from _zeroed(source, arguments[1 if name == b"memset" else 2])
    elif name.endswith((b".assign", b".resize")):
        yield from _filled(source, arguments)
    elif name == b"calloc":
        yield from _filled(source, arguments[:1])
    elif name == b"malloc" and arguments:
        yield from _allocated(source, arguments[0])
    is_used = node.parent is not None and node.parent.type != "expression_statement"
    if is_used and len(arguments) <= 2 and parts[0].type != "field_expression" and name not in _TUPLE_MAKERS:
        for kept in arguments:
            if not _is_literal(kept) and not name.endswith(b"scanf"):
                yield _fault("call removed", node, _as_operand(source, kept))


def _name(source: ParsedSource, node: Node) -> Iterator[CFault]:
    name = source.of(node)
    if name in _LOOK_ALIKES:
        yield _fault(
            "member changed" if name in (b"first", b"second") else "function changed",
            node,
            _LOOK_ALIKES[name],
        )


def _statement(source: ParsedSource, node: Node) -> Iterator[CFault]:
    text = source.of(node)
    if node.type in ("break_statement", "continue_statement"):
        yield _fault("break and continue confused", node, b"continue;" if text[:1] == b"b" else b"break;")
    if node.type == "return_statement" and _ends_function(node):
        return  # Without it, nothing would change or anything might.
    if text.endswith(b";") and text != b";":
        is_modulus = re.fullmatch(rb"[^=,]*%=[^=,]*", text)
        yield _fault("modulus dropped" if is_modulus else "statement removed", node, b";")


def _ends_function(statement: Node) -> bool:
    for parent in ancestors(statement):
        if parent.type in (*_FUNCTIONS, *_LOOPS):
            return parent.type in _FUNCTIONS
        if parent.type == "compound_statement" and statement.next_named_sibling:
            return False
        statement = parent
    return False


_RULES: dict[str, Callable[[ParsedSource, Node], Iterator[CFault]]] = {
    "expression_statement": _statement,
    "return_statement": _statement,
    "break_statement": _statement,
    "continue_statement": _statement,
    "binary_expression": _binary,
    "assignment_expression": _assignment,
    "unary_expression": _unary,
    "update_expression": _unary,
    "number_literal": _number,
    "true": _constant,
    "false": _constant,
    "char_literal": _constant,
    "string_literal": _constant,
    "init_declarator": _starting_value,
    "array_declarator": _array,
    "new_declarator": _array,
    "template_type": _std_array,
    "declaration": _vector,
    "if_statement": _condition,
    "conditional_expression": _condition,
    "initializer_list": _braces,
    "call_expression": _call,
    "identifier": _name,
    "field_identifier": _name,
    "type_identifier": _name,
}

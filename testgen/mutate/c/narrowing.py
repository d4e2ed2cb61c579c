"""Faults that make a 64-bit integer a 32-bit one.

`scanf` and `printf` are adapted, so that such a mutant fails by overflow and not by a wrong format.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from testgen.mutate.c.faults import CFault
from testgen.mutate.c.source import ParsedSource, Splice, ancestors, declared_name, walk, words

_WIDE = rb"(?:(?:un)?signed\s+)?long(?:\s+long)?(?:\s+unsigned)?(?:\s+int)?|(?:std::)?u?int(?:_fast)?64_t"
_WIDE_NUMBER = re.compile(rb"([-+]?(?:0[xX][\da-fA-F]+|\d+))([uU]?)[lL]{1,2}([uU]?)")
_CONVERSION = re.compile(rb"%%|%[-+ #0]*(\*?)[\d.]*(l{0,2})[hLzjt]*([a-zA-Z\[])")
_TYPES = ("sized_type_specifier", "primitive_type", "type_identifier", "identifier", "qualified_identifier")
_DECLARATIONS = ("declaration", "field_declaration", "parameter_declaration", "function_definition")


class _Conversion(NamedTuple):
    """A `%lld` of a call, and its argument."""

    length: Splice
    """Takes the `ll` out."""
    argument: Node
    is_read: bool


def narrowings(source: ParsedSource) -> Iterator[CFault]:
    """Each wide type or number in turn, and then all of them at once."""
    aliases = _aliases(source)
    conversions = list(_conversions(source))
    spelled_out = []
    for edit, declaration in _sites(source, aliases):
        defined = [name for name, (start, end) in aliases.items() if start <= edit.start < end]
        changed = [declaration] if declaration else list(_declared_as(source, defined))
        yield CFault("long long made int", (edit, *_adapted(source, conversions, edit, changed)))
        if source.text[edit.start : edit.end] not in aliases:
            spelled_out.append(edit)
    if len(spelled_out) > 1:
        yield CFault("every long long made int", (*spelled_out, *(each.length for each in conversions)))


def _aliases(source: ParsedSource) -> dict[bytes, tuple[int, int]]:
    """The program's own names for a wide type, and where each says what it stands for."""
    named = [(macro.name, macro.start, macro.end) for macro in source.macros]
    for node in source.nodes:
        if node.type in ("type_definition", "alias_declaration") and (
            meant := node.child_by_field_name("type")
        ):
            alias = node.child_by_field_name("declarator") or node.child_by_field_name("name")
            named.append((source.of(alias), meant.start_byte, meant.end_byte))
    aliases: dict[bytes, tuple[int, int]] = {}
    for name, start, end in named:
        meaning = b" ".join(words(source.text[start:end])).replace(b" : : ", b"::")
        if re.fullmatch(_WIDE, meaning) or meaning in aliases:
            aliases[name] = start, end
    return aliases


def _sites(
    source: ParsedSource, aliases: dict[bytes, tuple[int, int]]
) -> Iterator[tuple[Splice, Node | None]]:
    """Each with the declaration whose type it is a part of."""
    # After `#define int long long`, most uses of `int` were never meant to be wide.
    names = aliases.keys() - {b"int"}
    signed = b"signed" if b"int" in aliases else b"int"
    blocks = (source.parse_macro(macro) for macro in source.macros if macro.name not in aliases)
    done = 0
    for node in (*source.nodes, *(node for block in blocks if block for node in walk(block))):
        text = source.of(node)
        if node.type == "number_literal" and (number := _WIDE_NUMBER.fullmatch(text)):
            yield Splice(node.start_byte, node.end_byte, b"".join(number.groups())), None
        is_wide = node.type in _TYPES and (text in names or re.fullmatch(_WIDE, text))
        if is_wide and node.end_byte != done and not _is_name_of_alias(node):
            done = node.end_byte  # `int64_t` is a node inside `std::int64_t`.
            meaning = source.text[slice(*aliases[text])] if text in names else text
            narrow = b"unsigned" if _is_unsigned(meaning) else signed
            yield Splice(node.start_byte, node.end_byte, narrow), _declaration_of(node)
    for macro in source.macros:
        if macro.name in aliases:
            body = source.body_of(macro)
            start = source.text.index(body[:1], macro.start)
            narrow = b"int" if macro.name == b"int" else signed
            yield Splice(start, start + len(body), b"unsigned" if _is_unsigned(body) else narrow), None


def _is_unsigned(wide_type: bytes) -> bool:
    return b"unsigned" in wide_type or b"uint" in wide_type


def _is_name_of_alias(node: Node) -> bool:
    parent = node.parent
    is_alias = parent is not None and parent.type in ("type_definition", "alias_declaration")
    return is_alias and parent is not None and node != parent.child_by_field_name("type")


def _declaration_of(node: Node) -> Node | None:
    for parent in ancestors(node):
        if parent.type in _DECLARATIONS:
            return parent if node == parent.child_by_field_name("type") else None
        node = parent
    return None


def _declared_as(source: ParsedSource, aliases: list[bytes]) -> Iterator[Node]:
    for node in source.nodes if aliases else ():
        if node.type in _DECLARATIONS:
            text = source.of(node.child_by_field_name("type"))
            if set(words(text)).intersection(aliases) and b"long" not in words(text):
                yield node


def _conversions(source: ParsedSource) -> Iterator[_Conversion]:
    for call in (node for node in source.nodes if node.type == "call_expression"):
        name = re.fullmatch(
            rb"(?:std::)?([fs]?)(scanf|printf)", source.of(call.child_by_field_name("function"))
        )
        listed = call.child_by_field_name("arguments")
        arguments = listed.named_children[len(name[1]) :] if name and listed else []
        if not (name and arguments and arguments[0].type == "string_literal"):
            continue
        is_read, rest = name[2] == b"scanf", iter(arguments[1:])
        for found in _CONVERSION.finditer(source.text, arguments[0].start_byte, arguments[0].end_byte):
            if found[1] and not is_read:
                next(rest, None)  # the width
            argument = None if found[0] == b"%%" or (found[1] and is_read) else next(rest, None)
            if argument and found[2] and found[3] in b"diuxXo":
                yield _Conversion(Splice(*found.span(2), b""), argument, is_read)


def _adapted(
    source: ParsedSource, conversions: list[_Conversion], edit: Splice, declarations: list[Node]
) -> Iterator[Splice]:
    for length, argument, is_read in conversions:
        text = source.of(argument)
        used = words(re.sub(rb"\[.*?\]", b"", text) if is_read else text)
        is_changed = any(
            source.of(declared_name(declarator)) in used
            for declaration in declarations
            if _is_visible(declaration, argument)
            for declarator in declaration.children_by_field_name("declarator")
        )
        if is_read and is_changed:
            yield length
        elif not is_read and (is_changed or argument.start_byte <= edit.start < argument.end_byte):
            # A sum is wide whichever of its parts are, so it suits the format as it stands.
            yield Splice(argument.start_byte, argument.start_byte, b"0LL + (")
            yield Splice(argument.end_byte, argument.end_byte, b")")


def _is_visible(declaration: Node, place: Node) -> bool:
    scopes = ("compound_statement", "for_statement", "function_definition")
    scope = next((each for each in ancestors(declaration) if each.type in scopes), None)
    return scope is None or scope.start_byte <= place.start_byte < scope.end_byte

"""tree-sitter's grammar for each built-in language, and what their kinds of node mean to us.

The grammars name their nodes much alike, so one set serves all of them for each meaning.
"""

import importlib
from functools import cache

from tree_sitter import Language, Node, Parser

_MODULES = {
    "python3": "tree_sitter_python",
    "csharp": "tree_sitter_c_sharp",
    **{
        name: f"tree_sitter_{name}"
        for name in ("cpp", "java", "kotlin", "rust", "go", "javascript", "pascal")
    },
}
CASE_BLIND = {"pascal"}


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


IGNORED = _kinds(
    """comment line_comment block_comment line_continuation shebang hash_bang_line pp pass_statement
    preproc_include preproc_call using_declaration using_directive use_declaration declUses moduleName
    import import_declaration import_statement import_from_statement package_declaration package_clause
    package_header modifiers modifier access_specifier storage_class_specifier type_qualifier
    visibility_modifier mutable_specifier throws attribute_item
    { } ; , kBegin kEnd kEndDot kProgram"""
)
"""What can be added or removed without a thought."""
STRINGS = _kinds(
    """string string_literal raw_string_literal interpreted_string_literal verbatim_string_literal
    multiline_string_literal template_string interpolated_string_expression char_literal character_literal
    rune_literal literalString"""
)
NUMBERS = _kinds(
    """number number_literal integer integer_literal int_literal float float_literal real_literal
    decimal_integer_literal hex_integer_literal decimal_floating_point_literal literalNumber"""
)
NAMES = _kinds(
    """identifier type_identifier field_identifier property_identifier namespace_identifier package_identifier
    statement_identifier shorthand_property_identifier shorthand_property_identifier_pattern
    shorthand_field_identifier label_name"""
)
TYPES = _kinds(
    """primitive_type sized_type_specifier integral_type floating_point_type boolean_type void_type
    predefined_type implicit_type placeholder_type_specifier"""
)
UNPARSED = _kinds("preproc_arg")
"""The body of a macro."""

FUNCTIONS_AND_CLASSES = _kinds(
    """function_definition function_declaration function_item method_declaration method_definition
    local_function_statement defProc template_declaration decorated_definition class_declaration
    class_definition class_specifier struct_specifier struct_declaration struct_item interface_declaration
    record_declaration preproc_def preproc_function_def macro_definition type_definition alias_declaration
    type_declaration"""
)
VARIABLES = _kinds(
    """declaration field_declaration local_variable_declaration local_declaration_statement assignment
    lexical_declaration variable_declaration property_declaration let_declaration const_item static_item
    var_declaration const_declaration declVar declConst"""
)
NAMING_FIELDS = ("name", "declarator", "definition", "header", "left", "pattern")
"""These lead from a definition to the name that it defines."""
NAMING_PARTS = _kinds(
    """variable_declaration variable_declarator var_spec const_spec type_spec function_definition
    struct_specifier class_specifier"""
)
"""So do these children, where there is no such field."""
NAMED_BY_FIRST_CHILD = _kinds("reference_declarator variable_declaration")
CALLS = _kinds("call call_expression method_invocation invocation_expression await_expression new_expression")
LAMBDAS = _kinds(
    "lambda lambda_expression lambda_literal arrow_function function_expression closure_expression"
)
CONDITIONALS = _kinds(
    "if_statement if_expression while_statement while_expression preproc_if if ifElse while"
)


def has_grammar(family: str) -> bool:
    return family in _MODULES


def parse(content: bytes, family: str) -> Node:
    """Any text has a tree, whatever its errors."""
    return Parser(_grammar(family)).parse(content).root_node


@cache
def _grammar(family: str) -> Language:
    return Language(importlib.import_module(_MODULES[family]).language())

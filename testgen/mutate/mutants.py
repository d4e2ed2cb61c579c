"""Single-fault variants of Python source.

Faults are found in the syntax tree but spliced into the text, so a diff shows the fault and nothing else.
"""

import ast
import difflib
import io
import itertools
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source

from judge.base.errors import InputError
from testgen.mutate.faults import Fault, faults_at

MAX_SOURCE_BYTES = 32 * 1024
PRAGMA = b"pragma: no mutate"
_NOT_LOGIC = ("annotation", "returns", "decorator_list", "type_params", "pattern", "format_spec")


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    source: bytes
    diff: str


def check_length(file: str, source: bytes) -> None:
    if len(source) > MAX_SOURCE_BYTES:
        raise InputError(f"{file}: too long to mutate (the limit is {MAX_SOURCE_BYTES // 1024} KiB)")


def mutants_of(file: str, source: bytes) -> list[Mutant]:
    """Every distinct mutant that compiles, in the order of the source."""
    check_length(file, source)
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
        with warnings.catch_warnings(action="ignore"):
            mutants = _mutants(file, decode_source(source).encode(), encoding.removesuffix("-sig"))
            return sorted(mutants, key=lambda mutant: mutant.line)
    except SyntaxError as error:
        raise InputError(f"{file}: line {error.lineno}: {error.msg}") from error
    except ValueError as error:
        raise InputError(f"{file}: not Python source: {error}") from error
    except (RecursionError, MemoryError) as error:
        raise InputError(f"{file}: nested too deeply to mutate") from error


def _mutants(file: str, source: bytes, encoding: str) -> Iterator[Mutant]:
    """`source` is UTF-8, in which the tree counts its columns."""
    tree = ast.parse(source.decode())
    lines = source.splitlines(keepends=True)
    offsets = [0, *itertools.accumulate(map(len, lines))]
    seen = {ast.dump(tree)}
    for fault in (fault for node in _logic(tree) for fault in faults_at(node)):
        line = fault.old.lineno
        if PRAGMA in lines[line - 1]:
            continue
        changed, shape = _plant(fault, source, offsets)
        if shape and shape not in seen:
            seen.add(shape)
            yield Mutant(file, line, fault.kind, changed.decode().encode(encoding), diff_of(source, changed))


def _logic(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that take part in computing the answer."""
    match node:
        case ast.Assert() | ast.Raise() | ast.Expr(ast.Constant()):
            return
        case ast.If(ast.Compare(ast.Name("__name__")), body):
            children: list[object] = [*body]
        case ast.JoinedStr():  # before Python 3.12, the positions inside an f-string are unreliable
            return
        case _:
            yield node
            children = []
            for name, value in ast.iter_fields(node):
                if name not in _NOT_LOGIC:
                    children += value if isinstance(value, list) else [value]
    for child in children:
        if isinstance(child, ast.AST):
            yield from _logic(child)


def _plant(fault: Fault, source: bytes, offsets: list[int]) -> tuple[bytes, str | None]:
    """The changed source and its shape. Brackets are added only where they change the meaning."""
    old = fault.old
    assert old.end_lineno is not None and old.end_col_offset is not None
    before = source[: offsets[old.lineno - 1] + old.col_offset]
    after = source[offsets[old.end_lineno - 1] + old.end_col_offset :]
    text = ast.unparse(fault.new).encode()
    bare = before + text + after
    if isinstance(old, ast.stmt):
        return bare, _shape(bare)
    bracketed = b"%s(%s)%s" % (before, text, after)
    shape = _shape(bracketed)
    return (bare if _shape(bare) == shape else bracketed), shape


def _shape(source: bytes) -> str | None:
    """What the source says, whatever its layout; None if it does not compile."""
    try:
        tree = ast.parse(source.decode())
        compile(tree, "mutant", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return ast.dump(tree)


def diff_of(old: bytes, new: bytes) -> str:
    before, after = (text.decode(errors="replace").split("\n") for text in (old, new))
    lines = difflib.unified_diff(before, after, n=1, lineterm="")
    return "\n".join(itertools.islice(lines, 2, None))

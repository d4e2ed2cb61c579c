"""Merges a Python source with the parts of other modules that it uses.

Each module is cut into top-level blocks. Starting from the blocks that run, every name is followed to the
blocks or the import that define it. What is reached is written out, modules before those that import them.
"""

import ast
import importlib.util
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.base.errors import PackageError
from testgen.modules import Modules, parse, read_source
from testgen.standalone.layout import LINE_WIDTH, Block, Import, lay_out
from testgen.standalone.names import bound_name, bound_names, declared_global, used_names


@dataclass(eq=False)
class _Module:
    name: str
    """For messages."""
    heading: str = ""
    """The comments and the docstring that it opens with."""
    summary: str = ""
    """Its docstring, as a comment."""
    blocks: list[Block] = field(default_factory=list)
    imports: defaultdict[str, list[Import]] = field(default_factory=lambda: defaultdict(list))
    """Imports that stay imports, by the name that they bind."""
    borrowed: dict[str, "_Module"] = field(default_factory=dict)
    """The modules that its other imported names come from."""
    renamed: dict[Block, "_Module"] = field(default_factory=dict)
    """The same for `from module import a as b`, which becomes the block `b = a`."""


def inline(source: str, name: str, modules: Modules, package: str = "") -> str:
    """The source as one file. `package` is what its relative imports start from."""
    loader = _Loader(modules)
    try:
        main = loader.load(source, name, package)
        used = _Selection(main)
    except RecursionError as error:
        raise PackageError(f"{name}: its code or its imports are nested too deeply to copy") from error
    blocks: list[Block] = []
    for module in loader.in_order:
        kept = list(_kept(module, used.blocks))
        if kept:
            kept[0].gap = 2
            kept[0].title = "\n\n".join(
                filter(None, ["" if module is main else module.summary, kept[0].title])
            )
        blocks += kept
    return lay_out(main.heading, used.imports, blocks)


def _kept(module: _Module, used: set[Block]) -> Iterator[Block]:
    """The title of a block that is left out passes to the next one."""
    title = ""
    for block in module.blocks:
        title = block.title or title
        if block in used:
            yield replace(block, title=title)
            title = ""


class _Loader:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._by_path: dict[Path, _Module] = {}
        self.in_order: list[_Module] = []

    def load(self, source: str, name: str, package: str, path: Path | None = None) -> _Module:
        tree, lines, module = parse(source, name), source.split("\n"), _Module(name)
        if path:
            self._by_path[path] = module
        blocks = _blocks(tree, lines, name)
        if docstring := ast.get_docstring(tree):
            module.heading = "\n".join(lines[: blocks.pop(0).node.end_lineno]).strip()
            module.summary = _as_comment(docstring, max(LINE_WIDTH, *map(len, lines)))
        elif blocks and _import_statements(blocks[0].node):
            module.heading = "\n".join(lines[: blocks[0].node.lineno - 1]).strip()
        for block in blocks:
            if statements := _import_statements(block.node):
                for statement in statements:
                    self._add_import(module, statement, package)
            elif not _is_for_importers(block.node) and not (path and _is_main_guard(block.node)):
                self._refuse_inner_imports(block.node, name)
                module.blocks.append(block)
        self.in_order.append(module)
        return module

    def _add_import(self, module: _Module, node: ast.Import | ast.ImportFrom, package: str) -> None:
        where = f"{module.name}: line {node.lineno}"
        if not self._is_inlined(node):
            for alias in node.names:
                source = node.module if isinstance(node, ast.ImportFrom) else None
                item = Import(source or alias.name, alias.name if source else None, alias.asname)
                always = alias.name == "*" or source == "__future__"
                module.imports["*" if always else bound_name(alias)].append(item)
            return
        if isinstance(node, ast.Import) or node.names[0].name == "*" or node.col_offset:
            raise PackageError(f"{where}: {_HOW_TO_IMPORT}")
        lender = self._imported("." * node.level + (node.module or ""), package, where)
        for alias in node.names:
            if lender in self.in_order and not _provides(lender, alias.name):
                raise PackageError(f"{where}: {lender.name} does not define {alias.name}; {_HOW_TO_IMPORT}")
            if bound_name(alias) == alias.name:
                module.borrowed[alias.name] = lender
            else:
                text = f"{alias.asname} = {alias.name}"
                module.blocks.append(Block(ast.parse(text).body[0], text, gap=1))
                module.renamed[module.blocks[-1]] = lender

    def _imported(self, name: str, package: str, where: str) -> _Module:
        try:
            name = importlib.util.resolve_name(name, package)
        except ImportError as error:
            raise PackageError(f"{where}: {error}") from error
        path = self._modules.file(name)
        if path is None:
            raise PackageError(f"{where}: there is no module {name}")
        if path not in self._by_path:
            own_package = name if path.name == "__init__.py" else name.rpartition(".")[0]
            self.load(read_source(path), str(path), own_package, path)
        return self._by_path[path]

    def _is_inlined(self, node: ast.Import | ast.ImportFrom) -> bool:
        if isinstance(node, ast.ImportFrom):
            return bool(node.level or self._modules.top(node.module or ""))
        return any(self._modules.top(alias.name) for alias in node.names)

    def _refuse_inner_imports(self, statement: ast.stmt, name: str) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom) and self._is_inlined(node):
                raise PackageError(f"{name}: line {node.lineno}: {_HOW_TO_IMPORT}")


_HOW_TO_IMPORT = "to be copied, code must be imported as `from module import name`, at the top level"


class _Selection:
    """The blocks and imports that `main` needs."""

    def __init__(self, main: _Module) -> None:
        self.blocks: set[Block] = set()
        self.imports: set[Import] = set()
        self._entered: set[_Module] = set()
        self._followed: set[tuple[_Module, str]] = set()
        self._meanings: dict[str, tuple[object, _Module]] = {}
        runs = [block for block in main.blocks if _has_effect(block, main) or _calls_something(block)]
        self._enter(main)
        for block in runs or main.blocks:
            self._keep(main, block)

    def _enter(self, module: _Module) -> None:
        if module not in self._entered:
            self._entered.add(module)
            self.imports.update(module.imports["*"])
            for block in module.blocks:
                if _has_effect(block, module):
                    self._keep(module, block)

    def _keep(self, module: _Module, block: Block) -> None:
        if block in self.blocks:
            return
        self.blocks.add(block)
        self._enter(module)
        for name in sorted(_defined_by(block)):
            self._follow(module, name)
        for name in sorted(used_names([block.node])):
            self._follow(module.renamed.get(block, module), name)

    def _follow(self, module: _Module, name: str) -> None:
        if (module, name) in self._followed:
            return
        self._followed.add((module, name))
        blocks = [block for block in module.blocks if name in _defined_by(block)]
        imports = module.imports[name]
        if name in module.borrowed:
            self._follow(module.borrowed[name], name)
        if blocks:
            self._claim(name, module, module)
        elif imports:
            first = imports[0]
            origin = name if first.member is None and not first.alias else (first.module, first.member)
            self._claim(name, origin, module)
        elif name not in module.borrowed and not any(item.member == "*" for item in module.imports["*"]):
            self._claim(name, "built in", module)
        self.imports.update(imports)
        for block in blocks:
            self._keep(module, block)

    def _claim(self, name: str, meaning: object, module: _Module) -> None:
        earlier, other = self._meanings.setdefault(name, (meaning, module))
        if earlier != meaning:
            raise PackageError(
                f"{module.name}: `{name}` means something else in {other.name}, "
                "and a copy has one namespace: rename one of them"
            )


def _blocks(tree: ast.Module, lines: list[str], name: str) -> list[Block]:
    blocks: list[Block] = []
    start = 0
    for node in tree.body:
        if node.lineno <= start:
            raise PackageError(f"{name}: line {node.lineno}: to be copied, a line must hold one statement")
        end = node.end_lineno or node.lineno
        first = next(index for index in range(start, end) if lines[index].strip())
        code = next(index for index in range(first, end) if lines[index].strip()[:1] not in ("", "#"))
        attached = max((index + 1 for index in range(first, code) if not lines[index].strip()), default=first)
        gap, text = first - start, "\n".join(lines[attached:end])
        if blocks and isinstance(blocks[-1].node, ast.Assign | ast.AnnAssign) and _is_text(node):
            blocks[-1].text += "\n" * (gap + 1) + text  # the docstring of a constant
        else:
            blocks.append(Block(node, text, gap, title="\n".join(lines[first:attached]).strip()))
        start = end
    return blocks


def _as_comment(docstring: str, width: int) -> str:
    lines = (part for line in docstring.split("\n") for part in textwrap.wrap(line, width - 2) or [""])
    return "\n".join(f"# {line}".rstrip() for line in lines)


def _import_statements(node: ast.stmt) -> list[ast.Import | ast.ImportFrom]:
    """The statement if it is an import, or the imports that make up an `if TYPE_CHECKING:`."""
    body = [node]
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING") and not node.orelse:
        body = node.body
    imports = [inner for inner in body if isinstance(inner, ast.Import | ast.ImportFrom)]
    return imports if len(imports) == len(body) else []


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'" and not node.orelse


def _is_for_importers(node: ast.stmt) -> bool:
    return bound_names([node]) == {"__all__"}


def _defined_by(block: Block) -> set[str]:
    return bound_names([block.node])


def _provides(module: _Module, name: str) -> bool:
    defined = any(name in _defined_by(block) | declared_global(block.node) for block in module.blocks)
    return defined or name in module.borrowed or bool(module.imports[name])


def _has_effect(block: Block, module: _Module) -> bool:
    """Whether the block may do more than give a name to something."""
    match block.node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            # A decorator of the library's own may put the function into a register.
            names = used_names(block.node.decorator_list)
            return any(_provides(module, name) and not module.imports[name] for name in names)
        case ast.Assign(targets=[ast.Name()]) | ast.AnnAssign(target=ast.Name()):
            return False
    return True


def _calls_something(block: Block) -> bool:
    """True of `n = int(input())`, which a script needs even if it never looks at `n`."""
    return not block.is_definition and any(isinstance(node, ast.Call) for node in ast.walk(block.node))

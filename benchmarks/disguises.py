"""What a copier does to a C++ or Python source. Each disguise takes its text and a random generator."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator
from random import Random

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

Disguise = Callable[[str, Random], str]
_CPP = Parser(Language(tree_sitter_cpp.language()))
_CPP_LIBRARY = re.compile(r"main|cin|cout|endl|std(in|out)?|(scan|print)f|freopen|sort|max|min|memset|swap")


def _new_name(random: Random) -> str:
    return "".join(random.choices("bcdfghklmnpqrstvwz", k=7))


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _nodes(child)


def _edited(text: str, edit: Callable[[Node, str], str | None]) -> str:
    """`edit` gives what takes a node's place, if anything. It is not asked about what lies within that."""
    content, parts, done = text.encode(), [], 0
    for node in _nodes(_CPP.parse(content).root_node):
        if node.start_byte >= done and (new := edit(node, (node.text or b"").decode())) is not None:
            parts += [content[done : node.start_byte].decode(), new]
            done = node.end_byte
    return "".join(parts) + content[done:].decode()


def _before_cpp_statements(text: str, random: Random, share: float, addition: Callable[[], str]) -> str:
    def edit(node: Node, old: str) -> str | None:
        in_block = node.parent and node.parent.type == "compound_statement"
        is_chosen = in_block and node.type == "expression_statement" and random.random() < share
        return f"{addition()}\n{old}" if is_chosen else None

    return _edited(text, edit)


def rename_cpp(text: str, random: Random) -> str:
    names: dict[str, str] = {}

    def edit(node: Node, old: str) -> str | None:
        is_own = node.type == "identifier" and not _CPP_LIBRARY.fullmatch(old) and not old.isupper()
        return names.setdefault(old, _new_name(random)) if is_own else None

    return _edited(text, edit)


def reformat_cpp(text: str, random: Random) -> str:
    """With other comments."""
    spaced = {"{": "\n{\n", "}": "\n}\n", ",": " , ", "=": " = ", "comment": ""}
    text = _edited(text, lambda node, _: spaced.get(node.type))
    return _before_cpp_statements(text, random, 0.5, lambda: f"// now {_new_name(random)}(x);")


def reorder_cpp(text: str, random: Random) -> str:
    def is_function(node: Node) -> bool:
        return node.type == "function_definition" and bool(node.parent and not node.parent.parent)

    nodes = filter(is_function, _nodes(_CPP.parse(text.encode()).root_node))
    functions = [(node.text or b"").decode() for node in nodes]
    random.shuffle(functions)
    return _edited(text, lambda node, _: functions.pop() if is_function(node) else None)


def add_dead_cpp(text: str, random: Random) -> str:
    forms = ("int {} = 7;", 'if (false) {{ puts("{}"); }}', "while (0) {{ int {}; }}", "double {}[3];")
    text = _before_cpp_statements(text, random, 0.5, lambda: random.choice(forms).format(_new_name(random)))
    unused = "\nint {0}(int p) {{ for (; p % 9 > 2; p /= 3) p ^= {0}(p >> 1) + 5; return ~p; }}\n"
    return text + "".join(unused.format(_new_name(random)) for _ in range(3))


def add_idle_cpp(text: str, random: Random) -> str:
    """Statements that run, and change nothing that matters."""
    return "int idle;\n" + _before_cpp_statements(text, random, 0.25, lambda: "idle ^= 1;")


def _before_python_statements(text: str, random: Random, share: float, addition: Callable[[], str]) -> str:
    tree = ast.parse(text)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.For | ast.While | ast.If):
            statements, node.body = node.body, []
            for statement in statements:
                node.body += [*ast.parse(addition()).body * (random.random() < share), statement]
    return ast.unparse(tree)


def rename_python(text: str, random: Random) -> str:
    tree = ast.parse(text)
    nodes = list(ast.walk(tree))
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    methods = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    kept = {*dir(builtins), *imported, *methods, "__init__"}
    names = {name: name for name in kept}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.setdefault(node.id, _new_name(random))
        elif isinstance(node, ast.arg):
            node.arg = names.setdefault(node.arg, _new_name(random))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = names.setdefault(node.name, _new_name(random))
    return ast.unparse(tree)


def reformat_python(text: str, random: Random) -> str:
    """With other comments."""
    text = _before_python_statements(text, random, 0.2, lambda: repr(f"Now {_new_name(random)}."))
    lines = (line.replace("    ", "\t") for line in text.split("\n"))
    return "\n".join(f"{line}  # {_new_name(random)}\n" if random.random() < 0.3 else line for line in lines)


def reorder_python(text: str, random: Random) -> str:
    tree = ast.parse(text)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    random.shuffle(functions)
    tree.body = [functions.pop() if isinstance(node, ast.FunctionDef) else node for node in tree.body]
    return ast.unparse(tree)


def add_dead_python(text: str, random: Random) -> str:
    forms = ("{} = 7", "if False: print('{}')", "while 0: {} = []", "pass")
    text = _before_python_statements(
        text, random, 0.5, lambda: random.choice(forms).format(_new_name(random))
    )
    unused = "def {0}(p):\n    while p % 9 > 2:\n        p ^= {0}(p >> 1) + 5\n    return ~p\n"
    return "".join(unused.format(_new_name(random)) for _ in range(3)) + text


def add_idle_python(text: str, random: Random) -> str:
    """Statements that run, and change nothing that matters."""
    return _before_python_statements(text, random, 0.25, lambda: "id(0)")


DISGUISES: dict[str, dict[str, Disguise]] = {
    ".cpp": {
        "renamed": rename_cpp,
        "reordered": reorder_cpp,
        "dead code": add_dead_cpp,
        "reformatted": reformat_cpp,
    },
    ".py": {
        "renamed": rename_python,
        "reordered": reorder_python,
        "dead code": add_dead_python,
        "reformatted": reformat_python,
    },
}
"""Those that the search should see through, in an order in which none undoes another."""
ADD_IDLE_CODE: dict[str, Disguise] = {".cpp": add_idle_cpp, ".py": add_idle_python}


def disguised(text: str, extension: str, random: Random) -> str:
    """With all of DISGUISES."""
    for disguise in DISGUISES[extension].values():
        text = disguise(text, random)
    return text

"""Small Polygon packages, written for the tests. The task is to print the number that is read, doubled."""

from xml.sax.saxutils import quoteattr

from tests.support import write_tree

DOUBLE = "print(2 * int(input()))\n"
CHECKER = """import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
sys.exit(output != answer)
"""
# An output of `quitp X` earns X.
SCORING_CHECKER = """import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
if output[:1] == ["quitp"]:
    print("points " + output[1], file=sys.stderr)
    sys.exit(7)
sys.exit(output != answer)
"""
# Sends the input, and hands on the reply.
INTERACTOR = """import sys
print(open(sys.argv[1]).read(), end="", flush=True)
print(input(), file=open(sys.argv[2], "w"))
"""
_TYPES = {"py": "python.3", "cpp": "cpp.g++17", "hs": "haskell.ghc"}


def tag(element, /, *children, **attributes):
    given = "".join(f" {key.replace('_', '-')}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<{element}{given}>{''.join(map(str, children))}</{element}>"


def program(role, path, /, *children, **attributes):
    return tag(role, tag("source", path=path, type=_TYPES[path.rpartition(".")[2]]), *children, **attributes)


def group(name, policy="complete-group", needs=(), **attributes):
    dependencies = tag("dependencies", *(tag("dependency", group=each) for each in needs))
    return tag("group", dependencies, name=name, points_policy=policy, **attributes)


def resource(path, asset, stage="compile", **attributes):
    parts = tag("stages", tag("stage", name=stage)), tag("assets", tag("asset", name=asset))
    return tag("file", *parts, path=path, **attributes)


def set_of(tests, *more, folder="tests", name="tests"):
    """Each test is a dict of its attributes."""
    patterns = {"input": "", "answer": ".a", "output": ".o"}
    return tag(
        "testset",
        tag("time-limit", 2500),
        tag("memory-limit", 256 << 20),
        tag("test-count", len(tests)),
        *(tag(f"{kind}-path-pattern", f"{folder}/%02d{end}") for kind, end in patterns.items()),
        tag("tests", *(tag("test", **test) for test in tests)),
        *more,
        name=name,
    )


def polygon(root, tests=({},), groups=(), files=None, *, judging=None, checker="files/check.py", **parts):
    """Test N holds N. A file of None is left out. `parts` are XML to put in the element of that name."""
    document = tag(
        "problem",
        tag("names", tag("name", language="english", value="Twice & more")),
        tag("judging", set_of(tests, tag("groups", *groups)), parts.get("testsets", ""), **judging or {}),
        tag("files", *(tag(name, parts.get(name, "")) for name in ("resources", "executables"))),
        tag("assets", program("checker", checker, parts.get("checker_tests", "")), parts.get("assets", "")),
        parts.get("problem", ""),
    )
    contents = {"problem.xml": document, "files/check.py": CHECKER}
    for number in range(1, len(tests) + 1):
        contents |= {f"tests/{number:02}": f"{number}\n", f"tests/{number:02}.a": f"{2 * number}\n"}
    contents |= files or {}
    return write_tree(root, {name: content for name, content in contents.items() if content is not None})


def printing(outputs):
    """A solution that is right, except for the inputs that are keys."""
    return f"n = int(input())\nprint({outputs!r}.get(n, 2 * n))\n"


SUBTASKS = (
    [
        {"sample": "true", "group": "0"},
        {"group": "big", "points": "50.0"},
        {"group": "big"},
        {"group": "small", "points": "12.5"},
        {"group": "small", "points": "37.5"},
    ],
    [group("0"), group("big", needs=["small"], points="50.0"), group("small", "each-test", ["0"])],
)

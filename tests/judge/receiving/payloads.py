"""Problems as the extension sends them."""

import json

ADDER = "print(sum(map(int, input().split())))\n"


def payload(*samples, **changes):
    problem = {
        "name": "A. Two Numbers",
        "group": "Example Judge - Round 1",
        "url": "https://judge.example/1/A",
        "interactive": False,
        "memoryLimit": 256,
        "timeLimit": 20500,
        "tests": [{"input": given, "output": answer} for given, answer in samples or [("1 2\n", "3\n")]],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "ATwoNumbers"}},
        "batch": {"id": "1", "size": 1},
    }
    return json.dumps(problem | changes).encode()


def file(name):
    return {"type": "file", "fileName": name}


def contents(folder):
    """The visible files below a folder."""
    paths = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}

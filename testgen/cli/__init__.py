"""The `testgen` command."""

from collections.abc import Sequence

from judge.cli.app import dispatch

COMMANDS = {
    "new": "start a problem from a small working one",
    "build": "generate a problem's tests and answers from its plan",
    "verify": "check a package's configuration, data and example submissions",
    "mutate": "measure how many planted bugs the tests catch",
    "harden": "add the tests that catch wrong programs which pass",
    "stress": "find a small input on which a solution fails",
    "statement": "write a statement or a contest's booklet, as a PDF or one HTML file",
    "kit": "write what a contestant downloads",
    "import": "turn a problem in another format into a built package with a plan",
    "export": "write a problem in another judge's format",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("testgen", "Make test data, and prove that it is strong.", COMMANDS, argv)

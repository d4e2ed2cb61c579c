"""The `judge` command."""

from collections.abc import Sequence

from judge.cli.app import dispatch

COMMANDS = {
    "list": "list the bundled problems",
    "show": "show a problem's statement, limits, tests and samples",
    "run": "judge one solution",
    "exec": "build a solution, and run it on a file or on typed input",
    "receive": "make a folder for each problem that the Competitive Companion extension sends",
    "grade": "grade a folder of submissions into a gradebook",
    "similar": "find submissions that may be copies of one another",
    "adjust": "set one score of a gradebook by hand, with a reason",
    "evidence": "write one submission's source, tests and output, for an appeal",
    "serve": "run a contest or practice site, where contestants read, submit and follow the scoreboard",
    "api": "serve an HTTP API that Judge0's clients can use",
    "worker": "grade submissions for `judge grade --broker`",
    "doctor": "check this machine's sandbox, languages and speed",
    "completion": "print the script that completes `judge` and `testgen` in bash, zsh or fish",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("judge", "Run solutions in a sandbox and score them.", COMMANDS, argv)

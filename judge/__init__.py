"""Runs programs in a sandbox and scores them.

with judge.open_sandbox() as sandbox:
    problem = judge.open_problem("csp202406c", sandbox)
    report = judge.grade(problem, judge.load_program("solution.cpp"), sandbox)
"""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would show in the start-up time.
if TYPE_CHECKING:
    from judge.base.errors import JudgeboxError
    from judge.grading import grade
    from judge.grading.opening import open_problem
    from judge.grading.overrides import Overrides
    from judge.languages import load_program
    from judge.model import CaseResult, Report, Verdict
    from judge.sandbox import open_sandbox

__version__ = "0.1.0"
__all__ = [
    "CaseResult",
    "JudgeboxError",
    "Overrides",
    "Report",
    "Verdict",
    "grade",
    "load_program",
    "open_problem",
    "open_sandbox",
]

_HOMES = ("base.errors", "model", "sandbox", "languages", "grading.overrides", "grading.opening", "grading")


def __getattr__(name: str) -> object:
    # Imported on first use, so that each command loads only what it needs.
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

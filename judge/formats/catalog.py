"""From what the user calls a problem, a bundled id or a path, to the Problem."""

import os
import shlex
from itertools import islice
from pathlib import Path

from judge.base.console import print_notices
from judge.base.errors import InputError
from judge.formats import has_settings, read_problem
from judge.model import Problem

BUNDLED = Path(__file__).resolve().parents[2] / "problems"
_HERE = Path()
_LEVELS_IN_PACKAGE = 2
"""As in submissions/accepted/."""
_FILES_SEARCHED = 10_000


def bundled_ids() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/problem.yaml"))


def locate_problem(spec: str | Path) -> Path:
    """A bundled id wins over a folder of that name, which `./id` names."""
    ids = bundled_ids()
    if isinstance(spec, str) and spec in ids:
        return BUNDLED / spec
    if spec and Path(spec).exists():
        return Path(spec)
    if isinstance(spec, Path) and str(spec) in ids:
        return BUNDLED / spec
    raise InputError(f"{spec}: no such problem, folder or zip (the bundled problems are {', '.join(ids)})")


def problem_around(solution: Path, encoding: str | None = None) -> Path | None:
    """The first that has a problem's settings: the current folder, the solution's, or one just above that."""
    folder = Path(os.path.abspath(solution)).parent
    above = (Path(os.path.relpath(each)) for each in (folder, *folder.parents[:_LEVELS_IN_PACKAGE]))
    return next((each for each in (_HERE, *above) if has_settings(each, encoding)), None)


def short_form(word: str, encoding: str | None = None) -> tuple[str, Path]:
    """The problem and the solution that one argument stands for. Tells of settings that it passes over."""
    solution = Path(word)
    if not solution.exists() and word not in bundled_ids():
        raise InputError(f"{word}: no such file")
    is_inside = has_settings(_HERE, encoding)
    is_problem = solution.is_dir() and (
        has_settings(solution, encoding) or (not is_inside and _has_tests(solution))
    )
    if is_problem or not solution.exists():
        raise InputError(f"{word} is a problem; give a solution too: judge run PROBLEM SOLUTION")
    own = Path(os.path.relpath(solution)).parent
    nearest = _HERE if is_inside or ".." in own.parts else own
    around = problem_around(solution, encoding)
    found = nearest if is_inside or _has_tests(nearest) else around
    if found is None and (not _has_tests(_HERE) or _is_in_a_contest(solution)):
        ways = "use `judge run PROBLEM SOLUTION`, or `judge exec` for input of your own"
        raise InputError(
            f"{word}: there are no tests in {'this' if nearest == _HERE else 'its'} folder; {ways}"
        )
    if around and found != around:
        command = shlex.join(("judge", "run", _as_argument(around), word))
        print_notices(
            [f"the limits, checker and flags of the problem around it are not used; try `{command}`"]
        )
    return _as_argument(found or _HERE), solution


def _as_argument(folder: Path) -> str:
    name = str(folder)
    return f"./{name}" if name in bundled_ids() or name.startswith("-") else name


def _is_in_a_contest(solution: Path) -> bool:
    """Beside a/main.cpp and a/test/, c/main.cpp answers a problem whose tests are not there yet."""
    return any(os.path.exists(folder / solution.name) and _has_tests(folder) for folder in _HERE.iterdir())


def _has_tests(folder: Path) -> bool:
    from judge.formats.plain.listing import list_files
    from judge.formats.plain.pairing import has_inputs

    return has_inputs(list(islice(list_files(folder), _FILES_SEARCHED)))


def load_problem(spec: str | Path, encoding: str | None = None) -> Problem:
    """Read a problem as it is. To judge with it, use `open_problem`."""
    return read_problem(locate_problem(spec), encoding)

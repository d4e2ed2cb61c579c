"""From what the user calls a problem, a bundled id or a path, to the Problem."""

from pathlib import Path

from judge.base.errors import InputError
from judge.formats import read_problem
from judge.model import Problem

BUNDLED = Path(__file__).resolve().parents[2] / "problems"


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


def load_problem(spec: str | Path, encoding: str | None = None) -> Problem:
    """Read a problem as it is. To judge with it, use `open_problem`."""
    return read_problem(locate_problem(spec), encoding)

"""A Python environment whose interpreter and packages a submission may use.

A problem names one only by its digest. Where it lies is known just to a process whose user has named it, so
no package, stored result or message from a broker can open a folder to a program.
"""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import Blob, digest_of
from judge.base.cache import ValueCache
from judge.base.errors import InputError, JudgeError, MissingToolchainError
from judge.base.files import stamp_of
from judge.languages.definitions import get_language
from judge.languages.toolchain import Toolchain, ask, installation_of
from judge.model import PythonEnv

_FACTS = (
    "import json, platform as p, site, sys; "
    "print(json.dumps([p.python_implementation(), p.python_version(), sys.prefix, site.getsitepackages()]))"
)
# Left alone, numpy starts a thread for each core, and their time and memory count.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_JUDGEBOX_PACKAGES = ("judge", "testgen", "reference", "problems")
_DIGESTS = ValueCache[str]("environments")


class _Installed(NamedTuple):
    python: str
    prefix: Path
    package_folders: Sequence[Path]
    stamps: str


_opened: dict[str, _Installed] = {}
"""By digest."""


def open_python_env(path: Path) -> PythonEnv:
    """`path` is the folder of a venv or of a conda environment, or an interpreter."""
    path = Path(os.path.abspath(path))
    python = next(filter(os.path.isfile, (path / "bin/python3", path / "bin/python", path)), None)
    if python is None:
        raise InputError(f"{path}: this is no Python environment, as it has no bin/python")
    try:
        kind, version, prefix, listed = json.loads(ask(get_language("python3"), (str(python), "-Ic", _FACTS)))
    except (MissingToolchainError, ValueError, TypeError):
        raise InputError(f"{python}: this does not run as Python 3") from None
    folders = [folder for folder in dict.fromkeys(Path(each).resolve() for each in listed) if folder.is_dir()]
    stamps = _stamps(folders)
    contents = _DIGESTS.once(
        stamps,
        lambda: digest_of(*(f"{name} {Blob(Path(file)).digest()}" for name, file in _files_in(folders))),
    )
    env = PythonEnv(
        "pypy3" if kind == "PyPy" else "python3",
        digest_of(kind, version, contents),
        f"{'PyPy' if kind == 'PyPy' else 'Python'} {version} with {_distributions(folders)}",
    )
    _opened[env.digest] = _Installed(str(python), Path(prefix), folders, stamps)
    return env


def toolchain_in(env: PythonEnv, toolchain: Toolchain) -> Toolchain:
    """The language's toolchain, with the environment's interpreter."""
    if env.digest not in _opened:
        raise JudgeError(f"the problem needs {env.description}: name that very environment with --python-env")
    python, prefix, folders, stamps = _opened[env.digest]
    if _stamps(folders) != stamps:
        raise JudgeError(f"{prefix}: the environment has changed since the command began")
    real = os.path.realpath(python)
    # It is by the link that it is called through that Python finds its venv.
    shown = (installation_of(real), Path(python), prefix / "pyvenv.cfg", *folders)
    with_judgebox = (folder for folder in folders if any(folder.glob("judgebox-*-info")))
    return replace(
        toolchain,
        language=replace(toolchain.language, env={**toolchain.language.env, **_ONE_THREAD}),
        programs={**toolchain.programs, "python": python},
        readable=(*toolchain.readable, *filter(os.path.exists, shown)),
        hidden=tuple(folder / name for folder in with_judgebox for name in _JUDGEBOX_PACKAGES),
        description=env.description,
        fingerprint=digest_of(toolchain.fingerprint, env.digest, stamp_of(python)),
    )


def _files_in(folders: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Names and paths, without what differs between two installations of the same packages."""
    for folder in map(str, folders):
        for parent, inner, names in os.walk(folder):
            inner[:] = sorted(name for name in inner if not name.endswith(("__pycache__", ".dist-info")))
            paths = filter(os.path.isfile, (f"{parent}/{name}" for name in sorted(names)))
            yield from ((path.removeprefix(folder), path) for path in paths)


def _stamps(folders: Sequence[Path]) -> str:
    return digest_of(*(stamp_of(path) for _, path in _files_in(folders)))


def _distributions(folders: Sequence[Path]) -> str:
    found = {path.stem.replace("-", " ", 1) for folder in folders for path in folder.glob("*.dist-info")}
    names = sorted(name for name in found if name.split()[0] not in ("pip", "setuptools", "wheel"))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(names[:5]) + more or "its own packages"

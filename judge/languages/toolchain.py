"""Finds a language's compiler or interpreter, and what it needs to see in the sandbox."""

import glob
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from judge.base.blob import digest_of
from judge.base.cache import ValueCache
from judge.base.errors import MissingToolchainError
from judge.base.files import stamp_of
from judge.languages.definitions import all_languages, get_language
from judge.languages.language import Language
from judge.languages.templates import expand
from judge.model import COMPILE_LIMITS, Program
from judge.sandbox.protocol import SYSTEM_PATH
from judge.sandbox.ulimits import caps_below

_SHARED_PREFIXES = ("/usr", "/usr/local", "/opt", "/tmp", "/snap")
# These front for another program, from files that the sandbox does not show.
_WRAPPERS = ("ccache", "sccache", "distcc")
_VERSIONS = ValueCache[str]("versions")


@dataclass(frozen=True)
class Toolchain:
    """A language's compiler or interpreter, as found on this machine."""

    language: Language
    programs: Mapping[str, str]
    readable: tuple[Path, ...]
    description: str
    """The version and the flags, for people."""
    fingerprint: str
    """Changes with the definition, and with any of its programs."""
    home: str = ""
    """What the language's `locate` printed."""
    hidden: tuple[Path, ...] = ()
    """Within what is readable."""

    @property
    def values(self) -> dict[str, str]:
        """For the placeholders in commands."""
        return {"home": self.home, **self.programs}

    @property
    def search_path(self) -> str:
        folders = [*map(os.path.dirname, self.programs.values()), *SYSTEM_PATH.split(":")]
        return ":".join(dict.fromkeys(folders))


@cache
def find_toolchain(language_id: str) -> Toolchain:
    language = get_language(language_id)
    programs = {key: _find(language, names) for key, names in language.programs.items()}
    home = ask(language, expand(language.locate, programs)) if language.locate else ""
    if home:
        programs = {
            key: _find(language, [*(f"{home}/bin/{os.path.basename(name)}" for name in names), programs[key]])
            for key, names in language.programs.items()
        }
    stamps = digest_of(repr(language), *map(stamp_of, programs.values()))
    version = _version(language, {**programs, "home": home} if home else programs, digest_of(stamps, home))
    patterns = expand(language.paths, {"home": glob.escape(home)})
    paths = (path for pattern in patterns for path in glob.glob(os.path.expanduser(pattern)))
    readable = dict.fromkeys((*map(installation_of, programs.values()), *map(Path, paths)))
    description = " ".join((version, *language.flags))
    return Toolchain(language, programs, tuple(readable), description, digest_of(stamps, version), home)


def toolchain_of(program: Program) -> Toolchain:
    toolchain = find_toolchain(program.language)
    if program.python_env is None:
        return toolchain
    from judge.languages.python_env import toolchain_in

    return toolchain_in(program.python_env, toolchain)


def available_languages() -> list[str]:
    """The ids of the languages whose programs are installed."""
    found = []
    for language_id in all_languages():
        try:
            find_toolchain(language_id)
        except MissingToolchainError:
            continue
        found.append(language_id)
    return found


def _find(language: Language, names: Sequence[str]) -> str:
    own_python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    for name in map(os.path.expanduser, expand(names, {"own_python": own_python})):
        for folder in ("",) if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path()):
            path = os.path.join(folder, name)
            real = os.path.realpath(path)
            is_shim = os.path.basename(folder) == "shims" or os.path.basename(real) in _WRAPPERS
            if os.path.isfile(real) and os.access(real, os.X_OK) and not is_shim:
                # clang++ and rustup's proxies are links that act by the name they are called.
                twin = os.path.join(os.path.dirname(real), os.path.basename(name))
                return twin if os.path.realpath(twin) == real else real
    raise MissingToolchainError(f"{language.name} needs {' or '.join(names)}, which is not installed")


def installation_of(program: str) -> Path:
    """The folder above the program's `bin`; only the program, if that folder holds other things too."""
    path = Path(program)
    prefix = path.parent.parent
    home = Path(os.path.realpath(os.path.expanduser("~")))
    is_shared = str(prefix) in _SHARED_PREFIXES or home.is_relative_to(prefix) or prefix == home / ".local"
    if path.parent.name == "bin" and not is_shared:
        return prefix
    return path


def _version(language: Language, programs: Mapping[str, str], key: str) -> str:
    if not programs:
        return language.name
    argv = expand(language.version, programs) or (next(iter(programs.values())), "--version")
    return _VERSIONS.once(key, lambda: ask(language, argv))


def ask(language: Language, argv: Sequence[str]) -> str:
    """The first line that the user's own, trusted program prints."""
    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, timeout=120, cwd="/", check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingToolchainError(f"{language.name}: {argv[0]} does not run: {error}") from error
    line = (done.stdout or done.stderr).decode(errors="replace").strip().partition("\n")[0]
    if done.returncode != 0:
        causes = "; ".join((line, *(sentence for _, sentence in caps_below(COMPILE_LIMITS))))
        raise MissingToolchainError(f"{language.name}: `{' '.join(argv)}` failed: {causes}")
    return line

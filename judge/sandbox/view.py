"""Which files a program can see, as steps for the launcher: mounts, or Landlock rules."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.base.cache import cache_folder

# Not /usr as a whole: /usr/src is where containers keep their applications.
_PROGRAM_FOLDERS = ("bin", "lib", "lib32", "lib64", "libexec", "include")
_SYSTEM = (
    *(f"{prefix}/{name}" for prefix in ("", "/usr", "/usr/local") for name in _PROGRAM_FOLDERS),
    "/usr/share",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
)
_MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
_STREAM_LINKS = {"/dev/fd": "", "/dev/stdin": "/0", "/dev/stdout": "/1", "/dev/stderr": "/2"}
_OWN_PACKAGES = ("judge", "testgen", "reference", "problems")
_MAX_LINKS = 40


class Step(NamedTuple):
    verb: str
    path: str
    argument: str = ""


def plan_view(readable: tuple[Path, ...], hidden: frozenset[str], *, mounts: bool) -> list[Step]:
    """Where a shown path and a hidden one lie within each other, the deeper one decides."""
    links: dict[str, str] = {}
    shown: set[str] = set()
    for real, passed in (*_system_paths(), *(_follow(str(path)) for path in readable)):
        if os.path.exists(real):
            shown.add(real)
            links.update(passed)
    secret = {*hidden, *_always_hidden(), *(found for root in shown for found in _python_packages(root))}

    # Keep only the paths at which visibility changes, outermost first.
    changes: dict[str, bool] = {}
    for path in sorted(shown | secret, key=len):
        if (path in shown) != _is_visible(path, changes) and os.path.exists(path):
            changes[path] = path in shown
    steps = _mount_steps(changes, links) if mounts else _landlock_steps(changes)
    return [*steps, Step("write", "/dev/null")]


def _mount_steps(changes: dict[str, bool], links: dict[str, str]) -> Iterator[Step]:
    yield from (Step("bind" if visible else "hide", path) for path, visible in changes.items())
    yield from (
        Step("link", path, target) for path, target in links.items() if not _is_visible(path, changes)
    )
    yield from (Step("link", path, f"/proc/self/fd{suffix}") for path, suffix in _STREAM_LINKS.items())
    yield Step("read", "/")


def _landlock_steps(changes: dict[str, bool]) -> Iterator[Step]:
    hidden = [path for path, visible in changes.items() if not visible]
    for root in (*(path for path, visible in changes.items() if visible), *_MACHINE_FACTS):
        yield from _allow_around(root, hidden)


def _allow_around(path: str, hidden: list[str]) -> Iterator[Step]:
    """Landlock can only allow, so to hide a folder is to allow each of its neighbours."""
    inside = [other for other in hidden if other.startswith(path + "/")]
    if not inside:
        yield Step("read", path)
        return
    yield Step("list", path)
    with os.scandir(path) as entries:
        for entry in entries:
            if not entry.is_symlink() and entry.path not in inside:
                yield from _allow_around(entry.path, inside)


def _is_visible(path: str, changes: dict[str, bool]) -> bool:
    while path and path not in changes:
        path = path.rpartition("/")[0]
    return changes.get(path, False)


def _follow(path: str) -> tuple[str, Iterable[tuple[str, str]]]:
    """The real path, and each symbolic link on the way to it with its target."""
    passed: list[tuple[str, str]] = []
    real, parts = "/", path.split("/")
    while parts and len(passed) < _MAX_LINKS:
        step = os.path.normpath(os.path.join(real, parts.pop(0)))
        if os.path.islink(step):
            target = os.readlink(step)
            passed.append((step, target))
            real, parts = "/" if target.startswith("/") else real, target.split("/") + parts
        else:
            real = step
    return real, passed


@cache
def _system_paths() -> tuple[tuple[str, Iterable[tuple[str, str]]], ...]:
    return tuple(map(_follow, _SYSTEM))


@cache
def _always_hidden() -> tuple[str, ...]:
    """judgebox itself holds answers and solvers, and its cache other people's programs."""
    installed = Path(__file__).resolve().parents[2]
    return (*(str(installed / name) for name in _OWN_PACKAGES), str(cache_folder("sandbox").parent))


@cache
def _python_packages(root: str) -> tuple[str, ...]:
    """Any Python's installed packages may include another judgebox; and they differ between machines."""
    if os.path.basename(root) not in ("lib", "lib64"):
        others = (f"{root}/envs", f"{root}/pkgs") if os.path.isdir(f"{root}/conda-meta") else ()
        return (*others, *_python_packages(f"{root}/lib"), *_python_packages(f"{root}/lib64"))
    if not os.access(root, os.R_OK) or not os.path.isdir(root):
        return ()
    pythons = (name for name in os.listdir(root) if name.startswith(("python", "pypy")))
    found = (f"{root}/{name}/{kind}-packages" for name in pythons for kind in ("site", "dist"))
    return tuple(os.path.realpath(path) for path in found if os.path.isdir(path))

"""Lists and copies the files of a package, and changes many of them as one step."""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from judge.authoring import MAX_DEPTH
from judge.base.blob import Blob
from judge.base.errors import PackageError
from judge.base.junk import is_ignored

KEPT_FOLDER = ".replaced"
"""Where a hand-made file goes when a build needs its name. The package format ignores dot files."""
_WORK_PREFIX = ".testgen-update-"


def package_files(root: Path, folder: str = "") -> Iterator[str]:
    """The paths of files and links, in order, without hidden ones or junk. Links are not followed."""
    if folder.count("/") > MAX_DEPTH:
        raise PackageError(f"{root / folder}: folders are nested more than {MAX_DEPTH} deep")
    for path in sorted((root / folder).iterdir()):
        if is_ignored(path.name):
            continue
        if path.is_symlink() or path.is_file():
            yield folder + path.name
        elif path.is_dir():
            yield from package_files(root, f"{folder}{path.name}/")


def is_vacant(folder: Path) -> bool:
    """Whether it is missing, or a folder with only hidden files."""
    return not any(package_files(folder)) if folder.is_dir() else not os.path.lexists(folder)


def fingerprint(path: Path) -> str | None:
    """A file's SHA-256, a link's target, or None."""
    if path.is_symlink():
        return f"-> {path.readlink()}"
    return Blob(path).digest() if path.is_file() else None


def copy_file(source: Path, target: Path) -> None:
    """The copy is writable even if the source is not, and a script stays executable."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target, follow_symlinks=False)
    if not source.is_symlink() and source.stat().st_mode & 0o100:
        mode = target.stat().st_mode
        target.chmod(mode | (mode & 0o444) >> 2)


def copy_entry(source: Path, root: Path, name: str) -> None:
    """Copy a file or a link of the package `source`, a resolved path, into `root`."""
    path = source / name
    if not path.is_symlink():
        copy_file(path, root / name)
        return
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(source):
        raise PackageError(f"{path}: leads outside the package")
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).symlink_to(os.path.relpath(target, path.parent))


def place_for(root: Path, name: str) -> Path:
    """Where a file may be written: not on a folder, nor through a link or a file."""
    path = root / name
    if path.is_dir() and not path.is_symlink():
        raise PackageError(f"{path}: is a folder, but the build has a file of this name to write")
    for folder in path.parents[: name.count("/")]:
        if folder.is_symlink() or folder.is_file():
            raise PackageError(f"{folder}: must be a real folder, since the build writes {name}")
    return path


def update(
    root: Path,
    new: Mapping[str, Path],
    gone: Collection[str],
    keep: Collection[str],
    edited: Collection[str] = (),
) -> None:
    """Put the `new` files in place and remove the `gone` ones: all of it or, after an error, nothing.

    The old files named in `keep` move to KEPT_FOLDER, and the `edited` ones pass on their permissions.
    Everything slow, or likely to fail, comes before the first change; after that there are only renames.
    """
    for leftover in root.glob(f"{_WORK_PREFIX}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_WORK_PREFIX, dir=root) as folder:
        work = Path(folder)
        moves = []
        for name in [*gone, *new]:
            path = place_for(root, name)
            if os.path.lexists(path):
                moves.append((path, _unused_place(root, name) if name in keep else work / "old" / name))
            if name in new:
                copy_file(new[name], work / "new" / name)
                if name in edited and path.is_file():
                    shutil.copymode(path, work / "new" / name)
                moves.append((work / "new" / name, path))
        with _signals_held():
            _move_all(moves)
    for name in gone:
        _remove_empty_folders(root, name)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        for source, target in moves:
            for folder in reversed(target.parents):
                if not folder.exists():
                    folder.mkdir()
                    undo.callback(folder.rmdir)
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


def _unused_place(root: Path, name: str) -> Path:
    path, number = place_for(root, f"{KEPT_FOLDER}/{name}"), 1
    while os.path.lexists(path):
        number += 1
        path = root / KEPT_FOLDER / f"{name}.{number}"
    return path


def _remove_empty_folders(root: Path, name: str) -> None:
    with suppress(OSError):
        for folder in (root / name).parents[: name.count("/")]:
            folder.rmdir()


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off Ctrl-C and the like until the block ends. Only the main thread is ever interrupted."""
    received: list[int] = []
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                previous = signal.signal(number, lambda number, frame: received.append(number))
                restore.callback(signal.signal, number, previous)
        yield
    if received:
        signal.raise_signal(received[0])

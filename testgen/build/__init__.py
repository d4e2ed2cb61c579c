"""`testgen build`: from a plan to a package's tests, answers and copies.

All the work is done in a draft. Only when every check has passed does the package change, and then only
in the files that differ.
"""

import errno
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.authoring import Sandbox
from judge.base.archive import open_zip
from judge.base.blob import Blob
from judge.base.console import Progress, no_progress
from judge.base.errors import InputError
from testgen.build.checks import CrossCheck
from testgen.build.draft import Draft, Edit, open_draft
from testgen.build.files import fingerprint, is_vacant, package_files, update
from testgen.build.memo import Memo
from testgen.build.record import RECORD_FILE, Record, read_record
from testgen.build.steps import BuiltTest, Steps


@dataclass(frozen=True)
class Changes:
    """Paths in the package."""

    written: tuple[str, ...]
    removed: tuple[str, ...]
    kept: tuple[str, ...]
    """The written ones that take the place of a hand-made file, which moves to `.replaced/`."""


@dataclass(frozen=True)
class Build:
    folder: Path
    seed: str
    tests: tuple[BuiltTest, ...]
    changes: Changes
    notices: tuple[str, ...]

    @property
    def cross_checked(self) -> int:
        return sum(test.naive is CrossCheck.AGREES for test in self.tests)


def build_package(
    package: Path,
    sandbox: Sandbox,
    *,
    seed: str | None = None,
    out: Path | None = None,
    jobs: int = 1,
    fresh: bool = False,
    progress: Progress = no_progress,
    encoding: str | None = None,
    edits: Sequence[Edit] = (),
    check: Callable[[Path], None] | None = None,
) -> Build:
    """Build in place, or make `out` a whole package. `fresh` redoes even the steps that have not changed.

    The `edits` take effect together with the build. `check` gets the finished draft, and may refuse it.
    """
    folder, zip_notices = open_zip(package, encoding) if package.is_file() else (package, ())
    source = folder.resolve()
    if package.is_file() and out is None:
        raise InputError(f"{package}: a zip is not changed in place; give --out DIR")
    destination = out.resolve() if out else source
    sandbox.hide(source, destination)
    with open_draft(source, destination, Memo(fresh=fresh), encoding, edits) as draft:
        _refuse_outdated(source, edits)
        copied = earlier_copy(source, destination)
        earlier = read_record(destination)
        steps = Steps(draft, sandbox, draft.plan.seed if seed is None else seed, jobs, progress)
        tests = steps.run(check=True)
        record = Record(None if steps.seed == draft.plan.seed else seed, dict(draft.written))
        draft.write(RECORD_FILE, Blob(record.to_bytes()))
        if check:
            check(draft.root)

        wanted = {**draft.written, **{edit.name: edit.content.digest() for edit in edits}}
        edited = {edit.name: edit.replaces for edit in edits if edit.replaces}
        if destination != source:
            wanted = {name: str(fingerprint(draft.root / name)) for name in package_files(draft.root)}
        changes = _compare(destination, wanted, {**edited, **copied, **earlier.files})
        _refuse_outdated(source, edits)
        _apply(draft, destination, changes, edited)
        if destination != source:
            draft.memo.note(json.dumps(wanted), "copied", source, destination)
    notices = [*zip_notices, *(notice.replace(str(draft.root), str(source)) for notice in steps.notices)]
    if seed is None and earlier.seed not in (None, steps.seed):
        notices.append(f"the data was built with --seed {earlier.seed}, and now has the plan's seed again")
    return Build(out or package, steps.seed, tuple(tests), changes, tuple(notices))


def stale_files(
    package: Path,
    sandbox: Sandbox,
    *,
    jobs: int = 1,
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> Changes:
    """What a build from nothing, with the seed of the last one, would change."""
    source = package.resolve()
    with open_draft(source, source, Memo(fresh=True), encoding) as draft:
        earlier = read_record(source)
        seed = draft.plan.seed if earlier.seed is None else earlier.seed
        Steps(draft, sandbox, seed, jobs, progress).run(check=False)
        return _compare(source, draft.written, earlier.files)


def earlier_copy(source: Path, destination: Path) -> Mapping[str, str]:
    """The files that `--out` last put there. A folder that holds anything but this problem is refused."""
    if destination == source:
        return {}
    if destination.is_relative_to(source):
        raise InputError(f"{destination}: --out must lie outside the package")
    if is_vacant(destination):
        return {}
    copied: dict[str, str] = json.loads(Memo().recall("copied", source, destination) or "{}")
    known = {copied.get("problem.yaml"), fingerprint(source / "problem.yaml")} - {None}
    if fingerprint(destination / "problem.yaml") not in known:
        raise InputError(
            f"{destination}: is not empty, and not a build of {source.name}; choose another --out"
        )
    return copied


def _refuse_outdated(source: Path, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if fingerprint(source / edit.name) != edit.replaces:
            raise InputError(f"{source / edit.name}: has changed in the meantime, so nothing was written")


def _compare(root: Path, wanted: Mapping[str, str], ours: Mapping[str, str]) -> Changes:
    """A file is ours to replace or remove only while it is as we wrote it."""
    present = {name: fingerprint(root / name) for name in sorted({*wanted, *ours})}
    written = [name for name in present if name in wanted and present[name] != wanted[name]]
    # The record goes last, so that it never claims a file that is not yet there.
    written.sort(key=lambda name: name == RECORD_FILE)
    return Changes(
        written=tuple(written),
        removed=tuple(name for name in present if name not in wanted and present[name] == ours[name]),
        kept=tuple(n for n in written if n != RECORD_FILE and present[n] not in (None, ours.get(n))),
    )


def _apply(draft: Draft, destination: Path, changes: Changes, edited: Collection[str]) -> None:
    if not (changes.written or changes.removed):
        return
    try:
        destination.mkdir(parents=True, exist_ok=True)
        new = {name: draft.root / name for name in changes.written}
        update(destination, new, changes.removed, changes.kept, edited)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        raise InputError(
            f"{destination}: cannot be changed ({error.strerror}); `--out DIR` builds into another folder"
        ) from error

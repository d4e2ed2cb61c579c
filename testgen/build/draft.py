"""A copy of a package in the cache, where a build does its work before anything of the user's changes."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.authoring import check_settings
from judge.base.blob import Blob, digest_of
from judge.base.cache import cache_folder
from judge.base.errors import JudgeboxError
from judge.base.files import locked
from testgen.build.files import copy_entry, fingerprint, package_files, place_for
from testgen.build.memo import Memo
from testgen.build.record import RECORD_FILE, read_record
from testgen.plan import Plan, read_plan


@dataclass(frozen=True)
class Edit:
    """New content for one of the user's own files. It stays the user's: the record does not list it."""

    name: str
    content: Blob
    replaces: str | None = None
    """The fingerprint of the file that it was made from; None for a new file."""


class Draft:
    """Starts with the hand-made files of the package, and without those that an earlier build wrote."""

    def __init__(
        self,
        source: Path,
        root: Path,
        memo: Memo,
        earlier: Sequence[Path],
        encoding: str | None,
        edits: Sequence[Edit] = (),
    ) -> None:
        self.source = source
        self.root = root
        self.memo = memo
        self.written: dict[str, str] = {}
        """The SHA-256 of each file that this build has made."""
        self._earlier = earlier
        if not edits:  # A bad plan or problem.yaml is refused before anything is copied.
            read_plan(source, encoding)
        check_settings(source, encoding)
        self.built_before = built = read_record(source).files
        for name in package_files(source):
            if name != RECORD_FILE and not (name in built and built[name] == fingerprint(source / name)):
                copy_entry(source, root, name)
        for edit in edits:
            self._save(edit.name, edit.content)
        self.plan: Plan = read_plan(root, encoding)

    def write(self, name: str, content: Blob) -> None:
        self._save(name, content)
        self.written[name] = content.digest()

    def write_settings(self, test: str, settings: Mapping[str, object]) -> None:
        import yaml

        if settings:
            text = yaml.safe_dump(dict(settings), allow_unicode=True, sort_keys=False, width=1 << 30)
            self.write(f"data/{test}.yaml", Blob(text.encode()))

    def test_names(self) -> list[str]:
        """Of every input in data/, hand-made or not."""
        inputs = (path for path in package_files(self.root) if path.endswith(".in") and ".files/" not in path)
        return [path.removeprefix("data/").removesuffix(".in") for path in inputs if path.startswith("data/")]

    def discard(self, name: str) -> None:
        (self.root / name).unlink()
        del self.written[name]

    def make(self, name: str, action: Callable[[], Blob], *step: object) -> None:
        """Write what `action` gives, unless the package already has what this very step gave before."""
        digest = self.memo.recall(*step)
        for folder in self._earlier if digest else ():
            if fingerprint(folder / name) == digest:
                self.write(name, Blob(folder / name))
                return
        self.write(name, action())
        self.memo.note(self.written[name], *step)

    def _save(self, name: str, content: Blob) -> None:
        path = place_for(self.root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        content.save(path)


@contextmanager
def open_draft(
    source: Path, destination: Path, memo: Memo, encoding: str | None, edits: Sequence[Edit] = ()
) -> Iterator[Draft]:
    """Both paths are resolved. One build at a time works for a destination; others wait."""
    home = cache_folder("testgen-drafts") / digest_of(str(destination))[:32]
    root = home / source.name
    with locked(home.with_suffix(".lock")):
        shutil.rmtree(home, ignore_errors=True)  # left by a build that was killed
        root.mkdir(parents=True)
        try:
            yield Draft(source, root, memo, [destination, source], encoding, edits)
        except JudgeboxError as error:
            error.args = (str(error).replace(str(root), str(source)),)
            raise
        finally:
            shutil.rmtree(home, ignore_errors=True)

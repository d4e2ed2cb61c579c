"""`judge run --watch`: judging again whenever something that the verdict rests on has changed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from judge.base.errors import InputError, JudgeboxError, SandboxError
from judge.base.watching import Poller, stamps_of
from judge.formats import include_folders
from judge.formats.catalog import locate_problem
from judge.grading.overrides import checker_path
from judge.grading.run_request import RunRequest
from judge.languages.definitions import config_path
from judge.languages.include_dirs import header_files
from judge.languages.loading import files_of
from judge.model import OUTPUTS

Outcome = TypeVar("Outcome")
ReadError = JudgeboxError | OSError


class _OutdatedError(Exception):
    pass


class Follower:
    """A change to any file nearby has the request read again. It is judged again only if it then differs.

    So a log or another solution in the problem's folder starts no run.
    """

    def __init__(
        self, problem: str | Path, solution: Path, language: str | None, read: Callable[[], RunRequest]
    ) -> None:
        self._root = locate_problem(problem)
        self._solution, self._language, self._read = solution, language, read
        self._last_read = read()  # It tells which files to follow. They may change meanwhile, so read again.
        self._checker = checker_path(self._last_read.overrides.checker)
        self._include_dirs = _include_dirs(self._last_read)
        self._poller = Poller(self._nearby)
        self._current: RunRequest | ReadError
        self._identity: object = None
        self._read_again()

    def outcomes(
        self, judge: Callable[[RunRequest, Callable[[], None]], Outcome]
    ) -> Iterator[Outcome | ReadError]:
        """Endless. `judge` gets a function to call between cases, which ends a run that is out of date."""
        while True:
            with suppress(_OutdatedError):
                outcome = self._judged(judge)
                self._stop_if_outdated(at_once=True)
                yield outcome
                while True:
                    self._poller.sleep()
                    self._stop_if_outdated()

    def _judged(self, judge: Callable[[RunRequest, Callable[[], None]], Outcome]) -> Outcome | ReadError:
        if not isinstance(self._current, RunRequest):
            return self._current
        try:
            return judge(self._current, self._stop_if_outdated)
        except SandboxError:
            raise
        except (JudgeboxError, OSError) as error:
            return error

    def _stop_if_outdated(self, *, at_once: bool = False) -> None:
        before = self._identity
        if self._poller.has_changed(at_once=at_once):
            self._read_again()
        if self._identity != before:
            raise _OutdatedError

    def _read_again(self) -> None:
        """A save of the solution counts even if it changes nothing: that is how one asks for another run."""
        saved = stamps_of(self._sources())
        try:
            self._current = self._last_read = self._read()
            self._include_dirs = _include_dirs(self._current)
        except (JudgeboxError, OSError) as error:
            self._current, self._identity = error, (saved, str(error))
            return
        problem = self._current.problem
        self._identity = saved, self._current, problem.unanswered, stamps_of(self._large_tests())

    def _sources(self) -> list[Path]:
        if self._last_read.program.language == OUTPUTS:
            return [self._solution]
        return files_of(self._solution, self._language, self._last_read.overrides.encoding)

    def _large_tests(self) -> Iterable[Path]:
        """A problem holds these by their paths. Of one in the cache, the path tells the content."""
        problem = self._last_read.problem
        cases = (*problem.cases, *problem.unanswered)
        paths = {each.path for case in cases for each in (case.input, case.answer, *case.files.values())}
        return (path for path in paths if path and path.resolve().is_relative_to(self._root.resolve()))

    def _nearby(self) -> Iterator[Path]:
        yield from (self._root, *self._sources(), config_path().parent)
        for folder in self._include_dirs:
            with suppress(InputError, OSError):  # Reading it again will tell.
                yield from header_files(folder, self._last_read.problem)
        if checker := self._checker:
            parts = (name for tool in self._last_read.problem.tools for name in tool.files)
            yield from (checker, *(checker.resolve().parent / name for name in parts))


def _include_dirs(request: RunRequest) -> list[Path]:
    """The problem's own too: they may be hidden folders, which a walk of the problem passes over."""
    overrides = request.overrides
    return [*map(Path, overrides.include_dirs), *include_folders(request.problem, overrides.encoding)]

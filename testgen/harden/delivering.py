"""What becomes of the chosen tests: they are shown, saved as files, or written into the plan."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from judge.base.console import Progress, tell
from judge.base.errors import InputError
from judge.base.text import count_of, printable
from testgen.harden.adding.applying import apply, can_write_in, check_writable, prepare
from testgen.harden.adding.placing import Placed
from testgen.search import Inputs
from testgen.search.show import save_case
from testgen.setter_programs import SetterPrograms

_ONLY_LOOK = "give --dry-run to see what is found, or --save DIR for the tests as files"


@dataclass
class Delivery:
    """What was asked for, and how far it has come."""

    show: Callable[[str], None]
    notify: Callable[[Iterable[str]], None]
    dry_run: bool = False
    reweigh: bool = False
    out: Path | None = None
    save: Path | None = None
    encoding: str | None = None

    written: bool = False
    diff: str = ""
    reweighed: Sequence[str] = ()

    @property
    def lacks_reweigh(self) -> bool:
        return bool(self.reweighed) and not (self.reweigh or self.dry_run)

    def check(self, inputs: Inputs, *, has_other_reference: bool) -> None:
        """Refuses before the search what could not be written after it."""
        if self.save and not can_write_in(self.save):
            raise InputError(f"{self.save}: --save must be a folder that can be written")
        if self.save or self.dry_run:
            return
        if has_other_reference:
            raise InputError(f"a plan's answers come from its own solution, not --reference; {_ONLY_LOOK}")
        check_writable(inputs.problem, self.out, self.encoding)
        if not inputs.has_validator:
            raise InputError(
                f"{inputs.problem.id} has no input validator, so a new test might be illegal "
                f"and fail right programs; add one, or {_ONLY_LOOK}"
            )

    def deliver(
        self, programs: SetterPrograms, tests: Sequence[Placed], jobs: int, progress: Progress
    ) -> None:
        if not tests:
            if (folder := self.out or self.save) and not self.dry_run:
                tell(f"nothing was written to {folder}")
        elif not self.save:
            self._change_plan(programs, tests, jobs, progress)
        elif not self.dry_run:
            self.notify(notice for each in tests for notice in each.notices)
            for each in tests:
                save_case(each.case, self.save, PurePosixPath(each.name).name)
            self.written = True
            tell(f"wrote {count_of(len(tests), 'test')} to {self.save}")

    def _change_plan(
        self, programs: SetterPrograms, tests: Sequence[Placed], jobs: int, progress: Progress
    ) -> None:
        try:
            change = prepare(programs, tests, jobs=jobs)
        except InputError as error:
            if not self.dry_run:
                raise
            self.notify([str(error)])
            return
        self.diff, self.reweighed = change.diff, change.reweighed
        self.show("\n".join(("", printable(change.diff).rstrip(), *map(printable, change.reweighed))))
        self.notify(change.notices)
        if change.reweighed and not self.reweigh:
            tell("the total stays, but tests would change their worth: nothing is written without --reweigh")
        elif not self.dry_run:
            built = apply(
                change, programs.sandbox, out=self.out, jobs=jobs, progress=progress, encoding=self.encoding
            )
            self.written = True
            self.notify(built.notices)
            tell(f"added {count_of(len(tests), 'test')} to {built.folder}, and rebuilt it")

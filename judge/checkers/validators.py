"""Running input validators, in the sandbox."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

from judge.base.text import one_line, printable
from judge.checkers.conventions import as_text
from judge.checkers.overview import OVERVIEW_FILE, OVERVIEW_OPTION, Overview, read_overview
from judge.checkers.programs import SHOWN_CHARACTERS, build_tool, fault_of, own_files
from judge.checkers.testlib import asks_for_group, groups_named, leaves_arguments_to_testlib, with_place
from judge.languages import Executable
from judge.model import TOOL_LIMITS, Case, InputValidator
from judge.sandbox import Profile, RunResult, Sandbox
from judge.sandbox.retrying import undisturbed_run


class ValidatorRunner:
    """Builds each validator when it is first needed. Threads may share it."""

    def __init__(
        self, validators: Sequence[InputValidator], sandbox: Sandbox, *, static: bool = False
    ) -> None:
        self._validators, self._sandbox, self._static = validators, sandbox, static
        self._built: dict[int, Executable] = {}

    def complaint(self, case: Case) -> str | None:
        """The first complaint about the case's input; None if every validator accepts it."""
        for index, validator in enumerate(self._validators):
            if complaint := _complaint(validator, self._run(index, case, with_overview=False)):
                return complaint
        return None

    def survey(self, case: Case) -> tuple[str | None, dict[int, Overview]]:
        """The same complaint, and what the validators tell of a valid input's bounds, by their index."""
        overviews = {}
        for index, validator in enumerate(self._validators):
            run = self._run(index, case, with_overview=leaves_arguments_to_testlib(validator.program))
            if complaint := _complaint(validator, run):
                return complaint, {}
            if OVERVIEW_FILE in run.files and (overview := read_overview(run.files[OVERVIEW_FILE])):
                overviews[index] = overview
        return None, overviews

    def _run(self, index: int, case: Case, *, with_overview: bool) -> RunResult:
        validator = self._validators[index]
        if index not in self._built:
            self._built[index] = build_tool(validator.program, self._sandbox, static=self._static)
        args = (*validator_arguments(validator, case), *case.args) if validator.takes_arguments else ()
        command = self._built[index].command(
            TOOL_LIMITS,
            args=(*args, OVERVIEW_OPTION, OVERVIEW_FILE) if with_overview else args,
            profile=Profile.TOOL,
            stdin=case.input,
            files={**own_files(validator.program), **case.files},
            collect=with_overview,
        )
        return undisturbed_run(validator.name, partial(self._sandbox.run, command), self._sandbox)


def validator_arguments(validator: InputValidator, case: Case) -> tuple[str, ...]:
    """The case's own. A testlib validator also gets what they leave out of `--testset tests --group G`."""
    args = case.validator_args.get(validator.name, case.validator_args.get("*", ()))
    return with_place(args, case) if asks_for_group(validator.program) else args


def group_given(validator: InputValidator, case: Case) -> str:
    """The group that a testlib validator takes the case to be in. Empty if it does not ask."""
    args = validator_arguments(validator, case) if asks_for_group(validator.program) else ()
    return dict(pairwise(args)).get("--group", "")


def groups_never_given(validator: InputValidator, cases: Iterable[Case]) -> list[str]:
    """The groups that a testlib validator has limits for, though no case is said to be in them."""
    named = groups_named(validator.program)
    given = {word for case in (cases if named else ()) for word in validator_arguments(validator, case)}
    return sorted(named - given)


def _complaint(validator: InputValidator, run: RunResult) -> str | None:
    if run.exit_code in validator.valid_statuses and not run.limit:
        return None
    return f"{validator.name}: {one_line(_cause(validator, run))[:SHOWN_CHARACTERS]}"


def _cause(validator: InputValidator, run: RunResult) -> str:
    said = printable(run.stderr).strip() or printable(as_text(run.stdout)).strip()
    lines = said.splitlines()[-1:] if said.startswith("Traceback") else said.splitlines()[:3]
    if lines and run.exit_code and not run.limit:
        return "; ".join(lines)
    valid = " or ".join(map(str, validator.valid_statuses))
    return fault_of(run) or f"ended with exit status {run.exit_code}, not {valid}"

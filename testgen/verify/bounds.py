"""Validates the tests, and notes on the way which bounds of the input they reach."""

from collections.abc import Iterator, Sequence

from judge.authoring import Case, Overview, ValidatorRunner, group_given
from judge.base.blob import Blob
from judge.base.text import one_line
from testgen.setter_programs import SetterPrograms
from testgen.verify.counting import CountingTests
from testgen.verify.findings import Finding, warning
from testgen.verify.testlib_bounds import unreached_in_logs

_LINES_SHOWN, _LINE_LENGTH = 20, 200


class BoundsSurvey:
    """Threads may share it."""

    def __init__(self, programs: SetterPrograms) -> None:
        self._programs = programs
        self._runner = ValidatorRunner(programs.validators, programs.sandbox)
        self._tests = CountingTests(programs.problem)
        self._counting = {case.name for case in self._tests.needed_for(self._tests.scored)}
        self._logs: list[dict[str, Overview]] = [{} for _ in programs.validators]
        self._fit_schema: dict[str, Blob] = {}

    def complaint(self, case: Case) -> str | None:
        """What is wrong with the input, or None if it is valid."""
        if case.name not in self._counting:
            return self._programs.complaint(case)
        if schema := self._programs.schema:
            if complaint := schema.complaint(case.input):
                return complaint
            self._fit_schema[case.name] = case.input
        complaint, overviews = self._runner.survey(case)
        for index, overview in overviews.items():
            self._logs[index][case.name] = overview
        return complaint

    def findings(self) -> Iterator[Finding]:
        """Of each validator that told of every test that counts: one more might reach any bound."""
        programs = self._programs
        for validator, logs in zip(programs.validators, self._logs, strict=True):
            if logs.keys() == self._counting:
                groups = {case.name: group_given(validator, case) for case in programs.problem.cases}
                lines = unreached_in_logs(logs, groups, self._tests)
                yield from _warn(f"input_validators/{validator.name}", lines, "`~` in its name")
        plan, schema = programs.plan, programs.schema
        if plan and plan.input_schema and schema and self._fit_schema.keys() == self._counting:
            from testgen.verify.schema_bounds import unreached_in_schema  # jsonschema is slow to import
            from testgen.verify.schema_reach import EXEMPT

            lines = unreached_in_schema(schema, (self._fit_schema[name] for name in sorted(self._counting)))
            subject = plan.input_schema.relative_to(plan.root)
            yield from _warn(str(subject), lines, f"`{EXEMPT}`")


def _warn(subject: str, lines: Sequence[str], mark: str) -> Iterator[Finding]:
    shown = [
        one_line(line if len(line) <= _LINE_LENGTH else f"{line[:_LINE_LENGTH]} ...")
        for line in lines[:_LINES_SHOWN]
    ]
    if len(lines) > _LINES_SHOWN:
        shown.append(f"and {len(lines) - _LINES_SHOWN} more")
    if shown:
        heading = f"no test that counts reaches these bounds; add tests, or exempt a bound with {mark}"
        yield warning(subject, "\n  ".join([heading, *shown]))

"""Grading one submission. The command line, the batch grader, the workers and testgen all come here."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from functools import partial
from types import MappingProxyType

from judge.base.errors import CompileError, JudgeError
from judge.base.parallel import in_parallel
from judge.grading.case import Examined, score_examined
from judge.grading.examiners import Examine, examiner_for
from judge.grading.shared_tests import sharing_runs
from judge.model import Case, CaseResult, Problem, Program, Report, Verdict
from judge.model.scoring import prerequisites, summarise
from judge.sandbox import RunResult, Sandbox


def grade(
    problem: Problem,
    program: Program,
    sandbox: Sandbox,
    *,
    jobs: int = 1,
    only: Collection[str] | None = None,
    stop_early: bool = False,
    debug: bool = False,
    known: Mapping[str, CaseResult] = MappingProxyType({}),
    on_case: Callable[[CaseResult], None] | None = None,
    on_run: Callable[[Case, RunResult], None] | None = None,
    slot: AbstractContextManager[object] | None = None,
) -> Report:
    """Build the program and judge it on every case, or on those named in `only`.

    Results in `known` are used instead of running their cases. `on_case` gets each new result as it comes,
    in the calling thread. `on_run` gets each case's run, with its output, in the thread that made it.
    `slot` is held for the build and for each case: with one semaphore, several calls share the cores.
    CE and JE are verdicts of the report. A missing compiler is an error, as are outputs for a problem that
    takes programs, the reverse, and outputs whose names do not tell their tests.
    """
    examiner = examiner_for(problem, program, debug=debug)
    problem = examiner.problem
    schedule = _Schedule(problem, only, examiner.excuses(only), stop_early, known)
    report = partial(
        Report,
        problem.id,
        program.language,
        sandbox.tier,
        max_score=problem.secret.max_score,
        toolchain=examiner.toolchain,
    )
    results: tuple[CaseResult, ...] = ()
    try:
        with slot or nullcontext():
            examine = examiner.prepare(sandbox)
        examine = partial(_holding, slot, examine) if slot else examine
        examine = partial(_shown_to, on_run, examine) if on_run else sharing_runs(problem, examine)
        for result in schedule.run(lambda case: score_examined(case, examine(case)), jobs):
            if on_case:
                on_case(result)
        results = schedule.results()
        verdict, score, groups = summarise(problem, results)
    except CompileError as error:
        return report(Verdict.CE, Fraction(0), compile_log=error.log, forgiven=tuple(examiner.forgiven))
    except JudgeError as error:
        if sandbox.closed:
            raise
        return report(Verdict.JE, Fraction(0), cases=results, message=str(error))
    notices = (*examiner.notices, *(notice for result in results for notice in result.notices))
    forgiven = (*examiner.forgiven, *(habit for result in results for habit in result.forgiven))
    return report(
        verdict,
        score,
        cases=results,
        groups=groups,
        compile_log=examiner.log,
        notices=tuple(dict.fromkeys(notices)),
        forgiven=tuple(dict.fromkeys(forgiven)),
    )


class _Schedule:
    """Decides which cases run. The outcome is the same for any number of jobs."""

    def __init__(
        self,
        problem: Problem,
        only: Collection[str] | None,
        excuses: Mapping[str, str],
        stop_early: bool,
        known: Mapping[str, CaseResult],
    ) -> None:
        self._cases = problem.cases
        self._wanted = {case.name for case in self._cases} if only is None else set(only)
        self._wanted -= excuses.keys()
        self._excuses = excuses
        self._needs = prerequisites(problem)
        self._stop_early = stop_early
        self._known = known
        self._done: dict[str, CaseResult] = {}
        self._position = {case.name: index for index, case in enumerate(self._cases)}
        self._last_to_run = len(self._cases)

    def run(self, judge: Callable[[Case], CaseResult], jobs: int) -> Iterator[CaseResult]:
        waiting = [case for case in self._cases if case.name in self._wanted]
        while waiting:
            deferred: list[Case] = []
            for result in in_parallel(judge, self._ready(waiting, deferred), jobs):
                self._record(result)
                yield result
            waiting = deferred

    def results(self) -> tuple[CaseResult, ...]:
        return tuple(self._result_of(index, case) for index, case in enumerate(self._cases))

    def _ready(self, cases: list[Case], deferred: list[Case]) -> Iterator[Case]:
        for case in cases:
            if self._position[case.name] > self._last_to_run:
                return
            # A case that was asked for by name runs even if its prerequisites were not.
            needed = [self._done.get(name) for name in self._needs.get(case.name, ()) if name in self._wanted]
            if any(result and result.verdict is not Verdict.AC for result in needed):
                self._done[case.name] = _skipped(case, "not run: a test that it depends on did not pass")
            elif None in needed:
                deferred.append(case)
            elif case.name in self._known:
                self._record(self._known[case.name])
            else:
                yield case

    def _record(self, result: CaseResult) -> None:
        self._done[result.name] = result
        if self._stop_early and result.verdict is not Verdict.AC:
            self._last_to_run = min(self._last_to_run, self._position[result.name])

    def _result_of(self, index: int, case: Case) -> CaseResult:
        if case.name not in self._wanted:
            return _skipped(case, self._excuses.get(case.name, "not run: not selected"))
        if index > self._last_to_run:
            return _skipped(case, "not run: an earlier test failed")
        return self._done[case.name]


def _holding(slot: AbstractContextManager[object], examine: Examine, case: Case) -> Examined:
    with slot:
        return examine(case)


def _shown_to(on_run: Callable[[Case, RunResult], None], examine: Examine, case: Case) -> Examined:
    examined = examine(case)
    on_run(case, examined.run)
    return examined


def _skipped(case: Case, reason: str) -> CaseResult:
    return CaseResult(case.name, Verdict.SKIP, max_score=case.max_score, message=reason)

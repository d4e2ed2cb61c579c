"""What a stored result depends on. With the worker's toolchain, these digests say whether it still holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from judge import __version__
from judge.base.blob import Blob, digest_of
from judge.jobs import codec
from judge.model import Case, CaseResult, Group, Limits, Problem, Program, Report, Verdict

# Release ab6b4d5 rescored these checkers' partial results as all or nothing, and what it stored then looks
# like any right result. So their keys differ from that release's. A new checker never belongs here.
_ONCE_MISSCORED = frozenset({"dmoj:linecount", "dmoj:linematches"})
# It also believed checker programs in these conventions unprobed, and misread Lemon's fractional points and
# testlib's `_pc`. Its interactive problems need no entry: it wrote them down in another form.
_ONCE_UNPROBED = frozenset(
    {"testlib", "hydro-testlib", "hydro-lemon", "hydro-hustoj", "hydro-qduoj"}
    | {"dmoj-default", "dmoj-testlib", "dmoj-testlib-percent", "dmoj-coci", "dmoj-peg", "dmoj-cms"}
)


@dataclass(frozen=True)
class KeyedProblem:
    problem: Problem
    """Without what only people read, and so without paths."""
    key: str
    """Covers all that a report depends on: tests, checkers, limits, groups and scoring."""
    case_keys: Mapping[str, str]
    """By case name. Each covers all that the result of that one case depends on."""

    def still_valid(self, report: Report, case_keys: Mapping[str, str]) -> dict[str, CaseResult]:
        """The results that hold now, out of a report made when the cases had `case_keys`."""
        results = {result.name: result for result in report.cases}
        return {
            case.name: rescored
            for case in self.problem.cases
            if case_keys.get(case.name) == self.case_keys[case.name]
            and (result := results.get(case.name))
            and result.verdict not in (Verdict.JE, Verdict.SKIP, Verdict.CE)
            and not result.provisional
            and (rescored := _rescored(result, case))
        }


def key_problem(problem: Problem) -> KeyedProblem:
    problem = problem.stripped()
    digest = cache(Blob.pin)  # every case carries the checker's source

    # The built-in checkers, and the rules for verdicts, belong to a version of judgebox.
    checkers, version = {case.checker.name for case in problem.cases}, __version__
    if checkers & _ONCE_MISSCORED:
        version += " with partial scores kept"
    if checkers & _ONCE_UNPROBED:
        version += " with checkers probed"

    def key_of(value: object, *before: str) -> str:
        return digest_of(version, *before, codec.dumps(value, digest))

    setting = replace(problem, secret=Group("", (), None), samples=(), limits=Limits())
    if problem.task.takes_outputs:  # Which file is a case's output depends on the other cases.
        version += key_of(problem)
    shared = codec.dumps(setting, digest)  # It may hold thousands of headers.
    case_keys = {
        case.name: key_of(case if _program_scores(setting, case) else replace(case, max_score=None), shared)
        for case in problem.cases
    }
    return KeyedProblem(problem, key_of(problem), case_keys)


def key_program(program: Program) -> str:
    """The names count too: messages quote them, and one student must not be shown another's."""
    return digest_of(codec.dumps(program))


def _program_scores(setting: Problem, case: Case) -> bool:
    """A checker program or an interactor may give points of its own, a built-in checker only a share of them.

    `setting` has no cases, so its tools are those that serve every case.
    """
    return case.checker.program is not None or bool(setting.tools)


def _rescored(result: CaseResult, case: Case) -> CaseResult | None:
    """The result under the case's present points, or None if only running it again can tell.

    Adding a test changes what the others are worth, which is seldom a reason to run them again.
    """
    before, now = result.max_score, case.max_score
    if before == now or result.verdict not in (Verdict.AC, Verdict.WA):  # no checker saw a run that failed
        return replace(result, max_score=now)
    if not before or now is None:  # a score out of nothing hides the share, and a share needs a maximum
        return None
    if result.score == 0:
        return replace(result, max_score=now)
    if result.score == before and result.verdict is Verdict.AC:
        return replace(result, score=now, max_score=now)
    return None

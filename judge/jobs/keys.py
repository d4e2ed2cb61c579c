"""What a stored result depends on. With the worker's toolchain, these digests say whether it still holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from judge import __version__
from judge.base.blob import Blob, digest_of
from judge.jobs import codec
from judge.model import Case, CaseResult, Group, Judgement, Limits, Problem, Program, Report, Verdict
from judge.model.scoring import score_case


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
            case.name: _rescored(result, case)
            for case in self.problem.cases
            if case_keys.get(case.name) == self.case_keys[case.name]
            and (result := results.get(case.name))
            and result.verdict not in (Verdict.JE, Verdict.SKIP, Verdict.CE)
        }


def key_problem(problem: Problem) -> KeyedProblem:
    problem = problem.stripped()
    digest = cache(Blob.digest)  # every case carries the checker's source

    def key_of(*values: object) -> str:
        # The built-in checkers, and the rules for verdicts, belong to a version of judgebox.
        return digest_of(__version__, *(codec.dumps(value, digest) for value in values))

    setting = replace(problem, secret=Group("", (), None), samples=(), limits=Limits())
    case_keys = {
        case.name: key_of(setting, case if _program_scores(case) else replace(case, max_score=None))
        for case in problem.cases
    }
    return KeyedProblem(problem, key_of(problem), case_keys)


def key_program(program: Program) -> str:
    """The names count too: messages quote them, and one student must not be shown another's."""
    return digest_of(codec.dumps(program))


def _program_scores(case: Case) -> bool:
    """A checker program may give points of its own. A built-in checker gives all or none."""
    return case.checker.program is not None


def _rescored(result: CaseResult, case: Case) -> CaseResult:
    """Adding a test changes what the others are worth, which is no reason to run them again."""
    if _program_scores(case) or result.max_score == case.max_score:
        return result
    return replace(result, score=score_case(case, Judgement(result.verdict)), max_score=case.max_score)

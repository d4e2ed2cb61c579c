"""What submissions.yaml demands of an example submission, and whether a report meets it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import lru_cache

from judge.base.errors import PackageError
from judge.base.text import format_score, one_line
from judge.model import CaseResult, GroupResult, Problem, Program, Report, Verdict
from judge.model.scoring import SAMPLE

ANY_VERDICT = frozenset({"AC", "WA", "TLE", "RTE"})
MAX_ALTERNATIVES = 1000

# Scores such as 100/3 can only be written rounded.
_TOLERANCE = Fraction(1, 10**4)


@dataclass(frozen=True)
class Expectation:
    cases: str | None = None
    """A glob of the cases and groups that it is about. None is the whole problem."""
    permitted: frozenset[str] = ANY_VERDICT
    required: frozenset[str] = ANY_VERDICT
    score: tuple[Fraction, Fraction] | None = None
    """The lowest and the highest."""
    message: str = ""
    use_for_time_limit: bool | str = True
    outcome: str | None = None
    """For legacy packages, the verdict of the package's own grading rules."""
    partial: bool = False
    """The score must be below the maximum."""

    def covers(self, case_name: str) -> bool:
        return self.cases is None or matches_within(self.cases, case_name)

    def without_outcome(self) -> "Expectation":
        """A legacy outcome as the nearest rule about the cases' verdicts. Any other is unchanged."""
        if not self.outcome or self.partial:
            return self
        verdicts = frozenset({self.outcome})
        return Expectation(permitted=verdicts) if self.outcome == "AC" else Expectation(required=verdicts)

    @property
    def bound(self) -> str | None:
        """Whether the slowest covered run is a `lower` or an `upper` bound for the time limit."""
        if self.use_for_time_limit is not True:
            return self.use_for_time_limit or None
        if "TLE" not in self.permitted:
            return "lower"
        return "upper" if self.required == {"TLE"} else None


@dataclass(frozen=True)
class Example:
    name: str
    """Its path under submissions/, such as `accepted/a.py`."""
    program: Program
    expectations: tuple[Expectation, ...]
    model_solution: bool = False

    @property
    def verdict_rules(self) -> list[Expectation]:
        """For those who ask what is permitted or required of it, whichever way the package says so."""
        return [each.without_outcome() for each in self.expectations]


def short_verdict(verdict: Verdict) -> str:
    """As submissions.yaml spells it."""
    return "RTE" if verdict in (Verdict.RE, Verdict.MLE, Verdict.OLE) else verdict.value


def matches(pattern: str, name: str) -> bool:
    """Whether a glob of the format, with `*` and `{a,b}`, matches the whole of a path."""
    parts = name.split("/")
    return any(
        len(option) == len(parts) and all(map(fnmatchcase, parts, option)) for option in _expand(pattern)
    )


def matches_within(pattern: str, name: str) -> bool:
    """Whether the glob matches the path or a folder above it."""
    parts = name.split("/")
    return any(matches(pattern, "/".join(parts[: count + 1])) for count in range(len(parts)))


@lru_cache(maxsize=256)
def _expand(pattern: str) -> tuple[list[str], ...]:
    pending, done = [pattern], []
    for _ in range(2 * MAX_ALTERNATIVES):
        text = pending.pop()
        if brace := re.search(r"\{([^{}]*)\}", text):
            options = brace[1].split(",", MAX_ALTERNATIVES)
            pending += [text[: brace.start()] + option + text[brace.end() :] for option in options]
        else:
            done.append(re.sub(r"[\[?]", r"[\g<0>]", text).rstrip("/").split("/"))
        if not pending:
            return tuple(done)
        if len(pending) > MAX_ALTERNATIVES:
            break
    raise PackageError(f"submissions.yaml: `{one_line(pattern)[:60]}` has too many alternatives")


def unmet_expectations(problem: Problem, example: Example, report: Report) -> list[str]:
    """One line for each demand that the report falls short of."""
    if report.verdict in (Verdict.CE, Verdict.JE):
        return ["does not compile" if report.verdict is Verdict.CE else "met a judge error"]
    found = (line for expected in example.expectations for line in _unmet(problem, expected, report))
    return list(dict.fromkeys(found))


def _unmet(problem: Problem, expected: Expectation, report: Report) -> Iterator[str]:
    covered = [result for result in report.cases if expected.covers(result.name)]
    where = f" in {expected.cases}" if expected.cases else ""
    if not covered:
        yield f"`{expected.cases}` matches no test case"
        return
    ran = [result for result in covered if result.verdict is not Verdict.SKIP]
    # A case that was not run counts as not accepted, without saying how.
    for result in covered if expected.permitted == {"AC"} else ran:
        if short_verdict(result.verdict) not in expected.permitted:
            yield f"{result.verdict} on {result.name}, where only {_either(expected.permitted)} is permitted"
            break
    if ran and not any(short_verdict(result.verdict) in expected.required for result in ran):
        yield f"no case{where} is {_either(expected.required)}"
    if expected.message and not any(expected.message in "\n".join(result.details) for result in ran):
        yield f"the output validator never said {expected.message!r}{where}"
    if expected.outcome and (outcome := _legacy_outcome(problem, report)) != expected.outcome:
        yield f"the package's rules give {outcome}, not {expected.outcome}"
    if expected.partial and report.score == report.max_score:
        yield "gets the full score, but is filed as partially accepted"
    if expected.score:
        yield from _unmet_score(expected.cases, *expected.score, report)


def _unmet_score(pattern: str | None, lowest: Fraction, highest: Fraction, report: Report) -> Iterator[str]:
    scores = {"": report.score}
    if pattern is not None:
        parts: list[GroupResult | CaseResult] = [*report.groups, *report.cases]
        scores = {f" in {part.name}": part.score for part in parts if matches(pattern, part.name)}
    if not scores:
        yield f"`{pattern}` has a score, but is neither a group nor a case"
    wanted = " to ".join(dict.fromkeys(map(format_score, (lowest, highest))))
    for where, score in scores.items():
        if not lowest - _TOLERANCE <= score <= highest + _TOLERANCE:
            yield f"scores {format_score(score)}{where}, not {wanted}"


def _legacy_outcome(problem: Problem, report: Report) -> str:
    verdicts = {group.name: group.verdict for group in report.groups}
    samples_count = bool(problem.samples) and (problem.pass_fail or SAMPLE in problem.secret.requires)
    failed_sample = samples_count and verdicts[SAMPLE] is not Verdict.AC
    return short_verdict(verdicts[SAMPLE if failed_sample else problem.secret.name])


def _either(verdicts: frozenset[str]) -> str:
    return " or ".join(sorted(verdicts))

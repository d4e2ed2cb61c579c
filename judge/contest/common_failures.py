"""What to tell the grader when most of a class fails a problem in one way."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judge.base.text import one_line
from judge.checkers.explain import DEBUGGING_PRINT
from judge.languages.definitions import all_languages
from judge.languages.habits import habits_in_log
from judge.model import CaseResult, Cause, CauseKind, Problem, Report, Rules, Verdict

_SMALLEST_CLASS = 5
_SMALLEST_CLASS_WITH_NO_PASS = 10
_MOST_BAD_TESTS = 3


class _Way(NamedTuple):
    """A way to fail. `{subject}` is what most of those who fail so have in common."""

    what: str
    remedy: str
    without_subject: str = ""
    """The remedy if they have nothing in common."""


_FILE_IO = "if the statement says so, give --file-io {files}"
_LENIENT = "--rules lenient forgives"
_WAYS = {
    CauseKind.OPENS_FILES: _Way("open files, but the problem uses stdin and stdout", _FILE_IO),
    CauseKind.OPENS_NO_FILE: _Way(
        "open no file, but the problem uses files",
        "if the statement allows that, give --file-io {streams}",
    ),
    CauseKind.WRONG_NAME: _Way(
        "open files with other names than the problem's", _FILE_IO, "check --file-io against the statement"
    ),
    CauseKind.WRONG_CASE: _Way(
        "name their files in another letter case", _FILE_IO, "--rules standard ignores letter case"
    ),
    CauseKind.HIDDEN_BY_MACRO: _Way(
        "open their files only if ONLINE_JUDGE is not defined", "--rules strict leaves it undefined"
    ),
    CauseKind.WINDOWS_HABIT: _Way(
        "fail for a habit of Windows", f"{_LENIENT} {{subject}}", f"{_LENIENT} such habits"
    ),
    CauseKind.MISSING_MODULE: _Way(
        "import a module that is not there",
        "to allow {subject}, give --python-env with a venv that has it",
        "only Python's standard library is on offer, and the packages of a --python-env",
    ),
}
_OTHER_TEXT = "print the right answer with other text around it"
_PROMPTS = _Way(_OTHER_TEXT, f"if that is prompts, {_LENIENT} them")
_LABELS = _Way(_OTHER_TEXT, "check the answers against the statement, or give the problem a checker")
# The comparisons give no Cause, only these words.
_NEAR_MISSES = {
    "only the spacing differs": _Way(
        "differ from the answers only in spacing", "the checker `tokens` takes any space between words"
    ),
    "only the letter case differs": _Way(
        "differ from the answers only in letter case", "the checker `tokens` ignores it"
    ),
}
_STANDARDS = {
    r"-std=(?:c|gnu)\+\+2[3b]|from C\+\+23": _Way("need C++23", "give --language cpp23"),
    r"-std=(?:c|gnu)\+\+2[0a]|from C\+\+20": _Way("need C++20", "give --language cpp20"),
    r"-std=(?:c|gnu)\+\+1[7z]|from C\+\+17": _Way("need C++17", "the strict rules have C++14, as CCF does"),
    r"error: reference to \W(?:data|size|empty|byte|gcd|lcm|sample)\W is ambiguous": _Way(
        "use a name that C++17 has taken", "--language cpp14, or --rules strict, compiles as C++14"
    ),
}
_ONE_ERROR = _Way("do not compile", "most stop at: {subject}")
_ERROR = re.compile(
    r"(?:\berror(?:\[\w+\]| CS\d+)?|Error|Fatal): (.{1,150})|(undefined reference to .{1,100})"
)


def common_failures(problem: Problem, reports: Iterable[Report]) -> list[str]:
    """`reports` has one report for each student who sent work, and is read once."""
    subjects: defaultdict[_Way, Counter[str]] = defaultdict(Counter)
    passed: set[str] = set()
    only_failed: Counter[tuple[str, ...]] = Counter()
    total = all_wrong = 0
    for report in (each for each in reports if each.verdict is not Verdict.JE):
        total += 1
        run = [case for case in report.cases if case.verdict is not Verdict.SKIP]
        failed = [case for case in run if case.verdict is not Verdict.AC]
        found = _in_compiling(problem, report) if report.verdict is Verdict.CE else _in_running(problem, run)
        if found:
            subjects[found[0]][found[1]] += 1
        passed.update(case.name for case in run if case.verdict is Verdict.AC)
        # A test that is only too large for most programs is no fault.
        if failed and all(case.verdict in (Verdict.WA, Verdict.RE) for case in failed):
            all_wrong += 1
            if len(failed) <= min(_MOST_BAD_TESTS, max(1, len(run) // 10), len(run) - 2):
                only_failed[tuple(case.name for case in failed)] += 1
    if total < _SMALLEST_CLASS:
        return []
    lines = [*_shared_ways(problem, subjects, total)]
    for names, count in only_failed.items():
        if 2 * count > total and passed.isdisjoint(names):
            lines.append(
                f"nobody passes {', '.join(names)}, and {count} of {total} programs fail no other test; "
                "check the input and the answer"
            )
    if not (lines or passed) and total >= _SMALLEST_CLASS_WITH_NO_PASS and 2 * all_wrong > total:
        lines.append(f"none of {total} programs passes any test; check the tests and the checker")
    return [one_line(f"{problem.id}: {line}") for line in lines]


def _shared_ways(problem: Problem, subjects: dict[_Way, Counter[str]], total: int) -> Iterator[str]:
    for way, counts in subjects.items():
        count, ((subject, sharing),) = counts.total(), counts.most_common(1)
        if 2 * (sharing if way is _ONE_ERROR else count) > total:
            is_shared = subject and 2 * sharing > count
            remedy = way.remedy if is_shared else way.without_subject or way.remedy
            # Without the problem's name, --file-io would change the other problems too.
            files = shlex.quote(f"{problem.id}={subject if is_shared else 'NAME'}")
            streams = shlex.quote(f"{problem.id}=stdin,stdout")
            remedy = remedy.format(subject=subject, files=files, streams=streams)
            yield f"{count} of {total} programs {way.what}; {remedy}"


def _in_compiling(problem: Problem, report: Report) -> tuple[_Way, str] | None:
    log = report.compile_log
    can_forgive = problem.rules is not Rules.LENIENT and report.language in all_languages()
    if can_forgive and (habits := habits_in_log(log, report.language)):
        return _WAYS[CauseKind.WINDOWS_HABIT], habits[0].words
    # A warning may name a later standard too.
    errors = re.sub(r"(?m)^.*: warning: .*", "", log)
    if way := next((way for pattern, way in _STANDARDS.items() if re.search(pattern, errors)), None):
        return way, ""
    error = _ERROR.search(errors)
    subject = error[1] or error[2] if error else log.partition("\n")[0][:150]
    return (_ONE_ERROR, subject) if subject else None


def _in_running(problem: Problem, cases: list[CaseResult]) -> tuple[_Way, str] | None:
    """The way in which it fails most of its tests."""
    counts = Counter(_way_of(problem, case) for case in cases if case.verdict is not Verdict.AC)
    return next((way for way, count in counts.items() if 2 * count > len(cases)), None)


def _way_of(problem: Problem, case: CaseResult) -> tuple[_Way, str] | None:
    is_lenient = problem.rules is Rules.LENIENT
    match case.cause:
        case Cause(kind, subject) if not (is_lenient and kind is CauseKind.WINDOWS_HABIT):
            return _WAYS[kind], subject
    if DEBUGGING_PRINT in case.message:
        return _LABELS if is_lenient else _PROMPTS, ""
    return next(((way, "") for words, way in _NEAR_MISSES.items() if words in case.message), None)

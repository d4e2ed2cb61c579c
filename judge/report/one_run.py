"""What `judge run` prints: each case as it finishes, then the table, the causes and the total."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from judge.base.text import count_of, format_score, one_line, table
from judge.languages import get_language
from judge.languages.flags import flags_for
from judge.model import OUTPUTS, CaseResult, GroupResult, Problem, Report, Rules, Verdict
from judge.report.terminal import explain, paint, time_and_memory

MAX_ROWS = 100
"""With more cases than this, only failures are listed, and only this many."""
_MAX_EXPLAINED = 3
_PASSED_OR_SKIPPED = (Verdict.AC, Verdict.SKIP)


def describe_run(
    problem: Problem,
    report: Report,
    command_for: Callable[[str], str],
    *,
    all_details: bool = False,
    warnings: bool = False,
    unanswered: Sequence[CaseResult] = (),
) -> str:
    """`command_for` gives the command that runs a named case again. `all_details` explains every case."""
    parts = []
    if report.verdict is Verdict.CE:
        from judge.grading.failures import explain_compile_log

        parts.append(explain_compile_log(report.compile_log))
    elif warnings and report.compile_log.strip():
        parts.append(report.compile_log.rstrip())
    if report.cases:
        parts.append(_table(report))
    parts += _explanations(problem, report, command_for, all_details)
    parts += _explanations(problem, replace(report, cases=tuple(unanswered)), command_for, all_details=False)
    if report.forgiven:
        parts.append("\n".join(f"forgiven: {habit}" for habit in report.forgiven))
    if report.message:
        parts.append(f"judge error: {report.message}")
    parts.append("\n".join((*_closing_lines(problem, report), *_lines_on_unanswered(unanswered))))
    return "\n\n".join(parts)


def _table(report: Report) -> str:
    cases = report.cases
    is_long = len(cases) > MAX_ROWS
    shown = (
        [case for case in cases if case.verdict not in _PASSED_OR_SKIPPED][:MAX_ROWS] if is_long else cases
    )
    shown_names, selected = {case.name for case in shown}, {case.name for case in cases}
    # A group's row follows its last case. `secret` is the total, which has a line of its own.
    closing = {
        group.cases[-1]: group
        for group in report.groups
        if group.cases and group.name not in ("sample", "secret") and selected.issuperset(group.cases)
    }
    rows = []
    for case in cases:
        if case.name in shown_names:
            rows.append(_case_row(case))
        if case.name in closing and len(rows) < 2 * MAX_ROWS:
            group = closing[case.name]
            rows.append(
                [f"= {one_line(group.name)}", paint(group.verdict, group.verdict), "", "", _points(group)]
            )
    if is_long:
        rows.append(_row_for_the_rest([case for case in cases if case.name not in shown_names]))
    if report.language == OUTPUTS:
        return table([[*row[:2], row[-1]] for row in rows], ("test", "verdict", "points"), right=(2,))
    return table(rows, ("test", "verdict", "time", "memory", "points"), right=(2, 3, 4))


def _case_row(case: CaseResult) -> list[str]:
    verdict = paint(case.verdict, case.verdict) + ("*" if case.rerun else "")
    used = (
        ("", "")
        if case.verdict in (Verdict.SKIP, Verdict.JE)
        else time_and_memory(case.cpu_ms, case.memory_kib)
    )
    return [one_line(case.name), verdict, *used, _points(case) if case.max_score != 0 else ""]


def _row_for_the_rest(cases: Sequence[CaseResult]) -> list[str]:
    verdicts = " ".join(paint(verdict, verdict) for verdict in dict.fromkeys(case.verdict for case in cases))
    most = time_and_memory(max(case.cpu_ms for case in cases), max(case.memory_kib for case in cases))
    return [f"{count_of(len(cases), 'test')} not listed, at most", verdicts, *most, ""]


def _points(result: CaseResult | GroupResult | Report) -> str:
    maximum: Fraction | None = result.max_score
    return format_score(result.score) + ("" if maximum is None else f"/{format_score(maximum)}")


def _explanations(
    problem: Problem, report: Report, command_for: Callable[[str], str], all_details: bool
) -> Iterator[str]:
    """The first failure of each kind: twenty alike would bury it."""
    failures = [case for case in report.cases if case.verdict not in _PASSED_OR_SKIPPED]
    first_of_kind = {case.verdict: case for case in reversed(failures)}
    firsts = [case for case in failures if first_of_kind[case.verdict] is case]
    hints = {case.name: case.hint for case in problem.cases if case.hint} if failures else {}
    explained = {
        case.name for n, case in enumerate(firsts) if n < _MAX_EXPLAINED or case.verdict is Verdict.JE
    }
    for case in report.cases:
        if case.name in explained:
            hint = f"\n  hint: {one_line(hints[case.name])}" if case.name in hints else ""
            command = one_line(command_for(case.name))
            yield f"{one_line(case.name)}: {explain(case)}{hint}\n  run it again: {command}"
        elif all_details and case.details:
            yield f"{one_line(case.name)}: {explain(case)}"


def describe_setting(problem: Problem, language: str, tier: str) -> str:
    """With the added flags, which may come from a file that the user has forgotten."""
    parts = [one_line(problem.id), language]
    if language != OUTPUTS:
        parts[1] = " ".join((language, *flags_for(problem.build_settings.flags, get_language(language))))
        parts.append(f"{problem.limits.cpu_seconds:g} s, {problem.limits.memory_mib} MiB")
    if problem.rules is not Rules.STANDARD:
        parts.append(f"{problem.rules} rules")
    return ", ".join(filter(None, (*parts, f"sandbox: {tier}")))


def _lines_on_unanswered(cases: Sequence[CaseResult]) -> Iterator[str]:
    tests = f"{count_of(len(cases), 'test')} without an answer"
    if failed := [case.verdict for case in cases if case.verdict is not Verdict.SKIP]:
        yield f"{paint(failed[0], failed[0])}: {len(failed)} of {tests} failed"
    elif cases:
        yield f"not scored: {tests}"


def _closing_lines(problem: Problem, report: Report) -> Iterator[str]:
    if reruns := sum(case.rerun for case in report.cases):
        yield f"* {count_of(reruns, 'test')} too close to call on time, or disturbed, and run again alone"
    yield describe_setting(problem, report.language, report.sandbox)
    verdict = paint(report.verdict, report.verdict)
    passed = sum(case.verdict is Verdict.AC for case in report.cases)
    if report.verdict is Verdict.SKIP:
        return
    if report.verdict is Verdict.JE:
        yield f"{verdict}: no score, as the judge or the package is at fault"
    elif report.verdict is not Verdict.CE and len(report.cases) < len(problem.cases):
        yield f"{verdict}: {passed} of {count_of(len(report.cases), 'selected test')} passed"
    else:
        yield f"{verdict}: total {_points(report)}"

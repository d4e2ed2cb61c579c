"""A report as the object that report.schema.json describes."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from judge.base.text import as_number
from judge.grading.run_request import RunOutcome
from judge.model import CaseResult, GroupResult, Report, Verdict
from judge.report.case_streams import CaseStreams

SCHEMA_VERSION = 1


def report_as_json(report: Report, notices: Iterable[str] = ()) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "problem": report.problem,
        "language": report.language,
        "toolchain": report.toolchain,
        "sandbox": report.sandbox,
        **_outcome(report),
        "message": report.message,
        "notices": list(dict.fromkeys((*notices, *report.notices))),
        "forgiven": list(report.forgiven),
        "compile_log": report.compile_log,
        "compile_hints": _compile_hints(report),
        "groups": [{"name": group.name, **_outcome(group)} for group in report.groups],
        "cases": [_case(case) for case in report.cases],
    }


def run_as_json(outcome: RunOutcome, notices: Iterable[str], streams: CaseStreams) -> dict[str, Any]:
    """With the tests that have no answer, and the streams that were kept."""
    whole = report_as_json(outcome.report, notices)
    if outcome.unanswered:
        whole["unanswered"] = [_case(case) for case in outcome.unanswered]
    for case in (*whole["cases"], *whole.get("unanswered", ())):
        case |= streams.as_json(case["name"])
    return whole


def error_as_json(problem: str, tier: str, error: Exception) -> dict[str, Any]:
    """For a round of --watch in which nothing could be judged."""
    return report_as_json(Report(problem, "", tier, Verdict.JE, Fraction(0), None, message=str(error)))


def _compile_hints(report: Report) -> list[str]:
    if report.verdict is not Verdict.CE:
        return []
    from judge.grading.hints import hints_for_compile_log

    return hints_for_compile_log(report.compile_log)


def _case(case: CaseResult) -> dict[str, Any]:
    return {
        "name": case.name,
        **_outcome(case),
        "cpu_ms": round(case.cpu_ms, 1),
        "wall_ms": round(case.wall_ms, 1),
        "memory_kib": case.memory_kib,
        "message": case.message,
        "details": list(case.details),
        "rerun": case.rerun,
        "provisional": case.provisional,
        "forgiven": list(case.forgiven),
    }


def _outcome(result: Report | GroupResult | CaseResult) -> dict[str, Any]:
    maximum: Fraction | None = result.max_score
    return {
        "verdict": result.verdict.value,
        "score": as_number(result.score),
        "max_score": None if maximum is None else as_number(maximum),
    }

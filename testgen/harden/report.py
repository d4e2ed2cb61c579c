"""What `testgen harden` found, as text and as JSON."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from judge import Verdict
from judge.authoring import Case
from judge.base.text import count_of, one_line, printable, table
from testgen.harden.delivering import Delivery
from testgen.harden.hardening import Hardening
from testgen.harden.targets import Target, TargetRole
from testgen.search import Failure
from testgen.search.show import excerpt

_JSON_INPUT_BYTES = 1 << 16
_BRIEF_BYTES = 40
"""A wrong output of this size is shown in place of the checker's message."""
_LISTED = 10
"""More programs of which nothing was found are only counted."""


def render(hardening: Hardening) -> str:
    sections = (
        *_exposed(hardening),
        *_objections(hardening),
        *_unexposed(hardening),
        *_new_tests(hardening),
        "\n".join(_summary(hardening)),
    )
    return "\n\n".join(sections)


def as_json(hardening: Hardening, delivery: Delivery, notices: Sequence[str]) -> dict[str, Any]:
    findings, choice = hardening.findings, hardening.choice
    programs: list[dict[str, Any]] = []
    for target, exposure in findings.exposed.items():
        catcher = choice.catcher_of(target)
        entry = {"name": target.name, "role": target.role, "state": "exposed", **_failure(exposure.failure)}
        entry["unsteady"] = target in choice.unsteady
        programs.append(entry | {"diff": target.diff, "caught_by": catcher and catcher.placed.name})
    for target, tried in findings.tried.items():
        slowest = findings.slowest.get(target)
        entry = {"name": target.name, "role": target.role, "state": "not exposed", "inputs_tried": tried}
        programs.append(entry | {"slowest_cpu_ms": slowest and slowest.cpu_ms})
    for name, loss in hardening.triage.failing.items():
        programs.append({"name": name, "role": TargetRole.GIVEN, "state": "fails already", "message": loss})
    tests = [
        {"name": each.placed.name, **_input(each.placed.case), "catches": [t.name for t in each.catches]}
        for each in choice.tests
    ]
    disputed = [{"solution": each.solution, **_failure(each.failure)} for each in choice.objections]
    return {
        "schema_version": 1,
        "programs": programs,
        "tests": tests,
        "disputed": disputed,
        "written": delivery.written,
        "diff": delivery.diff,
        "reweighed": delivery.reweighed,
        "notices": notices,
    }


def _failure(failure: Failure) -> dict[str, Any]:
    return {"verdict": failure.result.verdict, "message": failure.result.message, **_input(failure.case)}


def _input(case: Case) -> dict[str, Any]:
    is_small = case.input.size <= _JSON_INPUT_BYTES
    text = case.input.read().decode(errors="replace") if is_small else None
    return {"input": text, "input_bytes": case.input.size}


def _verdict(name: str, failure: Failure) -> str:
    result, output = failure.result, failure.output
    is_brief = result.verdict is Verdict.WA and failure.case.answer.size and 0 < output.size <= _BRIEF_BYTES
    printed = printable(output.read()).rstrip() if is_brief else ""
    cause = f"prints {printed}" if printed else result.message
    return one_line(f"{name}: {result.verdict}, {cause}".removesuffix(", "))


def _exposed(hardening: Hardening) -> Iterator[str]:
    by_input: dict[str, list[tuple[Target, Failure]]] = defaultdict(list)
    for target, exposure in hardening.findings.exposed.items():
        by_input[exposure.failure.case.input.digest()].append((target, exposure.failure))
    if by_input:
        yield "== Wrong, but passing every test =="
    for failures in sorted(by_input.values(), key=len, reverse=True):
        lines = [_on_input(failures[0][1].case)]
        for target, failure in failures:
            lines.append(f"  {_verdict(target.name, failure)}")
            lines += [textwrap.indent(printable(target.diff), "      ")] if target.diff else []
        yield "\n".join(lines)


def _on_input(case: Case) -> str:
    answer = f"\nwith the answer\n{excerpt(case.answer)}" if 0 < case.answer.size <= _BRIEF_BYTES else ""
    return f"On the input\n{excerpt(case.input)}{answer}"


def _objections(hardening: Hardening) -> Iterator[str]:
    if objections := hardening.choice.objections:
        yield "== Not added: failed by a solution that is meant to be right =="
        yield "That solution is wrong, or the reference is, or the validator lets an illegal input pass."
    for each in objections:
        yield f"{_on_input(each.failure.case)}\n  {_verdict(each.solution, each.failure)}"


def _unexposed(hardening: Hardening) -> Iterator[str]:
    findings = hardening.findings
    times = {target: slowest.cpu_ms for target, slowest in findings.slowest.items()}
    targets = sorted(
        findings.tried, key=lambda each: (each.role is not TargetRole.EXAMPLE, -times.get(each, 0))
    )
    if not targets:
        return
    rows = [
        [one_line(each.name), findings.tried[each], f"{times[each]:.0f} ms" if each in times else ""]
        for each in targets[:_LISTED]
    ]
    more = f"\nand {len(targets) - _LISTED} more; --json lists all" if targets[_LISTED:] else ""
    yield "== No failing input was found =="
    yield table(rows, ["program", "small inputs passed", "slowest run"], right=[1, 2]) + more


def _new_tests(hardening: Hardening) -> Iterator[str]:
    rows = [
        [one_line(each.placed.name), each.placed.case.input.size, len(each.catches)]
        for each in hardening.choice.tests
    ]
    if rows:
        yield "== New tests =="
        yield table(rows, ["test", "bytes", "catches"], right=[1, 2])


def _summary(hardening: Hardening) -> Iterator[str]:
    findings, failing = hardening.findings, hardening.triage.failing
    failed_already = {TargetRole.EXAMPLE: hardening.triage.caught_examples, TargetRole.GIVEN: len(failing)}
    for role in TargetRole:
        exposed = sum(target.role is role for target in findings.exposed)
        passing = sum(target.role is role for target in hardening.triage.passing)
        if role is TargetRole.MUTANT and findings.mutants:
            unproven = len(findings.unproven_mutants)
            rest = f", {unproven} possibly equivalent, which `testgen mutate` shows" if unproven else ""
            yield f"{count_of(findings.mutants, role)}: {exposed} wrong but passing{rest}"
        elif failed := failed_already.get(role):
            where = next(iter(failing.values())) if role is TargetRole.GIVEN and failed == 1 else "failing"
            total = count_of(passing + failed, role)
            yield f"{total}: {failed} {one_line(where)} already, {passing} passing, {exposed} of them exposed"
        elif passing:
            yield f"{count_of(passing, role)} passing: {exposed} exposed"
    uncaught, tests = hardening.uncaught, hardening.choice.tests
    caught = len({target for chosen in tests for target in chosen.catches})
    yield (
        f"{count_of(len(tests), 'new test')} to catch {count_of(caught, 'program')}"
        if tests
        else "no new test"
    )
    for target in uncaught:
        if target in hardening.choice.unsteady:
            why = "it fails its input only in some runs, as with uninitialised memory, so no test is sure"
        elif target in findings.exposed:
            why = "no test that can be added catches it"
        else:
            why = "it is meant to fail, but no input was found"
        yield f"{one_line(target.name)} still passes: {why}"

"""What new tests do to the promises of a package: its examples' verdicts and scores, and its time limit."""

from collections.abc import Iterator, Sequence

from judge import Problem, Verdict
from judge.authoring import Case, Example, Group, read_problem, short_verdict
from judge.base.parallel import in_parallel
from testgen.example_runs import ExampleRuns
from testgen.harden.adding.worth import own_cases, reweighed_groups
from testgen.setter_programs import SetterPrograms


def broken_expectations(programs: SetterPrograms, after: Problem, jobs: int) -> Iterator[str]:
    """Notices of the examples that would not do what the package says of them.

    To grade them all would take as long as `testgen verify`, so they run only in groups that change.
    """
    runs, known = ExampleRuns(programs), {case.name for case in programs.problem.cases}
    new = [case for case in after.cases if case.name not in known]
    reweighed = reweighed_groups(programs.problem, after)

    def scores_otherwise(example: Example, group: Group) -> bool:
        cases = sorted(own_cases(group), key=lambda case: (case.name in known, case.input.size))
        added = [case for case in cases if case.name not in known]
        if not any(each.score and each.covers(case.name) for each in example.expectations for case in added):
            return False
        if group.name in reweighed:  # One that passes all of it, or none, keeps its score.
            return any(runs.passes(example, [case]) != runs.passes(example, cases[:1]) for case in cases)
        return not runs.passes(example, added) and runs.passes(example, cases[len(added) :])

    def examined(example: Example) -> tuple[str, str | None, bool]:
        for case in new:
            for expected in (each for each in example.verdict_rules if each.covers(case.name)):
                if short_verdict(verdict := runs.result(example, case).verdict) not in expected.permitted:
                    return example.name, f"gets {verdict} on {case.name}", False
        return example.name, None, any(scores_otherwise(example, group) for group in after.secret.groups())

    findings = sorted(in_parallel(examined, runs.examples, jobs))
    for name, fault, _ in findings:
        if fault:
            yield f"submissions/{name} {fault}, which is not permitted to it"
    if names := [name for name, _, is_rescored in findings if is_rescored]:
        yield (
            f"the new tests change the score of {', '.join(names)}, so a `score` in submissions.yaml "
            "may no longer hold; `testgen verify` tells"
        )
    yield from _outgrown_time_limit(runs, new)


def _outgrown_time_limit(runs: ExampleRuns, new: Sequence[Case]) -> Iterator[str]:
    """The format's rule makes the limit a multiple of the slowest run that must pass."""
    problem, plan = runs.programs.problem, runs.programs.plan
    rule = problem.materials.time_limit_rule
    too_slow = [
        (result.cpu_ms / 1000, example.name, case.name, case.limits.cpu_seconds)
        for example in runs.examples
        for case in new
        if any(each.bound == "lower" and each.covers(case.name) for each in example.expectations)
        and (result := runs.result(example, case)).verdict is not Verdict.TLE
        and result.cpu_ms / 1000 * rule.below > case.limits.cpu_seconds
    ]
    if not too_slow:
        return
    seconds, example_name, test, limit = max(too_slow)
    effect = (
        f"so the inferred time limit would rise from {limit:g} s to {rule.limit_for(seconds):g} s, and slow "
        "programs may pass again; state `limits.time_limit` in problem.yaml to keep it"
        if problem.root and read_problem(problem.root, plan.encoding if plan else None).infer_time_limit
        else f"which is closer to the limit of {limit:g} s than `testgen verify` allows"
    )
    yield f"submissions/{example_name} takes {seconds:.2f} s on {test}, {effect}"

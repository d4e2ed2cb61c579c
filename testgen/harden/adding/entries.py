"""How a new test is written in a plan."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from judge import Verdict
from judge.authoring import Case, judge_case
from judge.base.blob import Blob
from judge.base.text import one_line
from testgen.build.checks import naive_limits
from testgen.errors import BuildError
from testgen.harden.adding.placing import Placed
from testgen.new_test import GeneratorRun
from testgen.plan_text import inline_text
from testgen.programs import describe
from testgen.search.show import excerpt
from testgen.setter_programs import SetterPrograms


@dataclass
class PlanEntry:
    keys: dict[str, object] = field(default_factory=dict)
    files: dict[str, Blob] = field(default_factory=dict)
    """What it needs beside it, by path in the package."""
    notices: list[str] = field(default_factory=list)


def entry_for(programs: SetterPrograms, placed: Placed) -> PlanEntry:
    case, origin, entry = placed.case, placed.test.origin, PlanEntry()
    # A short input stands there itself even if a generator made it: an edit of the generator would lose it.
    if (text := inline_text(case.input)) is not None:
        entry.keys["input"] = text
    elif origin and _is_repeatable(programs, origin, case):
        entry.keys |= {"run": str(origin.line), "seed": origin.seed}
    else:
        path = f"generators/hardened/{case.input.digest()[:16]}.in"
        entry.keys["copy"], entry.files[path] = path, case.input
    if programs.has_answers and not programs.planned_solution:
        if (answer := inline_text(case.answer)) is not None:
            entry.keys["answer"] = answer
        else:
            entry.files[f"data/{placed.name}.ans"] = case.answer
    _try_naive(programs, case, entry)
    entry.keys |= placed.settings
    if placed.test.description:
        entry.keys["description"] = one_line(placed.test.description)
    return entry


def _is_repeatable(programs: SetterPrograms, origin: GeneratorRun, case: Case) -> bool:
    with suppress(BuildError):
        return programs.generate(origin.line, origin.seed).digest() == case.input.digest()
    return False


def _try_naive(programs: SetterPrograms, case: Case, entry: PlanEntry) -> None:
    """Every build would otherwise wait for it in vain, or stop at its crash on an input too large for it."""
    if not (programs.plan and (naive := programs.naive_program)):
        return
    timed = replace(case, limits=naive_limits(case.limits, programs.plan.naive_seconds))
    result, _ = judge_case(programs.problem, timed, programs.executable(naive), programs.sandbox)
    if result.verdict is Verdict.RE and "input" not in entry.keys:
        entry.notices.append(
            f"the naive solution crashes on {case.name}, so that answer is not cross-checked"
        )
    elif result.verdict not in (Verdict.AC, Verdict.TLE, Verdict.MLE):
        raise BuildError(
            f"the naive solution {naive.name} fails a new test, so either it or the solution is wrong: "
            f"{describe(result)}\n  The input:\n{excerpt(case.input)}"
        )
    if result.verdict is not Verdict.AC:
        entry.keys["naive"] = False

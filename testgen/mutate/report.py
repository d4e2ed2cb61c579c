"""A measurement as text, and the tests that it offers as files."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from judge.authoring import Case
from judge.base.text import count_of, one_line, printable, table
from testgen.mutate.killing import Fate, MutantResult
from testgen.mutate.measure import Strength
from testgen.plan_text import plan_line
from testgen.search.show import excerpt, save_case


def render(strength: Strength) -> str:
    sections = (
        _killers(strength),
        *_unproven(strength, Fate.EQUIVALENT, "Possibly equivalent: no input was found that they fail"),
        *_unproven(strength, Fate.SLOW, "Only slow: out of time or memory on some test, but never wrong"),
        *_survivors(strength),
        _summary(strength),
    )
    return "\n\n".join(sections)


def offered_tests(strength: Strength) -> dict[str, Case]:
    """Named after their content, so that a later run cannot overwrite a test with another."""
    return {
        _name(each.failure.case): each.failure.case for each in strength.having(Fate.SURVIVED) if each.failure
    }


def save_tests(strength: Strength, folder: Path) -> None:
    for name, case in offered_tests(strength).items():
        save_case(case, folder, name)


def _name(case: Case) -> str:
    return f"mutant-{case.input.digest()[:8]}"


def _killers(strength: Strength) -> str:
    kills = Counter(each.failure.case.name for each in strength.having(Fate.KILLED) if each.failure)
    rows = [
        [one_line(name), str(kills[name]), "too large for the solution" if name in strength.too_large else ""]
        for name in strength.tests
    ]
    return table(rows, ["test", "first to kill", ""], right=[1])


def _entry(outcome: MutantResult, remark: str) -> str:
    heading = f"{one_line(outcome.subject.name)} ({remark})"
    diff = outcome.subject.diff
    return heading if diff is None else f"{heading}\n{textwrap.indent(printable(diff), '    ')}"


def _unproven(strength: Strength, fate: Fate, title: str) -> Iterator[str]:
    if outcomes := strength.having(fate):
        yield f"== {title} =="
        yield from (_entry(outcome, f"{count_of(outcome.tried, 'input')} tried") for outcome in outcomes)


def _survivors(strength: Strength) -> Iterator[str]:
    if survivors := strength.having(Fate.SURVIVED):
        yield "== Survived: wrong, but no test shows it =="
    for outcome in survivors:
        assert outcome.failure
        yield _entry(outcome, f"{outcome.failure.result.verdict} on {_name(outcome.failure.case)}")
    if survivors:
        yield "== Tests that would kill them =="
    for name, case in offered_tests(strength).items():
        yield f"{name}:\n{excerpt(case.input)}{_plan_line(name, case)}"


def _plan_line(name: str, case: Case) -> str:
    line = plan_line(f"secret/{name}", case.input)
    return (
        f"\n  for the plan: {line}"
        if line
        else "\n  it cannot stand in a plan; --out DIR writes it as a file"
    )


def _summary(strength: Strength) -> str:
    total, killed = len(strength.outcomes), len(strength.having(Fate.KILLED))
    submissions = sum(outcome.subject.diff is None for outcome in strength.outcomes)
    lines = [
        f"{count_of(total - submissions, 'mutant')} of {one_line(strength.solution)}"
        f" and {count_of(submissions, 'wrong submission')}",
        f"killed {killed} of {total} ({math.floor(1000 * killed / total) / 10:g}%); "
        + ", ".join(f"{len(strength.having(fate))} {fate}" for fate in Fate if fate is not Fate.KILLED),
    ]
    lines += [
        f"{one_line(outcome.subject.name)} is meant to be wrong, but passes every test"
        for outcome in strength.having(Fate.EQUIVALENT)
        if outcome.subject.diff is None
    ]
    return "\n".join(lines)

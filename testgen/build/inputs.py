"""Writes the inputs of a plan's tests into a draft."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from judge.base.blob import Blob
from judge.base.text import count_of, one_line
from testgen.build.checks import identity
from testgen.build.draft import Draft
from testgen.errors import BuildError
from testgen.generators import Generators
from testgen.plan import GeneratorLine, Plan, PlannedTest
from testgen.programs import ignores_seed


def by_run(tests: Sequence[PlannedTest]) -> dict[str, list[PlannedTest]]:
    """The tests of each run of a generator, by the name of the first."""
    runs: dict[object, list[PlannedTest]] = {}
    for test in tests:
        runs.setdefault(test.source if test.file else test.name, []).append(test)
    return {run[0].name: run for run in runs.values()}


def write_run(draft: Draft, generators: Generators, plan_seed: str, tests: Sequence[PlannedTest]) -> None:
    files = cache(generators.generate_files)

    def generate(test: PlannedTest, line: GeneratorLine, seed: int) -> Blob:
        return _file_of(line, files(line, seed), test.file) if test.file else generators.generate(line, seed)

    for test in tests:
        base, line = f"data/{test.name}", test.source
        if not isinstance(line, GeneratorLine):
            draft.write(f"{base}.in", Blob(line))
        else:
            seed = test.seed(plan_seed)
            step = ("input", identity(generators.program(line)), line.args, seed, test.file)
            draft.make(f"{base}.in", partial(generate, test, line, seed), *step)
        if test.output is not None:
            draft.write(f"{base}.out", Blob(test.output))
        draft.write_settings(test.name, test.settings)


def check_series(draft: Draft) -> None:
    """Refuse a `count` that repeats one input."""
    series: dict[str, list[PlannedTest]] = {}
    for test in draft.plan.tests:
        if test.series:
            series.setdefault(test.series, []).append(test)
    for name, tests in series.items():
        if len({draft.written[f"data/{test.name}.in"] for test in tests}) == 1 < len(tests):
            advice = (
                "put {number} in its `file`"
                if tests[0].file
                else "give the generator {seed} as an argument, since testlib takes its seed from those"
            )
            raise BuildError(f"{name}: all {len(tests)} tests have the same input; {advice}")


def note_unseeded(plan: Plan, generators: Generators) -> Iterator[str]:
    """For a build with `--seed`, whose tests may be meant to be private."""
    tests = (test for test in plan.tests if test.fixed_seed is None)
    lines = {test.name: test.source for test in tests if isinstance(test.source, GeneratorLine)}
    if names := [name for name, line in lines.items() if ignores_seed(generators.program(line), line.args)]:
        yield (
            f"--seed does not change {count_of(len(names), 'test')}, such as {names[0]}: "
            "a testlib generator needs {seed} among its arguments"
        )


def _file_of(line: GeneratorLine, files: Mapping[str, Blob], name: str) -> Blob:
    if name not in files:
        written = ", ".join(list(files)[:10]) + (", ..." if len(files) > 10 else "")
        raise BuildError(one_line(f"`{line}` wrote no file `{name}`; it wrote {written or 'none'}"))
    return files[name]

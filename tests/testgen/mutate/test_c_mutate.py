"""Mutants of C and C++, with the real compilers."""

import gc
from dataclasses import replace

import pytest

from judge import Verdict, open_problem
from judge.base.cache import cache_folder
from judge.base.console import no_progress
from judge.base.errors import CompileError, InputError
from testgen.mutate.killing import Fate, TimedTests
from testgen.mutate.measure import fates_of, measure
from testgen.mutate.planting import solution_mutants
from testgen.mutate.subjects import choose_solution
from testgen.search import Inputs, Tools
from testgen.setter_programs import SetterPrograms
from tests.support import require, write_tree

pytestmark = pytest.mark.slow

CONFIG = "problem_format_version: 2025-09\nname: Product\nuuid: 0b0e7d5e-5f0a-4a55-9d3c-6f1d1b6f2a11\n"
PACKAGE = {
    "problem.yaml": CONFIG + "limits: {time_limit: 1}\n",
    "statement/problem.en.md": "Print the product of two numbers.\n",
    "data/secret/1.in": "3 5\n",
    "data/secret/1.ans": "15\n",
    "data/secret/2.in": "7 1\n",
    "data/secret/2.ans": "7\n",
}
PRODUCT = """#include <stdio.h>
int factors[2];
int main(void) {
    scanf("%d %d", factors, factors + 1);  // pragma: no mutate
    printf("%lld\\n", 1LL * factors[0] * factors[1]);
}
"""
LISTS = {
    "submissions/accepted/a.c": """#include <stdio.h>
int a[40];
long long sum;
int main(void) {
int n, ways = 1;  // pragma: no mutate
int best = -1e9;
scanf("%d", &n);
for (int i = 0; i < n; i++) {  // pragma: no mutate
scanf("%d", &a[i]), sum += a[i], best = a[i] > best ? a[i] : best;  // pragma: no mutate
ways = ways * 2 % 998244353;
}
printf("%lld %d %d", sum, best, ways);
}
""",
    "input_validators/v.c": """#include <stdio.h>
int main(void) {
    long n, a;
    if (scanf("%ld", &n) != 1 || n < 1 || n > 40) return 43;
    while (n--) if (scanf("%ld", &a) != 1 || a < -1e9 || a > 1e9) return 43;
    return scanf("%ld", &a) == EOF ? 42 : 43;
}
""",
    "data/secret/1.in": "2\n3 5\n",
    "data/secret/1.ans": "8 5 4\n",
    "data/secret/2.in": "3\n7 1 2\n",
    "data/secret/2.ans": "10 7 8\n",
}
RUNAWAY = """#include <stdio.h>
#include <stdlib.h>
int main(void) {
int a, b; scanf("%d %d", &a, &b);  // pragma: no mutate
while (a < 0) {
if (!b) return 1; else *(volatile char *)malloc(1000) = 1;  // pragma: no mutate
}
printf("%d", a * b);  // pragma: no mutate
}
"""
TRICKY = """#include <cstdio>
#define rep(i, n) for (int i = 0; i < n; i++)  // pragma: no mutate
struct Number { int value; };
int next() { int n; return std::scanf("%d", &n) ? n : 0; }  // pragma: no mutate
template <class T> T operator+(T a, T b) { return T{a.value + b.value}; }
auto wrapped(int value) { return Number{value}.value % 100L; }
int first = wrapped(next());  // pragma: no mutate
int main() {
    Number sum{}, step{first}; unsigned spare[] = {0};
    int times = next();
#ifndef ONLINE_JUDGE
    times = 0;
#endif
    rep(i, times) sum = sum + step;
    goto end;
end:
    std::printf("%d", sum.value);
}
"""


def problem_with(tmp_path, sandbox, files):
    require("gcc", "g++")
    return open_problem(write_tree(tmp_path / "product", PACKAGE | files), sandbox)


def planted(problem, sandbox):
    programs = SetterPrograms(problem, sandbox)
    solution = choose_solution(programs)
    timed_tests = TimedTests(programs, solution, 1)
    return timed_tests, *solution_mutants(programs, solution, timed_tests, jobs=2)


def fates(tmp_path, sandbox, files, *lines):
    """Of the mutants that have one of these lines. The search ends when it has proved them all wrong."""
    problem = problem_with(tmp_path, sandbox, files)
    timed_tests, subjects, _ = planted(problem, sandbox)
    chosen = [next(each for each in subjects if f"\n+{line}\n" in f"{each.diff}\n") for line in lines]
    with Inputs(problem, sandbox, "0", Tools(), also_vary=True) as inputs:
        limits = {"rounds": 1, "seconds": 300, "jobs": 1, "progress": no_progress}
        return fates_of(chosen, inputs, timed_tests, **limits), timed_tests.notices


def test_faults_that_show_only_at_the_limits_are_proven(tmp_path, sandbox):
    faults = {
        "int sum;": lambda numbers: abs(sum(numbers)) >= 2**31,
        "ways = ways * 2;": lambda numbers: len(numbers) >= 30,
        "int a[39];": lambda numbers: len(numbers) == 40,
        "int best = 0;": lambda numbers: max(numbers) < 0,
    }
    outcomes, notices = fates(tmp_path, sandbox, LISTS, *faults)
    assert [each.fate for each in outcomes] == [Fate.SURVIVED] * 4 and not notices
    for outcome, shows_fault in zip(outcomes, faults.values(), strict=True):
        assert shows_fault([int(word) for word in outcome.failure.case.input.read().split()[1:]])


def test_a_notice_says_why_no_large_input_was_tried(tmp_path, sandbox):
    source = PRODUCT.replace("factors[2];", "factors[2];  // pragma: no mutate")
    strength = measure(
        problem_with(tmp_path, sandbox, {"submissions/accepted/a.c": source}), sandbox, rounds=0
    )
    overflowing = ["a.c:5: long long made int", "a.c:5: operand dropped"]  # Both lose the 1LL.
    assert [each.subject.name for each in strength.having(Fate.EQUIVALENT)] == overflowing
    assert "no large inputs, where overflows show: there is no validator" in strength.notices[-1]


def test_only_a_solution_that_suits_the_sanitizers_has_its_arrays_checked(tmp_path, sandbox):
    source = PRODUCT.replace("int factors[2];", "int factors[2];\n_Alignas(64) char spare[3];")
    source = source.replace("    printf", "    ((volatile char *)spare)[2] = 1;\n    printf")
    fault = "_Alignas(64) char spare[2];"
    (outcome,), _ = fates(tmp_path, sandbox, {"submissions/accepted/a.c": source}, fault)
    assert (outcome.fate, outcome.subject.name) == (
        Fate.KILLED,
        "a.c:3: array one too small, with sanitizers",
    )

    source = source.replace("= 1;", "= factors[0] << 30;")
    (outcome,), notices = fates(tmp_path, sandbox, {"submissions/accepted/a.c": source}, fault)
    assert outcome.fate is Fate.EQUIVALENT and "a.c gets RE on secret/1" in notices[0]


def test_wrong_mutant_that_runs_away_on_an_easy_test_is_no_survivor(tmp_path, sandbox):
    files = {
        "submissions/accepted/a.c": RUNAWAY,
        "data/sample/1.in": "4 0\n",
        "data/sample/1.ans": "0\n",
        "problem.yaml": CONFIG + "type: scoring\nlimits: {time_limit: 10, memory: 32}\n",
    }
    (outcome,), _ = fates(tmp_path, sandbox, files, "while (a > 0) {")
    assert (outcome.fate, outcome.failure.result.verdict) == (Fate.KILLED, Verdict.MLE)


def test_shared_program_gives_the_fates_of_separate_builds(tmp_path, sandbox):
    problem = problem_with(tmp_path, sandbox, {"submissions/accepted/tricky.cpp": TRICKY})
    timed_tests, subjects, notices = planted(problem, sandbox)
    shared = [each for each in subjects if each.shared]
    passes = [timed_tests.passes_cheap_tests(each.shared) for each in shared]
    assert passes == [timed_tests.run(each, patient=True).fate is Fate.EQUIVALENT for each in shared]
    assert set(passes) == {True, False} and not notices
    assert {each.name.split(":")[1] for each in shared} == {"5", "6", "9", "14", "17"}
    assert len({each.shared.folder for each in shared}) == 1

    # One that changes what `auto` stands for cannot share, but counts; one that does not compile does not.
    by_source = {each.program.files["tricky.cpp"].decode(): each for each in subjects}
    assert by_source[TRICKY.replace(" % 100L", "")].shared is None
    broken = TRICKY.replace("sum + step", "sum - step")
    assert broken not in by_source and TRICKY.replace("{0}", "{-1}") not in by_source
    with pytest.raises(CompileError):
        timed_tests.tested(replace(subjects[0].program, files={"tricky.cpp": broken.encode()}))


def test_mutant_that_passes_in_a_shared_program_meets_the_tests_again_alone(tmp_path, sandbox):
    problem = problem_with(tmp_path, sandbox, {"submissions/accepted/a.c": PRODUCT})
    timed_tests, subjects, _ = planted(problem, sandbox)
    wrong = next(each for each in subjects if "operator changed" in each.name)
    lucky = replace(wrong, shared=timed_tests.original.executable)
    assert timed_tests.run(lucky).fate is Fate.KILLED


def test_shared_program_that_fails_unchanged_is_not_used(tmp_path, sandbox):
    source = PRODUCT.replace(
        "    printf", "    if (__FILE__[0] == 'j') return 1;  // pragma: no mutate\n    printf"
    )
    _, subjects, _ = planted(problem_with(tmp_path, sandbox, {"submissions/accepted/a.c": source}), sandbox)
    assert len(subjects) > 5 and not any(each.shared for each in subjects)


def test_grader_is_spared_and_no_mutant_stays_in_the_cache(tmp_path, sandbox):
    files = {
        "include/c/grader.c": "#include <stdio.h>\nint product(int, int);\nint main(void) { int a, b; "
        'scanf("%d %d", &a, &b); printf("%d", product(a, b) + 0); }\n',
        "submissions/accepted/mine.c": "int product(int a, int b) { return a * b; }\n",
    }
    timed_tests, subjects, _ = planted(problem_with(tmp_path, sandbox, files), sandbox)
    assert [each.name.split(":")[0] for each in subjects] == ["mine.c"] * 3
    assert {timed_tests.run(each).fate for each in subjects} == {Fate.KILLED}

    folders = [
        subjects[0].shared.folder,
        timed_tests.tested(subjects[0].program).executable.folder,
    ]
    assert all(each.is_relative_to(cache_folder("temporary")) and each.exists() for each in folders)
    del timed_tests, subjects
    gc.collect()
    assert not any(each.exists() for each in folders)


@pytest.mark.parametrize(
    ("name", "source", "notice"),
    [
        (
            "a.js",
            'const [a, b] = require("fs").readFileSync(0, "utf8").split(" "); console.log(a * b)',
            "only Python, C and C",
        ),
        ("a.py", "print(eval(input().replace(' ', '*')))  # pragma: no mutate\n", "nothing in it to mutate"),
        ("a.c", PRODUCT + "\n" * 40_000, "too long to mutate"),
    ],
    ids=["language", "nothing", "length"],
)
def test_wrong_submissions_are_measured_without_mutants(tmp_path, sandbox, name, source, notice):
    require(*["node"] * name.endswith(".js"))
    files = {f"submissions/accepted/{name}": source}
    with pytest.raises(InputError, match=notice):
        measure(problem_with(tmp_path, sandbox, files), sandbox)
    files["submissions/wrong_answer/same.py"] = "print(15)\n"
    strength = measure(problem_with(tmp_path, sandbox, files), sandbox)
    assert [(each.subject.name, each.fate) for each in strength.outcomes] == [
        ("wrong_answer/same.py", Fate.KILLED)
    ]
    assert notice in strength.notices[0]


def test_python_is_chosen_before_c(tmp_path, sandbox):
    files = {"submissions/accepted/a.c": PRODUCT, "submissions/time_limit_exceeded/b.py": "input()\n"}
    assert choose_solution(SetterPrograms(problem_with(tmp_path, sandbox, files), sandbox)).name == "b.py"

"""C++14, C++23, Kotlin and C#."""

import json
from dataclasses import replace

import pytest

from judge import grade, open_problem
from judge.languages import make_program
from judge.languages.preparing import prepare_program
from tests.support import judge, require, write_tree

pytestmark = pytest.mark.slow

# One build serves every verdict: the input says what to do.
KOTLIN = b"""package contest.a
fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main() = when (readln()) {
    "deep" -> println(depth(200000))
    "crash" -> println(1 / readlnOrNull().orEmpty().length)
    else -> println(List(1000) { LongArray(1 shl 20) { 1 } }.size)
}
"""
CSHARP = b"""static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;
var queue = new PriorityQueue<System.Numerics.BigInteger, int>();
#if ONLINE_JUDGE
queue.Enqueue(Console.ReadLine() switch {
    "deep" => Task.Run(() => 0).Result + Depth(200000),
    "crash" => 1 / Console.In.ReadToEnd().Length,
    _ => Enumerable.Range(0, 1000).Select(_ => Enumerable.Repeat(1L, 1 << 20).ToArray()).ToList().Count,
}, 0);
#endif
Console.WriteLine(queue.Dequeue());
"""


@pytest.fixture
def problem(tmp_path, sandbox):
    files = {"judgebox.yaml": "{version: 1, limits: {cpu_seconds: 30, memory_mib: 128}}"}
    for name in ("deep", "crash", "hoard"):
        files |= {f"{name}.in": f"{name}\n", f"{name}.ans": "200000\n"}
    problem = open_problem(write_tree(tmp_path, files), sandbox)
    return replace(problem, compile_limits=replace(problem.compile_limits, cpu_seconds=200))


@pytest.mark.parametrize(
    ("compiler", "name", "source", "said"),
    [
        ("kotlinc", "my a.kt", KOTLIN, "ArithmeticException in my a.kt, line 5"),
        ("dotnet", "a.cs", CSHARP, "System.DivideByZeroException"),
    ],
    ids=["kotlin", "csharp"],
)
def test_each_end_of_a_run_gets_its_verdict(problem, sandbox, compiler, name, source, said):
    require(compiler)
    report = grade(problem, make_program(name, source), sandbox)
    assert {case.name: case.verdict for case in report.cases} == {"crash": "RE", "deep": "AC", "hoard": "MLE"}
    assert said in "\n".join((report.cases[0].message, *report.cases[0].details))


def test_an_error_in_csharp_is_ce_under_the_files_own_name(problem, sandbox):
    require("dotnet")
    report = grade(problem, make_program("mine.cs", b"int x = y;"), sandbox)
    assert (report.verdict, report.compile_log.partition(": error")[0]) == ("CE", "mine.cs(1,9)")


@pytest.mark.parametrize(("language", "test"), [("c++14", "== 201402"), ("c++23", "> 202002")])
def test_a_standard_is_in_force_where_a_package_allows_cpp(problem, sandbox, language, test):
    source = f'static_assert(__cplusplus {test}, "");\nint main() {{ __builtin_puts("200000"); }}'
    allowing = replace(problem, languages=("cpp", "cpp20"))
    assert grade(allowing, make_program("a.cpp", source.encode(), language), sandbox).verdict == "AC"


@pytest.mark.parametrize("name", ["a.kt", "a.cs"])
def test_hydros_names_allow_them(tmp_path, sandbox, name):
    config = "langs: [kt.jvm, cs]\ncases: [{input: 1.in, output: 1.out}]"
    files = {"problem.yaml": "title: A", "testdata/config.yaml": config}
    files |= {"testdata/1.in": "1\n", "testdata/1.out": "1\n"}
    problem = open_problem(write_tree(tmp_path, files), sandbox)
    assert "cpp" not in problem.languages
    assert list(prepare_program(problem, make_program(name, b"")).files) == [name]


@pytest.mark.parametrize(
    "table",
    [
        'like = "python3"\nextensions = [".kt"]',
        'extensions = [".kt"]\nrun = ["{python}", "{folder}/{entry}"]\nprograms.python = ["{own_python}"]',
    ],
)
def test_a_users_own_definition_is_not_mixed_with_ours(tmp_path, table):
    files = {"p/1.in": "\n", "p/1.ans": "1\n", "a.kt": "print(1)"}
    write_tree(tmp_path, {**files, "config/judgebox/languages.toml": f"[kotlin]\n{table}"})
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    done = judge("run", tmp_path / "p", tmp_path / "a.kt", "--json", "--time-limit", 20, env=env)
    assert json.loads(done.stdout)["verdict"] == "AC"

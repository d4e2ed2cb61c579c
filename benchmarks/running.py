"""What `judge run` costs, beside a bare spawn and `oj test` (online-judge-tools, found on PATH)."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import JUDGE, medians, run, seconds, show

ECHO = '#include <stdio.h>\nint main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\\n", n); }'
SPIN = (
    '#include <stdio.h>\nint main(void) { long n; if (scanf("%ld", &n) != 1) return 1;'
    'for (volatile long i = 0; i < n; i++); printf("%ld\\n", n); }'
)
FLOOD = (
    '#include <stdio.h>\nint main(void) { int n; if (scanf("%d", &n) != 1) return 1;'
    'while (n--) puts("123456789"); }'
)
# In testlib's convention. Like one that includes testlib.h, it loads the C++ library.
CHECKER = """
#include <fstream>
#include <iostream>
int main(int, char** argv) {
    long found, expected;
    std::ifstream output(argv[2]), answer(argv[3]);
    bool is_right = output >> found && answer >> expected && found == expected;
    std::cerr << (is_right ? "ok " : "wrong answer ") << "on one number\\n";
    return !is_right;
}
"""
MANY = 1000


def write_tests(folder: Path, count: int, text: str = "1\n") -> Path:
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.in").write_text(text)
        (folder / f"{number}.out").write_text(text)
    return folder


def write_source(root: Path, name: str, source: str) -> Path:
    (root / name).write_text(source)
    return root / name


def spawn_many(binary: Path, test: Path) -> None:
    for _ in range(MANY):
        with test.open("rb") as stdin:
            subprocess.run([binary], stdin=stdin, stdout=subprocess.PIPE, check=True)


def tiny_tests(root: Path, oj: str) -> None:
    source, binary = write_source(root, "echo.c", ECHO), root / "echo"
    run("gcc", "-O2", "-o", binary, source)
    one, many = write_tests(root / "one", 1), write_tests(root / "many", MANY + 1)
    judge_on = {tests: partial(run, JUDGE, "run", tests, source, "-j", "1") for tests in (one, many)}
    oj_on = {tests: partial(run, oj, "test", "-c", binary, "-d", tests) for tests in (one, many)}
    judge_on[one]()
    times = medians(
        5,
        judge_one=judge_on[one],
        judge_many=judge_on[many],
        oj_one=oj_on[one],
        oj_many=oj_on[many],
        spawn=partial(spawn_many, binary, one / "0.in"),
    )
    ours, theirs = times["judge_many"] - times["judge_one"], times["oj_many"] - times["oj_one"]
    for name, total in (("judge run", ours), ("oj test", theirs), ("a bare spawn", times["spawn"])):
        show(f"each further tiny test, ms: {name}", total / MANY * 1000)
    show("each further tiny test / a bare spawn", ours / times["spawn"], at_most=1.5)
    show("each further tiny test / oj test", ours / theirs, at_most=0.25)
    show("a warm run of one test, s", times["judge_one"])
    show("a warm run of one test / oj test", times["judge_one"] / times["oj_one"], at_most=0.3)


def spawn_with_checker(binary: Path, checker: Path, test: Path) -> None:
    """The baseline is spared writing the output down: its checker gets the answer twice."""
    answer = test.with_suffix(".out")
    for _ in range(MANY):
        with test.open("rb") as stdin:
            subprocess.run([binary], stdin=stdin, stdout=subprocess.PIPE, check=True)
        subprocess.run([checker, test, answer, answer], stderr=subprocess.PIPE, check=True)


def checked_tests(root: Path) -> None:
    """On the programs and tests of `tiny_tests`."""
    source, checker = write_source(root, "checker.cpp", CHECKER), root / "checker"
    run("g++", "-O2", "-o", checker, source)
    judge = partial(run, JUDGE, "run", "-j", "1", "--checker", f"testlib:{source}")
    judge(root / "one", root / "echo.c")
    times = medians(
        5,
        one=partial(judge, root / "one", root / "echo.c"),
        many=partial(judge, root / "many", root / "echo.c"),
        spawns=partial(spawn_with_checker, root / "echo", checker, root / "one/0.in"),
    )
    ours = times["many"] - times["one"]
    show("each further test with a testlib checker, ms", ours / MANY * 1000)
    show(
        "each further test with a testlib checker / the two bare spawns", ours / times["spawns"], at_most=1.6
    )


def start_up() -> None:
    times = medians(21, help=partial(run, JUDGE, "--help"), python=partial(run, sys.executable, "-c", "pass"))
    show("judge --help / python -c pass", times["help"] / times["python"], at_most=4)


def two_jobs(root: Path) -> None:
    """On the shorter tests, the judge's start, which only one core can do, weighs more."""
    source = write_source(root, "spin.c", SPIN)
    for millions in (150, 1000):
        tests = write_tests(root / f"spin{millions}", 20, f"{millions * 10**6}\n")
        command = (JUDGE, "run", tests, source, "--time-limit", "20", "-j")
        run(*command, "2", "--case", "0")
        times = medians(3, one=partial(run, *command, "1"), two=partial(run, *command, "2"))
        what = f"20 CPU-bound tests that take one job {times['one']:.1f} s: speed of two jobs / one"
        show(what, times["one"] / times["two"], at_least=1.8)


def time_and_peak(*argv: str | Path) -> tuple[float, float]:
    """Seconds, and the most MB that the judge or any process of its own held."""
    peaks = []

    def measured() -> None:
        with subprocess.Popen([JUDGE, *argv], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as judge:
            _, status, usage = os.wait4(judge.pid, 0)
        if status != 0:
            raise RuntimeError(f"judge {argv} failed")
        peaks.append(usage.ru_maxrss * 1024 / 1e6)

    return statistics.median(seconds(measured) for _ in range(3)), max(peaks)


def many_tests(root: Path) -> None:
    source = write_source(root, "echo.c", ECHO)
    small, large = (
        time_and_peak("run", write_tests(root / str(n), n), source, "-j", "1") for n in (1000, 10_000)
    )
    show("time for 10,000 tests / 1,000 (linear is 10)", large[0] / small[0], at_most=11)
    show("the judge's memory with 10,000 tests, MB", large[1], at_most=100)


def large_output(root: Path) -> None:
    source, results = write_source(root, "flood.c", FLOOD), []
    for megabytes in (20, 200):
        package = root / f"flood{megabytes}"
        (data := package / "data/secret").mkdir(parents=True)
        (package / "problem.yaml").write_text(
            "problem_format_version: 2025-09\nname: Flood\nuuid: 0d3c1f5e-8a47-4b62-9c10-5e7f2a6b4d83\n"
            "limits: {time_limit: 20, output: 256}\n"
        )
        (data / "1.in").write_text(f"{megabytes * 100_000}\n")
        with (data / "1.ans").open("w") as answer:
            answer.writelines("123456789\n" * 100_000 for _ in range(megabytes))
        results.append(time_and_peak("run", package, source))
    show("time for 200 MB of output / 20 MB (linear is 10)", results[1][0] / results[0][0], at_most=11)
    show("the judge's memory with 200 MB of output, MB", results[1][1], at_most=100)


def promptness(root: Path) -> None:
    source, tests = write_source(root, "spin.c", SPIN), write_tests(root / "endless", 20, f"{10**15}\n")
    argv = (JUDGE, "run", tests, source, "--time-limit", "0.1", "--json", "-j", "1")
    cases = json.loads(subprocess.run(argv, capture_output=True, check=False).stdout)["cases"]
    # A first run may go a tenth over the limit, to tell a close call from a clear one.
    show(
        "CPU used past the point of the kill, worst of 20, ms",
        max(c["cpu_ms"] for c in cases) - 110,
        at_most=10,
    )


def hopeless(root: Path) -> None:
    """On a quiet machine, an endless loop should run once, for a tenth more than the limit."""
    source, tests = write_source(root, "spin.c", SPIN), write_tests(root / "hopeless", 40, f"{10**15}\n")
    argv = (JUDGE, "run", tests, source, "--time-limit", "1", "-j", "2")
    taken = seconds(partial(subprocess.run, argv, capture_output=True, check=False))
    show("time for 40 endless loops, two at once / 20 times the limit", taken / 20, at_most=1.2)


def main() -> None:
    oj = shutil.which("oj") or sys.exit("oj is not on PATH: pip install online-judge-tools")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        tiny_tests(root, oj)
        checked_tests(root)
        start_up()
        for measurement in (two_jobs, many_tests, large_output, promptness, hopeless):
            measurement(root)


if __name__ == "__main__":
    main()
